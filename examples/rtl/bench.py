"""Drives loop_unit from steps. The RTL gives every address and length; this moves the bytes."""

import os
from typing import Any

import cocotb
from cocotb.clock import Clock

from ascert.devices.rtl_bench import SparseMemory, serve
from ascert.spec.dtypes import SIZE
from ascert.spec.steps import STEP_TYPES

Step = dict[str, Any]
PATHS = {"UB_TO_OUT": 0, "OUT_TO_UB": 1}
BUG = int(os.environ.get("BUG") == "1")
STROBES = ("rst", "set_ctrl", "reset_ctrl", "init", "set_loop", "reset_loop", "copy")


@cocotb.test()
async def certify(dut: Any) -> None:
    for name in STROBES:
        dut[name].value = 0
    dut.planted_bug.value = BUG
    Clock(dut.clk, 2).start()
    await serve(Bench(dut))


class Bench:
    """Inputs change and outputs are sampled on the falling edge, half a cycle from the design's."""

    def __init__(self, dut: Any) -> None:
        self.dut, self.cycle = dut, dut.clk.falling_edge

    def hello(self) -> dict[str, Any]:
        return {
            "name": "loop_unit",
            "version": "1",
            "product": "ascend950",
            "ops": [op for op in STEP_TYPES if hasattr(self, op)],
            "checks": False,
            "emulated": "GM, UB, the data path and the fill value",
            "build": f"BUG={BUG}",
        }

    async def run(self, steps: list[Step]) -> Any:
        self.memory = {"GM": SparseMemory(), "UB": SparseMemory()}
        self.pad_value = 0
        await self.cycle
        await self.command("rst")
        try:
            return [await getattr(self, step["op"])(step) or {} for step in steps]
        except NotImplementedError as reason:
            return {"msg": "skip", "reason": str(reason)}

    def drive(self, **inputs: int) -> None:
        for name, value in inputs.items():
            self.dut[name].value = value

    async def command(self, strobe: str, **inputs: int) -> None:
        self.drive(**inputs, **{strobe: 1})
        await self.cycle
        self.drive(**{strobe: 0})

    async def write(self, step: Step) -> None:
        self.memory[step["mem"]].write(step["addr"], bytes.fromhex(step["data"]))

    async def fill(self, step: Step) -> None:
        self.memory[step["mem"]].write(step["addr"], bytes([step["byte"]]) * step["size"])

    async def read(self, step: Step) -> dict[str, bytes]:
        return {"data": self.memory[step["mem"]].read(step["addr"], step["size"])}

    async def SetCtrlSpr(self, step: Step) -> None:
        await self.command(
            "set_ctrl", start_bit=step["startBit"], end_bit=step["endBit"], value=step["value"]
        )

    async def GetCtrlSpr(self, step: Step) -> dict[str, int]:
        self.drive(start_bit=step["startBit"], end_bit=step["endBit"])
        await self.cycle
        return {"value": self.dut.field.value.to_signed()}

    async def ResetCtrlSpr(self, step: Step) -> None:
        await self.command("reset_ctrl", start_bit=step["startBit"], end_bit=step["endBit"])

    async def InitSocState(self, step: Step) -> None:
        await self.command("init")

    async def SetLoopModePara(self, step: Step) -> None:
        await self.command(
            "set_loop",
            path=PATHS[step["type"]],
            loop1_size=step["loop1Size"],
            loop2_size=step["loop2Size"],
            loop1_src_stride=step["loop1SrcStride"],
            loop1_dst_stride=step["loop1DstStride"],
            loop2_src_stride=step["loop2SrcStride"],
            loop2_dst_stride=step["loop2DstStride"],
        )

    async def ResetLoopModePara(self, step: Step) -> None:
        await self.command("reset_loop", path=PATHS[step["type"]])

    async def SetPadValue(self, step: Step) -> None:
        self.pad_value = step["paddingValue"]

    async def DataCopy(self, step: Step) -> None:
        self.drive(padded=0, compact=0, left=0, right=0)
        await self.copy(step, step["srcGap"], step["dstGap"], None)

    async def DataCopyPad(self, step: Step) -> None:
        width = SIZE[step["dtype"]]
        left, right = step.get("leftPadding", 0) * width, step.get("rightPadding", 0) * width
        self.drive(padded=1, compact=int(step["mode"] == "Compact"), left=left, right=right)
        value = self.pad_value if left or right else None
        value = step["paddingValue"] if step.get("isPad") else value
        await self.copy(step, step["srcStride"], step["dstStride"], value)

    async def copy(self, step: Step, src_gap: int, dst_gap: int, fill_value: int | None) -> None:
        """Without a fill value, a block is padded with its first element."""
        dut, gm, ub = self.dut, self.memory["GM"], self.memory["UB"]
        inbound, width = step["type"] == "OUT_TO_UB", SIZE[step["dtype"]]
        if not inbound and dut.atomics_on.value:
            raise NotImplementedError("this design has no atomics")
        self.drive(path=PATHS[step["type"]], src=step["src"], dst=step["dst"])
        self.drive(block_count=step["blockCount"], block_len=step["blockLen"])
        await self.command("copy", src_gap=src_gap, dst_gap=dst_gap)
        length, before = int(dut.length.value), int(dut.fill_before.value)
        fill = None if fill_value is None else fill_value.to_bytes(8, "little")
        while dut.valid.value:
            gm_addr, ub_addr = int(dut.gm_addr.value), int(dut.ub_addr.value)
            if inbound:
                data, after = gm.read(gm_addr, length), int(dut.fill_after.value)
                element = (fill or data)[:width]
                ub.write(ub_addr, element * (before // width) + data + element * (after // width))
            else:
                gm.write(gm_addr, ub.read(ub_addr, length))
            await self.cycle
