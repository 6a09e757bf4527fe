"""Learns the decision, a user's words for relations, and the networks for documents."""
