"""CTRL drawn as a bit field with the high bits first: in rows of 32 bits, and of 8 for a phone."""

from dataclasses import replace

from ascert.conformance.results import Register
from ascert.reports.document import CHARACTER_WIDTH, FIGURE_WIDTH, NARROW_FIGURE_WIDTH, Figure
from ascert.reports.rule_states import RULE_STATES, RuleStates
from ascert.reports.view import ReportView

_BITS = 64
_ROW_BITS = {FIGURE_WIDTH: 32, NARROW_FIGURE_WIDTH: 8}
_BOX = 25
_LINE = 15
_NUMBERS = 18  # the height of the bits' numbers


def register_map(view: ReportView, states: RuleStates) -> Figure:
    """A map of CTRL. Each field shows its default, and is coloured by its rule's state."""
    wide, narrow = (_map(view, states, width) for width in _ROW_BITS)
    return replace(wide, narrow=narrow)


def misread_register(view: ReportView, register: Register) -> Figure:
    """The expected bits above those that the device gave."""
    wide, narrow = (_misread(view, register, width) for width in _ROW_BITS)
    return replace(wide, narrow=narrow)


def _map(view: ReportView, states: RuleStates, width: int) -> Figure:
    fields = sorted(view.spec.fields.values(), key=lambda field: field.bits)
    styles = {field.id: states.of_rule(field.id) for field in fields}
    legend = [(s, view.text(f"rule-state-{s}")) for s in RULE_STATES if s in styles.values()]
    owners = {bit: field for field in fields for bit in range(field.bits[0], field.bits[1] + 1)}
    figure, y = Figure(view.phrase("figure-map"), width, 0, legend), 0
    for row in _rows(width, sum(1 << bit for bit in owners), left=2):
        y += _NUMBERS
        for bit, x in row.items():
            owner = owners.get(bit)
            figure.labels.append((x + _BOX / 2, y - 4, str(bit), "faint"))
            figure.boxes.append((x, y, _BOX, _BOX, styles[owner.id] if owner else "blank"))
            if owner:
                default = owner.default >> bit - owner.bits[0] & 1
                figure.labels.append((x + _BOX / 2, y + 18, str(default), ""))
        y += _BOX
        leaders: list[tuple[float, int]] = []
        for field in fields:
            if boxes := [x for bit, x in row.items() if owners.get(bit) is field]:
                middle, name = (boxes[0] + boxes[-1] + _BOX) / 2, field.id.rpartition(".")[2]
                # A name runs to the right, so it hangs below the names that it would cross.
                end = middle + (len(name) + 2) * CHARACTER_WIDTH
                depth = 1 + max((depth for at, depth in leaders if at < end), default=0)
                leaders.append((middle, depth))
                figure.boxes.append((middle, y, 1, depth * _LINE, "line"))
                figure.labels.append((middle + 4, y + depth * _LINE, name, "small start"))
        y += _LINE * max((depth for _, depth in leaders), default=0) + 8
    return replace(figure, height=y)


def _misread(view: ReportView, register: Register, width: int) -> Figure:
    legend = [("data", view.phrase("legend-read")), ("wrong", view.phrase("legend-wrong-bit"))]
    figure, top, left = Figure(view.phrase("figure-ctrl"), width, 0, legend), 0, 66
    lines = (("row-expected", register.expected, 0), ("row-actual", register.actual, _BOX))
    for row in _rows(width, register.read | register.wrong, left):
        top += _NUMBERS
        for bit, x in row.items():
            figure.labels.append((x + _BOX / 2, top - 4, str(bit), "faint"))
            is_read, is_wrong = register.read >> bit & 1, register.wrong >> bit & 1
            for name, value, offset in lines:
                y, style = top + offset, "data" if is_read else "blank"
                if is_wrong and name == "row-actual":
                    style = "wrong"
                figure.boxes.append((x, y, _BOX, _BOX, style))
                if is_read or is_wrong:
                    ink = "inverse" if style == "wrong" else ""
                    figure.labels.append((x + _BOX / 2, y + 18, str(value >> bit & 1), ink))
                if x == left:
                    figure.labels.append((left - 6, y + 17, view.text(name), "small end"))
        top += 2 * _BOX + 8
    return replace(figure, height=top)


def _rows(width: int, wanted: int, left: int) -> list[dict[int, int]]:
    """The left edge of each bit, in the rows that hold one of the `wanted` bits."""
    count = _ROW_BITS[width]
    rows = (
        {high - column: left + column * _BOX for column in range(count)}
        for high in range(_BITS - 1, -1, -count)
    )
    return [row for row in rows if any(wanted >> bit & 1 for bit in row)]
