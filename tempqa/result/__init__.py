"""What a question returns, and its shapes as rows and pictures."""
