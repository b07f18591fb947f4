from course_tools.exercises.judging import *
