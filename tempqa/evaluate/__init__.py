"""Running many questions, and scoring the results."""
