"""From a tree of tagged spans to KB-neutral λ, by rules that hold no English word."""

from tempqa.understand.composer.draft import Composed, FromText, Unsayable
from tempqa.understand.composer.links import allows
from tempqa.understand.composer.questions import compose

__all__ = ["Composed", "FromText", "Unsayable", "allows", "compose"]
