"""An extractive reader: it finds the answer within a paragraph, or says that none is there."""
