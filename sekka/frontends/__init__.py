"""What people and other programs talk to: the aimai prompt, the stdio server and the Emacs client."""
