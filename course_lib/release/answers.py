"""Students' copies of lesson 17 import this name from here."""

from course_tools.publishing.answers import coded_rows as coded_rows
