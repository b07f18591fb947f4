from course_tools.exercises.randomness import *
