"""A result in Jupyter: its answers, and its timeline."""

from collections.abc import Sequence

from tempqa.result.drawing.markup import escaped
from tempqa.result.drawing.timeline import Timeline
from tempqa.result.drawing.timeline_html import timeline_css, timeline_html


def notebook_html(answers: Sequence[str], remark: str, timeline: Timeline | None) -> str:
    head = f"<p><b>{escaped(', '.join(answers) or 'No answer.')}</b> {escaped(remark)}</p>"
    return head + (f"<style>{timeline_css()}</style>{timeline_html(timeline)}" if timeline else "")
