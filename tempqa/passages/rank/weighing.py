"""Lays out what was found of a paragraph for the networks that weigh it.

The reader was trained on undated, written text and questions without a time, and its word is
worth most there. So its figures have weights of their own in each setting.
"""

from collections.abc import Mapping

#: Each with the feature that marks it. The first that applies is taken, or else PLAIN.
_SETTINGS = {
    "spoken": "is spoken",
    "dated": "is dated",
    "timed": "time",
    "whole": "wants a paragraph",
}
PLAIN = "plain"
_BY_SETTING = ("margin", "found", "ranked", "ranked, roughly")
_ANYWHERE = (
    *("share", "objected to", "another of its kind", "a figure is lacking", "unmet names"),
    *("only the question denies", "margin, short of the best", "ranked, short of the best"),
    *("span is of another kind", "span's length", "span is asked", "names who came or went"),
)


def setting_of(features: Mapping[str, float]) -> str:
    return next((name for name, mark in _SETTINGS.items() if features[mark]), PLAIN)


def row_of(features: Mapping[str, float]) -> dict[str, float]:
    setting = setting_of(features)
    row = {name: features[name] for name in _ANYWHERE} | {setting: 1.0}
    row |= {f"{setting}: {name}": features[name] for name in _BY_SETTING}
    if setting != PLAIN:
        row |= {f"not plain: {x}": value for x, value in features.items() if x not in _BY_SETTING}
    return row
