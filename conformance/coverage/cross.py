"""A cross: every combination of some features' values, each a bin under a rule."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any, Literal

from ascert.model.features import Call
from ascert.spec import steps as st
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import PATHS, CopyPath

# Which calls a cross looks at. Except for the first three, the call's effect must be read.
Subject = Literal[
    "call", "checked", "refused", "read", "copy", "empty-copy", "copy-out", "cast", "arithmetic",
    "matrix", "SetCtrlSpr", "overflowing-matrix", "converting-copy",
]  # fmt: skip
Point = dict[str, str]  # a value of each feature
Values = tuple[str, ...]  # the same, in the order of the features
# An axis maps a feature to its values. A key such as "a b" maps several features to rows of values.
Axes = dict[str, Any]
Unless = dict[str, Callable[[Point], object]]


@dataclass(frozen=True)
class Cross:
    """Every combination of one value from each axis is a bin, for the calls of `subject`.

    `unless` maps the name of a message to a test for the combinations that it says are unreachable.
    """

    name: str
    rule: str | Callable[[Point], str]
    subject: Subject
    axes: Axes
    unless: Unless = field(default_factory=dict)

    @cached_property
    def features(self) -> list[str]:
        return " ".join(self.axes).split()

    def points(self) -> Iterator[Point]:
        axes = [
            [tuple(map(str, row)) if isinstance(row, tuple) else (str(row),) for row in rows]
            for rows in self.axes.values()
        ]
        names = self.features
        for rows in product(*axes):
            yield dict(zip(names, sum(rows, ()), strict=True))

    def rule_at(self, point: Point) -> str:
        return self.rule if isinstance(self.rule, str) else self.rule(point)

    def bin_name(self, point: Point) -> str:
        return f"{self.rule_at(point)}/{self.name}/{','.join(map('='.join, point.items()))}"

    def why_unreachable(self, point: Point) -> str | None:
        for key, holds in self.unless.items():
            if holds(point):
                return f"coverage.{key}"
        return None


def path_of(point: Point) -> CopyPath:
    return next(path for name, path in PATHS.items() if name == point["path"])


def subjects_of(call: Call) -> list[Subject]:
    step, outcome = call.step, call.outcome
    if outcome.outside:
        return []
    found: list[Subject] = ["call"]
    if call.op.name in call.spec.checked_ops:
        found.append("checked")
    if outcome.violations or outcome.contested:
        found.append("refused")
    if outcome.violations or not call.effect.is_read:
        return found
    found.append("read")
    if transfer := outcome.transfer:
        if not call.effect.bytes_read:
            return [*found, "empty-copy"]
        if transfer.converted:
            return [*found, "converting-copy"]
        found.append("copy" if transfer.source else "copy-out")
        if transfer.combined:
            found.append("arithmetic")
    elif call.op.family == "elementwise":
        found.append("arithmetic")
    elif call.op.family == "matrix" and FLOAT_SATURATION in dict(outcome.ctrl):
        found.append("overflowing-matrix")
    elif call.op.family in ("cast", "matrix"):
        found.append("cast" if isinstance(step, st.Cast) else "matrix")
    elif isinstance(step, st.SetCtrlSpr):
        found.append("SetCtrlSpr")
    return found
