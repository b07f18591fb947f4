"""What only has to work: reading files, publishing, checking answers and the `course` command."""
