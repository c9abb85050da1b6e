"""The copy paths. Code asks a path which memory or field is on which side, never which path it is.

A path's limits are in the rules, whose `params` name its fields.
"""

from collections.abc import Collection
from typing import Literal, NamedTuple, TypeVar, get_args

T = TypeVar("T")

# Both are in the order of their codes in C.
Direction = Literal["UB_TO_OUT", "OUT_TO_UB", "OUT_TO_L1"]
Mem = Literal["GM", "UB", "L1"]

INBOUND: Direction = "OUT_TO_UB"
OUTBOUND: Direction = "UB_TO_OUT"
INTO_L1: Direction = "OUT_TO_L1"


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
    has_default_fill: bool = False  # with isPad false, SetPadValue or the first element fills
    extension: str = ""  # its steps go only to a device whose hello lists this
    # If set, calls on which the sources disagree are not judged. Other paths have open points for
    # them.
    settled_only: bool = False

    @property
    def code(self) -> int:
        return get_args(Direction).index(self.name)

    def sides(self, source: T, destination: T) -> tuple[T, T]:
        """Reorders a (source, destination) pair as (buffer, GM)."""
        return (destination, source) if self.source == "GM" else (source, destination)

    def ends(self, buffer: T, gm: T) -> tuple[T, T]:
        """Reorders a (buffer, GM) pair as (source, destination)."""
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
        """The other paths of the core, which every device with this path also has."""
        return [name for name in CORE_PATHS if name != self.name]


# Use this only to look a path up. To loop over paths, use `CORE_PATHS` or `paths_with`.
PATHS: dict[Direction, CopyPath] = {
    path.name: path
    for path in (
        CopyPath(INBOUND, "out-to-ub", "GM", "UB", pads=True, has_default_fill=True),
        CopyPath(OUTBOUND, "ub-to-out", "UB", "GM", pads=False),
        CopyPath(INTO_L1, "out-to-l1", "GM", "L1", pads=True, extension="l1", settled_only=True),
    )
}


def paths_with(extensions: Collection[str]) -> dict[Direction, CopyPath]:
    """The paths of the core and of these extensions."""
    return {name: path for name, path in PATHS.items() if path.extension in ("", *extensions)}


CORE_PATHS = paths_with(())
# The paths of the extensions, by their name and by that of their buffer.
EXTENSION_PATHS: dict[object, CopyPath] = {
    key: path for path in PATHS.values() if path.extension for key in (path.name, path.buffer)
}


def side_of(memory: Mem) -> str:
    """The name of a copy's end in plans and features, where `ub` stands for any buffer."""
    return "gm" if memory == "GM" else "ub"
