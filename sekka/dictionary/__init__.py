"""SKK files, the system store built from them, and the user's own dictionary."""
