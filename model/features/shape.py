"""A copy with its loop setting, described in the same terms for every path and style."""

from typing import NamedTuple

from ascert.model.features.call import Call
from ascert.model.outcome import Transfer
from ascert.spec import steps as st
from ascert.spec.paths import PATHS

AXES = ("blocks", "loop1", "loop2")
# For each loop, the names in `Shape.landmarks`.
_SHARED = ("zero", "length", "other-side", "follows", "other-side-follows", "span", "payload")
LANDMARKS = {1: (*_SHARED, "pitch", "outer"), 2: (*_SHARED, "inner", "blocks", "swapped")}


class Side(NamedTuple):
    """One side of a copy, in bytes. `extent` is the loop stride that would leave no gap."""

    addr: int
    width: int  # of a block, with its fill
    pitch: int
    extent: int
    strides: tuple[int, int]


class Shape(NamedTuple):
    """The counts and strides of a copy. The side `ub` is the on-chip buffer, even if that is L1."""

    count: int  # type: ignore[assignment]  # hides `tuple.count`
    length: int
    sizes: tuple[int, int]
    sides: dict[str, Side]  # "gm" and "ub"

    @classmethod
    def of(cls, step: st.Copy, transfer: Transfer, unit: int) -> "Shape":
        assert transfer.source
        (size2, _), (size1, _), (count, _) = transfer.source.dims
        length, sides = transfer.source.length, {}
        regions = PATHS[step.type].sides(transfer.source, transfer.destination)
        for name, region in zip(("ub", "gm"), regions, strict=True):
            (_, stride2), (_, stride1), (_, pitch) = region.dims
            width = region.length
            if name == "ub" and style_of(step) == "compact":
                width = pitch = length
            extent = count * pitch if name == "gm" else -(-count * pitch // unit) * unit
            sides[name] = Side(region.addr, width, pitch, extent, (stride1, stride2))
        return cls(count, length, (size1, size2), sides)

    def steps(self, side: str) -> dict[str, tuple[int, int]]:
        """For each axis, how many times the address advances, and by how much."""
        own, (size1, size2) = self.sides[side], self.sizes
        moves = (
            (self.count - 1, own.pitch),
            (size1 - 1, own.strides[0]),
            (size2 - 1, own.strides[1]),
        )
        return dict(zip(AXES, moves, strict=True))

    def landmarks(self, side: str, level: int) -> dict[str, int]:
        """The values of a loop stride at which a fast path may take the copy for a simpler one."""
        own, other = self.sides[side], self.sides["ub" if side == "gm" else "gm"]
        (size1, size2), payload = self.sizes, self.count * self.length
        span = (self.count - 1) * own.pitch + own.width
        found = {"zero": 0, "length": self.length, "other-side": other.strides[level - 1]}
        if level == 1:
            found |= {"follows": own.extent, "other-side-follows": other.extent, "span": span}
            return found | {"payload": payload, "pitch": own.pitch, "outer": size2 * own.strides[1]}
        follows, other_follows = (
            size1 * each.strides[0] if size1 > 1 else each.extent for each in (own, other)
        )
        found |= {"follows": follows, "other-side-follows": other_follows}
        found |= {"span": (size1 - 1) * own.strides[0] + span, "payload": size1 * payload}
        return found | {
            "inner": own.strides[0],
            "blocks": own.extent,
            "swapped": size2 * own.strides[0],
        }

    def numbers(self) -> dict[str, int]:
        """The copy's numbers by name, without the gaps and strides that it never uses."""
        found = {"count": self.count, "length": self.length}
        found |= {"size1": self.sizes[0], "size2": self.sizes[1]}
        for name, side in self.sides.items():
            found[name] = side.addr
            if self.count > 1:
                found[f"{name}-gap"] = side.pitch - side.width
            for level in (1, 2):
                if self.sizes[level - 1] > 1:
                    found[f"{name}-stride{level}"] = side.strides[level - 1]
        return found


def style_of(step: st.Step) -> str:
    if isinstance(step, st.DataCopyPad):
        return step.mode.lower()
    if isinstance(step, st.CopyOut):
        return step.source.lower()
    return "data-copy" if isinstance(step, st.DataCopy) else st.op_name(step)


def shape(call: Call) -> Shape:
    if "shape" not in call:
        call["shape"] = Shape.of(call.step, transfer_of(call), call.spec.amounts["copy.block"])
    found: Shape = call["shape"]
    return found


def transfer_of(call: Call) -> Transfer:
    assert call.outcome.transfer
    return call.outcome.transfer
