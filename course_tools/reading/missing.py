"""The words that programs and people write where there is no value."""

MISSING_WORDS: frozenset[str] = frozenset(
    {
        *(
            "na",
            "n/a",
            "n.a.",
            "<na>",
            "nan",
            "-nan",
            "nat",
            "null",
            "(null)",
            r"\n",
            "none",
            "missing",
        ),
        *(".", "..", "-", "--", "–", "—", "?"),
        *(
            "#n/a",
            "#na",
            "#div/0!",
            "#value!",
            "#ref!",
            "#name?",
            "#num!",
            "#null!",
            "#spill!",
            "#calc!",
            "#error!",
        ),
    }
)
"""In `str.casefold` form. The empty cell is missing too, and is not listed."""
