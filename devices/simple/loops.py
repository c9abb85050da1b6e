"""The loop registers: two sizes and four strides for each path."""

from collections.abc import Iterator
from typing import NamedTuple

from .core import Core, Refused, Reply, Step

INBOUND, OUTBOUND = "OUT_TO_UB", "UB_TO_OUT"
L1_PATH = "OUT_TO_L1"  # As the `l1` extension names it.
TO_L1 = 2  # As the core probes it: a bare integer, which no copy takes.
SIZES = ("loop1Size", "loop2Size")
SRC_STRIDES = ("loop1SrcStride", "loop2SrcStride")
DST_STRIDES = ("loop1DstStride", "loop2DstStride")
LOOP_PARAMS = SIZES + SRC_STRIDES + DST_STRIDES  # In the order of the fields of `Loop`.


class Loop(NamedTuple):
    """Strides are in bytes, from start to start. The defaults are loop mode off."""

    size1: int = 1
    size2: int = 1
    src1: int = 0
    src2: int = 0
    dst1: int = 0
    dst2: int = 0

    @property
    def on(self) -> bool:
        return (self.size1, self.size2) != (1, 1)

    def starts(self, src: int, dst: int) -> list[tuple[int, int]]:
        """The source and destination address of each iteration."""
        size1, size2, src1, src2, dst1, dst2 = self
        return [
            (src + j * src2 + i * src1, dst + j * dst2 + i * dst1)
            for j in range(size2)
            for i in range(size1)
        ]

    def parts(self, most: int) -> Iterator[tuple[int, int, "Loop"]]:
        """Loops of at most so many iterations, each with its source and destination offset."""
        size1, size2, src1, src2, dst1, dst2 = self
        rows = max(1, most // size1)
        for j in range(0, size2, rows):
            for i in range(0, size1, most):
                part = self._replace(size1=min(most, size1 - i), size2=min(rows, size2 - j))
                yield j * src2 + i * src1, j * dst2 + i * dst1, part


OFF = Loop()


class LoopUnit(Core):
    def power_on(self) -> None:
        super().power_on()
        self.loops: dict[str | int, Loop] = {INBOUND: OFF, OUTBOUND: OFF}
        if self.readings["open.l1-path"] == "accepted":
            self.loops[TO_L1] = OFF

    def check_path(self, step: Step) -> None:
        if step["type"] not in self.loops:
            raise Refused("enum", "type", f"{step['type']} is not a DataCopyMVType")

    def check_loop(self, step: Step) -> None:
        self.check_loop_limits(step, wide=self.readings["open.loop2-size"] == "22-bits")

    def check_loop_limits(self, step: Step, wide: bool) -> None:
        inbound = step["type"] != OUTBOUND
        self.check_range(step, "loop1Size", 0, 2**21)
        self.check_range(step, "loop2Size", 0, 2**22 if wide else 2**21)
        for param in SRC_STRIDES if inbound else DST_STRIDES:
            self.check_range(step, param, 0, 2**40)
        for param in DST_STRIDES if inbound else SRC_STRIDES:
            self.check_range(step, param, 0, 2**21)
            self.check_multiple(step, param, 32)

    def set_loop_mode_para(self, step: Step) -> Reply:
        self.check_product(step)
        self.check_path(step)
        self.check_loop(step)
        if self.readings["open.second-set"] == "refused" and self.loops[step["type"]].on:
            raise Refused("state", None, f"loop mode is already on for {step['type']}")
        self.loops[step["type"]] = Loop(*[step[name] for name in LOOP_PARAMS])
        return {}

    def reset_loop_mode_para(self, step: Step) -> Reply:
        self.check_product(step)
        self.check_path(step)
        self.loops[step["type"]] = self.loops[step["type"]]._replace(size1=1, size2=1)
        return {}
