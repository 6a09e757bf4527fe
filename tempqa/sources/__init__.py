"""From what a user names to something that can be asked: opened, loaded or pulled."""
