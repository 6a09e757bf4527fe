"""An AMR as the tree of spans that the tagger would give for its words."""
