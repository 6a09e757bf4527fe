"""What Python users call: opening a KB, asking it, `load` and `pull`."""
