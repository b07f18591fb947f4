"""From rows to a published folder."""
