"""`course homework` and `course mark`. They need the `marking` extra, which brings nbgrader."""
