"""The entities and places that a name may stand for."""
