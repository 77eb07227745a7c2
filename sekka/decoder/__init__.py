"""From composed input to the N best hypotheses."""
