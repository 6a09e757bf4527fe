"""The local lexicon: an index of names, and how well a phrase matches one."""
