"""The private record of every real release, and of the budgets that they count against."""
