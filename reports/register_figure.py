"""CTRL drawn as a bit field, in two rows of 32 bits with the high bits first."""

from ascert.conformance.results import Register
from ascert.reports.document import CHARACTER_WIDTH, FIGURE_WIDTH, Figure
from ascert.reports.rule_states import RULE_STATES, RuleStates
from ascert.reports.view import ReportView

_BITS = 64
_ROW_BITS = 32
_BOX = 26
_LINE = 15


def register_map(view: ReportView, states: RuleStates) -> Figure:
    """Each field holds its default, in the colour of its state."""
    fields = sorted(view.spec.fields.values(), key=lambda field: field.bits)
    styles = {field.id: states.of_rule(field.id) for field in fields}
    legend = [(s, view.text(f"rule-state-{s}")) for s in RULE_STATES if s in styles.values()]
    left, row_height = 2, 116
    figure = Figure(view.phrase("figure-map"), FIGURE_WIDTH, 196, legend)
    for bit in range(_BITS):
        x, y = _corner(bit, left, row_height)
        figure.labels.append((x + _BOX / 2, y - 4, str(bit), "faint"))
        figure.boxes.append((x, y, _BOX, _BOX, "blank"))
    leaders: list[tuple[float, float, int]] = []
    for field in fields:
        low, high = field.bits
        for bit in range(low, high + 1):
            x, y = _corner(bit, left, row_height)
            figure.boxes.append((x, y, _BOX, _BOX, styles[field.id]))
            figure.labels.append((x + _BOX / 2, y + 18, str(field.default >> bit - low & 1), ""))
        x, y = _corner(high, left, row_height)
        x, name = x + field.width * _BOX / 2, field.id.rpartition(".")[2]
        # A name runs to the right, so it hangs below the names that it would cross.
        crossed = [
            n for at, row, n in leaders if row == y and at < x + (len(name) + 2) * CHARACTER_WIDTH
        ]
        depth = 1 + max(crossed, default=0)
        leaders.append((x, y, depth))
        figure.boxes.append((x, y + _BOX, 1, depth * _LINE, "line"))
        figure.labels.append((x + 4, y + _BOX + depth * _LINE, name, "small start"))
    return figure


def misread_register(view: ReportView, register: Register) -> Figure:
    """The expected bits above those that the device gave."""
    legend = [("data", view.phrase("legend-read")), ("wrong", view.phrase("legend-wrong-bit"))]
    left, row_height = 66, 2 * _BOX + 26
    figure = Figure(view.phrase("figure-ctrl"), FIGURE_WIDTH, 152, legend)
    lines = (("row-expected", register.expected, 0), ("row-actual", register.actual, _BOX))
    for bit in range(_BITS):
        x, top = _corner(bit, left, row_height)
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
    return figure


def _corner(bit: int, left: int, row_height: int) -> tuple[float, float]:
    row, column = divmod(_BITS - 1 - bit, _ROW_BITS)
    return left + column * _BOX, 16 + row * row_height
