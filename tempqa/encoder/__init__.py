"""The small encoder that ships with tempqa, and what it says of words. It needs no PyTorch."""
