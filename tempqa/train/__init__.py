"""Learns the wordings of relations, the ranker, the confidence and its threshold."""
