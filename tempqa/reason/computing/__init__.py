"""What the operators make of the matches."""
