"""The input: its letters, capitals and marks, and the graph of the syllables that they may spell."""
