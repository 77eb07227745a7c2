"""The read-only models that score a conversion, and their weights."""
