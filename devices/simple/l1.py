"""The `l1` extension: copies from GM to L1, which have loop registers of their own.

Where no page settles a call, this path departs from that to UB, so that a case which relies on
the likeness fails: a size of 0 counts as 1, pitches lose their high bits, and the calls that
some page forbids are refused.
"""

from .copies import CopyUnit
from .core import Refused, Reply, Step
from .formats import STORAGE
from .layouts import (
    BlockLayout,
    block_layout,
    end_on_chip,
    gather,
    padding_element,
    surrounded,
    write_blocks,
)
from .loops import LOOP_PARAMS, OFF, Loop
from .memory import Memory

L1_SIZE = 512 * 1024


class L1Unit(CopyUnit):
    def power_on(self) -> None:
        super().power_on()
        self.l1, self.l1_loop = Memory(), OFF

    def init_soc_state(self, step: Step) -> Reply:
        if self.l1_loop != OFF and self.readings["open.l1-init"] == "resets":
            self.l1_loop = OFF
        return super().init_soc_state(step)

    def set_l1_loop(self, step: Step) -> Reply:
        self.check_product(step)
        self.check_loop_limits(step, wide=True)
        if self.l1_loop.on:
            raise Refused("state", None, f"loop mode is already on for {step['type']}")
        self.l1_loop = Loop(*[step[name] for name in LOOP_PARAMS])
        return {}

    def reset_l1_loop(self, step: Step) -> Reply:
        self.check_product(step)
        self.l1_loop = self.l1_loop._replace(size1=1, size2=1)
        return {}

    def copy_to_l1(self, step: Step) -> Reply:
        if step["op"] == "DataCopy":
            self.check_range(step, "blockCount", 0, 4096)
        else:
            self.check_blocks(step, 65536)
            self.check_inbound_fields(step)
        self.check_multiple(step, "dst", 32)
        layout, loop = self.l1_layout(step), self.l1_loop_for(step)
        if not layout.blocks or not layout.length:
            return {}
        self.check_l1_bounds(step, layout, loop)
        self.check_forbidden(step, loop)
        self.check_work(layout, loop)
        if step.get("isPad"):  # It goes through the register that SetPadValue writes.
            self.pad_value = None
        return self.load_l1(step, layout, loop.starts(step["src"], step["dst"]))

    def l1_layout(self, step: Step) -> BlockLayout:
        if step["op"] == "DataCopyPad":
            length = step["blockLen"] or STORAGE[step["dtype"]].itemsize
            step = step | {"blockCount": step["blockCount"] or 1, "blockLen": length}
        layout = block_layout(step)
        return layout._replace(gm_pitch=layout.gm_pitch % 2**40, ub_pitch=layout.ub_pitch % 2**21)

    def l1_loop_for(self, step: Step) -> Loop:
        return self.l1_loop._replace(size1=self.l1_loop.size1 or 1, size2=self.l1_loop.size2 or 1)

    def check_l1_bounds(self, step: Step, layout: BlockLayout, loop: Loop) -> None:
        end = end_on_chip(step, layout, loop)
        if end > L1_SIZE:
            raise Refused("bounds", None, f"the copy ends at byte {end}, and L1 at {L1_SIZE}")

    def check_forbidden(self, step: Step, loop: Loop) -> None:
        if step.get("mode") == "Compact":
            self.check_range(step, "dstStride", 0, 1)
        if loop.on:
            self.check_multiple(step, "src", 32)
            if step.get("leftPadding") or step.get("rightPadding"):
                raise Refused("state", None, "there is no left or right padding in loop mode")

    def load_l1(self, step: Step, layout: BlockLayout, starts: list[tuple[int, int]]) -> Reply:
        return write_blocks(self.l1, *gather(self.gm, step, layout, starts, self.l1_padded))

    def l1_padded(self, step: Step, block: bytes, left: int, right: int) -> bytes:
        return surrounded(block, padding_element(step) if step["isPad"] else None, left, right)
