"""Builds the files of the shipped encoder. This needs the extra `encoder`, which has PyTorch."""
