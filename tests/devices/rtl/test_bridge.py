"""The cocotb bridge, on a design that misbehaves on request."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from toolchains import needs_cocotb, needs_iverilog

from ascert.devices.rtl import Simulation
from ascert.devices.rtl_bench import SparseMemory
from ascert.devices.targets import target_command
from ascert.devices.transport.link import StartupFailed
from ascert.devices.transport.process import ProcessLink
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.paths import OUTBOUND
from ascert.spec.protocol import Skip

pytestmark = pytest.mark.unmeasured

DESIGN = r"""
module top(input logic [7:0] order, output logic [7:0] answer);
  assign answer = order == 3 ? 'x : order + 1;
  initial $display("{\"msg\":\"hello\"}");
  always @(order) begin
    $write("{\"msg\":\"result\",\"id\":\"case\",\"steps\":[]}\n{ and no newline");
    if (order == 1) $fatal(1, "an assertion fired");
    if (order == 2) $finish;
    while (order == 4) begin end
  end
endmodule
"""
BENCH = """
import os
import cocotb
from cocotb.triggers import Timer
from ascert.devices.rtl_bench import serve

class Bench:
    def __init__(self, dut):
        self.dut = dut
    def hello(self):
        return {"product": "ascend950", "ops": ["GetCtrlSpr"], "checks": False, "dtypes": ["bool"]}
    async def run(self, steps):
        if "type" in steps[0]:
            return [{"warning": step} for step in steps]
        if steps[0]["startBit"] == 5:
            return {"msg": "skip", "reason": "not today"}
        self.dut.order.value = steps[0]["startBit"]
        await Timer(1)
        return [{"value": int(self.dut.answer.value), "warning": os.getpid()}]

@cocotb.test()
async def test(dut):
    await serve(Bench(dut))
"""
DEVICE = """
from pathlib import Path
from ascert.devices.rtl import CocotbSimulation
HERE = Path(__file__).parent
def Device(): return CocotbSimulation(HERE / "bench.py", "top", HERE)
def WrongTop(): return CocotbSimulation(HERE / "bench.py", "absent", HERE)
"""
IMPATIENT = """
import os, sys, threading
from ascert.devices.transport.process import ProcessLink
from ascert.spec.steps import GetCtrlSpr
link = ProcessLink(sys.argv[1:])
print(link.exchange("case", [GetCtrlSpr(0, 0)]).steps[0].warning, flush=True)
threading.Timer(0.2, os._exit, [0]).start()
link.exchange("case", [GetCtrlSpr(4, 0)])
"""


def simulated(test):
    return needs_iverilog(needs_cocotb(test))


@pytest.fixture(scope="module")
def command(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rtl")
    for name, text in {"top.sv": DESIGN, "bench.py": BENCH, "device.py": DEVICE}.items():
        (folder / name).write_text(text)
    subprocess.run(["iverilog", "-g2012", "-o", "sim.vvp", "top.sv"], cwd=folder, check=True)
    return target_command(f"python:{folder}/device.py:Device")


@pytest.fixture(scope="module")
def link(command):
    with closing(ProcessLink(command)) as link:
        yield link


def order(link, number):
    return link.exchange("case", [st.GetCtrlSpr(number, 0)])


def ends(pid):
    for _ in range(500):
        try:
            os.kill(pid, 0)
            if ") Z " in Path(f"/proc/{pid}/stat").read_text():
                return True
        except OSError:
            return True
        time.sleep(0.02)
    return False


@simulated
def test_chatter_is_log_text(link):
    assert [order(link, number).steps[0].value for number in (10, 20)] == [11, 21]
    assert "and no newline" in link.log()
    assert order(link, 5) == Skip("case", "not today")


@simulated
def test_bool_and_calls_of_the_wider_readings_cross_whole(link):
    steps = [
        st.SetLoopModePara(2, 1, 2**22 - 1),
        st.ResetLoopModePara(2),
        st.DataCopyPad(OUTBOUND, "bool", 0, 0, 65535, 508, 0, -508),
    ]
    assert link.hello.dtypes == ["bool"]
    seen = [reply.warning for reply in link.exchange("case", steps).steps]
    assert seen == msgspec.to_builtins(steps)


@pytest.mark.slow
@simulated
@pytest.mark.parametrize(
    ("number", "log"),
    [(1, "an assertion fired"), (2, ""), (3, "0/1")],
    ids=["fatal", "finish", "x"],
)
def test_a_crash_costs_one_case(link, number, log):
    crash = order(link, number)
    assert crash.how == "exit"
    assert log in crash.log
    assert order(link, 10).steps[0].value == 11


@pytest.mark.slow
@simulated
def test_a_hang_costs_one_case_and_leaves_no_simulator(command):
    with closing(ProcessLink(command, timeout=2)) as link:
        simulator = order(link, 0).steps[0].warning
        assert order(link, 4).how == "timeout"
        assert ends(simulator)
        assert order(link, 10).steps[0].value == 11


@simulated
def test_closing_ends_the_simulator(link):
    simulator = order(link, 0).steps[0].warning
    link.close()
    assert ends(simulator)


@simulated
def test_a_hung_simulator_ends_even_if_ascert_never_cleans_up(command):
    assert ends(int(subprocess.check_output([sys.executable, "-c", IMPATIENT, *command])))


@simulated
def test_a_simulator_that_does_not_start_shows_its_log(command):
    with pytest.raises(StartupFailed, match=r"(?s)ended before.*absent"):
        ProcessLink([*command[:-1], "WrongTop"])


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(UserError, match="no-simulator: no such file"):
        Simulation([str(tmp_path / "no-simulator")])


def test_sparse_memory_spans_pages():
    memory, data = SparseMemory(), bytes(range(251)) * 20
    memory.write(2**40 - 1000, data)
    assert memory.read(2**40 - 1001, len(data) + 2) == b"\0" + data + b"\0"
