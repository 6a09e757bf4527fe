"""The metrics of answers and of steps, and the stage that lost each question."""
