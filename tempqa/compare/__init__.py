"""The same questions on several KBs: the answers side by side, and why they differ."""
