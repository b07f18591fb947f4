"""A file and its settings, taken step by step to a decision and one release."""
