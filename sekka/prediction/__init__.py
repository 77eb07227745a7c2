"""Longer words that begin with the input."""
