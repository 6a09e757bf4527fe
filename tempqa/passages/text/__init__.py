"""What is worked out about a paragraph or a question from its text alone."""
