"""The dates in an English question to documents, whose weights were trained on this reading."""
