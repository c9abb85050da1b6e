"""The copy paths. Code asks a path which memory or field is on which side, never which path it is.

A path's limits are in the rules, whose `params` name its fields.
"""

from typing import Literal, NamedTuple, TypeVar

T = TypeVar("T")

# Both are in the order of their codes in C.
Direction = Literal["UB_TO_OUT", "OUT_TO_UB"]
Mem = Literal["GM", "UB"]

INBOUND: Direction = "OUT_TO_UB"
OUTBOUND: Direction = "UB_TO_OUT"


class SideFields(NamedTuple):
    """The names of the fields that describe one end of a copy."""

    address: str
    loop_strides: tuple[str, str]  # of the inner and the outer loop
    pad_gap: str  # of DataCopyPad
    copy_gap: str  # of DataCopy


SOURCE_FIELDS = SideFields("src", ("loop1SrcStride", "loop2SrcStride"), "srcStride", "srcGap")
DESTINATION_FIELDS = SideFields("dst", ("loop1DstStride", "loop2DstStride"), "dstStride", "dstGap")


class CopyPath(NamedTuple):
    """One end is GM, and the other a *buffer* on the chip."""

    name: Direction
    slug: str  # as case ids spell it
    source: Mem
    destination: Mem
    pads: bool  # DataCopyPad fills around its blocks, and so has the padding fields

    def sides(self, source: T, destination: T) -> tuple[T, T]:
        """The same two things, as (the buffer's, GM's)."""
        return (destination, source) if self.source == "GM" else (source, destination)

    def ends(self, buffer: T, gm: T) -> tuple[T, T]:
        """The same two things, as (the source's, the destination's)."""
        return (gm, buffer) if self.source == "GM" else (buffer, gm)

    @property
    def buffer(self) -> Mem:
        return self.sides(self.source, self.destination)[0]

    @property
    def buffer_fields(self) -> SideFields:
        return self.sides(SOURCE_FIELDS, DESTINATION_FIELDS)[0]

    @property
    def gm_fields(self) -> SideFields:
        return self.sides(SOURCE_FIELDS, DESTINATION_FIELDS)[1]

    @property
    def takes_atomics(self) -> bool:
        return self.destination == "GM"

    @property
    def others(self) -> list[Direction]:
        return [name for name in PATHS if name != self.name]


PATHS: dict[Direction, CopyPath] = {
    path.name: path
    for path in (
        CopyPath(INBOUND, "out-to-ub", "GM", "UB", pads=True),
        CopyPath(OUTBOUND, "ub-to-out", "UB", "GM", pads=False),
    )
}
