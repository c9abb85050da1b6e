"""A failure as the rows of a document's table, with expected and actual values that line up."""

import re

from msgspec.structs import replace

from ascert.conformance.results import Failure
from ascert.reports.document import Cell, Value, code
from ascert.reports.view import ReportView
from ascert.spec.language import Note, note

_CODE_ROWS = ("call", "input", "ctrl", "log")
_BYTES = re.compile(r"[0-9a-f]{2}( [0-9a-f]{2})*")
_SPAN = re.compile(r"\w+\[(0x[0-9a-f]{1,16}|\d{1,20}):(0x[0-9a-f]{1,16}|\d{1,20})\]")


def failure_cells(view: ReportView, failure: Failure, rule: str) -> list[tuple[str, Value]]:
    """All rows but the rule's."""
    as_code = [view.text(f"row-{key}") for key in _CODE_ROWS]
    sides = {view.text("row-expected"): failure.expected, view.text("row-actual"): failure.actual}
    rows: list[tuple[str, Value]] = []
    for label, text in view.failure_rows(failure, rule)[1:]:
        side = sides.get(label)
        value = _value(view, side, _wrong_bytes(failure)) if side else None
        rows.append((label, value or (code(text) if label in as_code else text)))
    return rows


def _value(view: ReportView, side: Note, wrong_bytes: int) -> Cell | None:
    """A cell with the value on one line and remarks below it.

    None if there is no value, only words.
    """
    value = side.cause or side
    if value.key != "judge.text":
        return None
    text, remarks = view.said(value), []
    if _BYTES.fullmatch(text) and (shown := len(text.split())) < wrong_bytes:
        text += " …"
        remarks.append(view.phrase("bytes-cut", shown=shown, total=wrong_bytes))
    if side.cause:
        origin = view.said(replace(side, cause=note("judge.text", text="")))
        remarks.insert(0, origin.lstrip(",， "))
    return Cell(text, "code", detail=view.text("separator").join(remarks))


def _wrong_bytes(failure: Failure) -> int:
    """The length of the span of memory that `at` names; 0 if it names none."""
    values = failure.at.values if failure.at else {}
    span = _SPAN.fullmatch(str(values.get("span") or values.get("text")))
    if not span:
        return 0
    start, end = (int(edge, 16 if edge.startswith("0x") else 10) for edge in span.groups())
    return end - start
