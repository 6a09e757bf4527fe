"""One question's way through understanding, linking and reasoning, and its second tries."""

from tempqa.search.equipment import Equipment
from tempqa.search.facts import Search, Unreadable

__all__ = ["Equipment", "Search", "Unreadable"]
