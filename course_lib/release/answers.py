"""Students' copies of lesson 17 import this name from here."""

from course_tools.publishing.surveys.answers import coded_rows as coded_rows
