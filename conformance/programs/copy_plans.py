"""A copy with its loop setting, in a form whose fields are easy to adjust one at a time."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from ascert.conformance.programs.calls import STYLES, Style, copy_call, loop_call, pad_value
from ascert.model.features.copies import PRODUCTS, WRAP_BITS
from ascert.model.features.shape import Shape
from ascert.model.geometry import plan_transfer
from ascert.model.outcome import Transfer
from ascert.spec import steps as st
from ascert.spec.dtypes import DType
from ascert.spec.paths import CORE_PATHS, PATHS, CopyPath, Direction
from ascert.spec.rulebook import Spec

# Where a block's fill comes from. `sides` is like `value`, but with left and right padding too.
Fill = Literal["value", "set-value", "first-element", "sides"]


class Route(NamedTuple):
    """One way to copy: a path, a style, with or without atomics, and a source of fill."""

    path: Direction
    style: Style
    atomic: bool = False
    fill: Fill = "value"


def routes_on(paths: Iterable[CopyPath]) -> list[Route]:
    return [
        Route(path.name, style, atomic)
        for path in paths
        for style in STYLES
        for atomic in ((False, True) if path.takes_atomics else (False,))
    ]


def padded_routes_on(paths: Iterable[CopyPath]) -> list[Route]:
    fills: tuple[Fill, ...] = ("sides", "set-value", "first-element")
    return [
        Route(path.name, "normal", fill=fill)
        for path in paths
        for fill in (fills if path.has_default_fill else fills[:1])
        if path.pads
    ]


ROUTES = routes_on(CORE_PATHS.values())


class CopyPlan(Struct, frozen=True):
    """Its fields are in bytes, and are named as `Shape.numbers` names them."""

    spec: Spec
    route: Route
    dtype: DType
    gm: int
    ub: int
    length: int
    count: int = 1
    gm_gap: int = 0
    ub_gap: int = 0
    size1: int = 1
    size2: int = 1
    gm_stride1: int = 0
    gm_stride2: int = 0
    ub_stride1: int = 0
    ub_stride2: int = 0
    left: int = 0  # these two count elements
    right: int = 0

    def but(self, **fields: Any) -> "CopyPlan":
        return replace(self, **{name.replace("-", "_"): value for name, value in fields.items()})

    @property
    def unit(self) -> int:
        return self.spec.amounts["copy.block"]

    @property
    def is_looped(self) -> bool:
        return (self.size1, self.size2) != (1, 1)

    def setting(self) -> st.SetLoopModePara:
        ub, gm = (self.ub_stride1, self.ub_stride2), (self.gm_stride1, self.gm_stride2)
        return loop_call(self.route.path, self.size1, self.size2, ub, gm)

    def call(self) -> st.Copy:
        path, style, _, fill = self.route
        padding = {"leftPadding": self.left, "rightPadding": self.right}
        padding |= {
            "isPad": fill in ("value", "sides"),
            "paddingValue": pad_value(self.spec, self.dtype),
        }
        place = {"ub": self.ub, "gm": self.gm, "length": self.length, "count": self.count}
        gaps = {"ub_gap": -(-self.ub_gap // self.unit), "gm_gap": self.gm_gap}
        return copy_call(path, style, self.unit, dtype=self.dtype, **place, **gaps, **padding)

    def transfer(self) -> Transfer:
        return plan_transfer(self.call(), self.setting(), self.unit)

    def shape(self) -> Shape:
        return Shape.of(self.call(), self.transfer(), self.unit)

    def is_sound(self, most_bytes: int, may_overlap: bool = False) -> bool:
        """Whether each side spans at most `most_bytes`, and no byte is written twice."""
        transfer = self.transfer()
        assert transfer.source
        spans = (region.end - region.addr for region in (transfer.source, transfer.destination))
        return max(spans) <= most_bytes and (may_overlap or not transfer.destination.overlaps())

    def ub_span(self) -> int:
        """The bytes that the copy spans in its buffer, rounded up to whole blocks."""
        transfer = self.transfer()
        assert transfer.source
        region = PATHS[self.route.path].sides(transfer.source, transfer.destination)[0]
        return -(-(region.end - region.addr) // self.unit) * self.unit

    def ending_at(self, end: int) -> "CopyPlan":
        return self.but(ub=end - self.ub_span())

    def with_stride(self, side: str, level: int, landmark: str, slack: int = 0) -> "CopyPlan":
        """Sets a loop stride to one of `Shape.landmarks`, plus `slack`. UB's is rounded up."""
        value = self.shape().landmarks(side, level)[landmark] + slack
        if side == "ub":
            value = -(-value // self.unit) * self.unit
        return self.but(**{f"{side}_stride{level}": value})

    def nested(self, first_level: int = 1) -> "CopyPlan":
        """Sets strides that keep the iterations apart, all different and none at a landmark."""
        plan = self
        for level in range(first_level, 3):
            is_many = getattr(self, f"size{level}") > 4
            for side, units in (("ub", level), ("gm", 3 - level)):
                slack = 0 if is_many and side == "ub" else units * self.unit
                plan = plan.with_stride(side, level, "follows", slack)
        return plan


def wrapping_products(route: Route) -> Iterator[tuple[tuple[str, ...], int, bool]]:
    """The products to test on a route: the factors, a power of two, and whether to exceed it.

    Copies of many blocks are costly, so only some routes get those.
    """
    is_plain = not route.atomic
    is_plain_store = is_plain and PATHS[route.path].destination == "GM" and route.style == STYLES[0]
    for names, bit, is_past in product(PRODUCTS, WRAP_BITS, (False, True)):
        if "length" in names:
            is_wanted = bit != 12 or names == ("length",)
        elif bit == 12:
            is_wanted = is_past and is_plain and len(names) == 2
        else:
            is_wanted = bit == 8 or (
                is_past and is_plain_store and len(names) != 2 and names != ("count",)
            )
        if is_wanted:
            yield names, bit, is_past


def swept_counters(paths: Mapping[Direction, CopyPath] = CORE_PATHS) -> list[tuple[Direction, str]]:
    """The counters to try at every small value, each with its path.

    `size2` is left out for copies into a buffer, where each iteration adds 32 bytes to read.
    """
    return [
        (path, name)
        for (path, row), name in product(paths.items(), ("count", "size1", "size2"))
        if name != "size2" or row.destination == "GM"
    ]
