"""From a commit to what the user dictionary records."""
