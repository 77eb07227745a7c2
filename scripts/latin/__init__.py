"""The build step of dict/latin.bin."""
