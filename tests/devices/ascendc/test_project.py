import json
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from offline_kit import ascert

from ascert.conformance.judging.admission import why_not
from ascert.conformance.offline.ascendc import HELLO
from ascert.conformance.results import Scope
from ascert.conformance.suite import plan_run
from ascert.devices.ascendc import file_format
from ascert.devices.ascendc.calls import call_for, fractals
from ascert.devices.ascendc.outputs import read_output, route_hello
from ascert.devices.ascendc.project import CALLS_A_KERNEL, write_project
from ascert.spec import steps as st
from ascert.spec.language import note
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND
from ascert.spec.protocol import Run

GET = st.GetCtrlSpr(0, 63)
MMAD = st.Mmad("int8_t", "int8_t", 1, 1, 1, "02", "03")
LOOP = st.SetLoopModePara(INBOUND, 2, 2)


def project(*programs):
    runs = [Run(f"p{number}", steps) for number, steps in enumerate(programs)]
    return write_project(runs, load_spec(), 4096)


def kernels(files):
    return [content.decode() for name, content in files.items() if name.startswith("kernels/")]


@pytest.mark.parametrize(
    ("steps", "qualifier"),
    [([GET, LOOP], "__vector__"), ([GET, MMAD], "__cube__"), ([LOOP, MMAD], "__mix__")],
)
def test_a_program_runs_on_the_cores_that_it_needs(steps, qualifier):
    (kernel,) = kernels(project(steps)[1])
    assert f"__global__ {qualifier}" in kernel


def test_a_mixed_kernel_sets_ctrl_on_both_cores_and_loop_mode_on_one():
    (kernel,) = kernels(project([st.SetCtrlSpr(45, 45, 1), LOOP, MMAD])[1])
    assert "case 0: AscendC::SetCtrlSpr<45, 45>" in kernel
    assert "case 1: if ASCEND_IS_AIV { AscendC::SetLoopModePara" in kernel


def test_programs_share_calls_and_kernels_stay_small():
    loops = [[st.SetLoopModePara(INBOUND, size, 1)] for size in range(300)]
    assert [kernel.count(" case ") for kernel in kernels(project(*loops)[1])] == [1]
    gets = [[st.GetCtrlSpr(low, high)] for low in range(5) for high in range(low, 64)]
    sizes = [kernel.count(" case ") for kernel in kernels(project(*gets)[1])]
    assert (sum(sizes), max(sizes)) == (len(gets), CALLS_A_KERNEL + 1)


def test_the_export_calls_no_extension_unless_a_program_does():
    called = re.findall(r"Reg::(\w+)\(combined", project([GET])[1]["vector_steps.h"].decode())
    assert called == [op.name for op in st.ops_in("elementwise", ())]


def test_an_op_without_kernel_code_is_skipped_by_name(monkeypatch):
    class Fused(st.Binary, frozen=True):
        addend: st.Hex

    operands = dict.fromkeys(("src0", "src1", "addend"), "dtype")
    op = replace(st.OPS["Add"], step=Fused, operands=operands)
    monkeypatch.setitem(st.OPS, "Fused", op)
    monkeypatch.setitem(st._OP_OF_TYPE, Fused, op)
    monkeypatch.setitem(st.OP_NAMES, Fused, "Fused")
    (entry,) = project([Fused("half", "0000", "0000", "0000")])[0].entries
    assert entry.skipped == note("ascendc.no-code", op="Fused")


def test_a_matrix_lies_in_strips_of_32_bytes():
    matrix = np.arange(1, 1 + 17 * 9, dtype="<u4").reshape(17, 9)
    laid = np.frombuffer(fractals(matrix), "<u4")
    assert laid.size == 32 * 16
    assert (laid[8], laid[16 * 8 + 7], laid[32 * 8 + 8]) == (10, 152, 18)
    assert np.count_nonzero(laid) == matrix.size


@pytest.mark.parametrize(
    ("step", "key"),
    [
        (st.CopyOut("L1", "float", 0, "00" * 32), "ascendc.from-l1"),
        (st.CopyOut("L0C", "float", 0, "00" * 4128), "ascendc.copy-out-size"),
        (st.Mmad("float", "float", 1, 1, 1025, "00" * 4100, "00" * 4100), "ascendc.matrix-size"),
        (st.DataCopy(INBOUND, "half", 248 << 10, 0), "ascendc.no-tensor"),
    ],
)
def test_what_no_kernel_can_express_is_a_skip(step, key, tmp_path):
    index, files = project([GET, step], [GET])
    assert [entry.skipped and entry.skipped.key for entry in index.entries] == [key, None]
    assert file_format.INPUT_HEAD.unpack_from(files[file_format.INPUT])[2] == 1
    head = file_format.OUTPUT_HEAD.pack(
        file_format.OUTPUT_MAGIC, bytes.fromhex(index.export), 0, b"", b""
    )
    content = head + file_format.RESULT_HEAD.pack(file_format.FINISHED, 0) + b"\xff" * 128
    (tmp_path / "out").write_bytes(content + file_format.CHECKSUM.pack(zlib.crc32(content)))
    output = read_output(tmp_path / "out", index, route_hello(4096), ("zh",))
    _, skip, result = map(json.loads, output.lines.splitlines())
    assert skip == {"msg": "skip", "id": "p0", "reason": index.entries[0].skipped.in_("zh")}
    assert result == {"msg": "result", "id": "p1", "steps": [{"value": -1}]}


@pytest.mark.mostly_slow
@pytest.mark.parametrize("tier", ["smoke", "standard", "full"])
def test_a_right_950_can_complete_the_silicon_profile(tier):
    """Above all, nothing in it copies from L1, for which the 950 has no path."""
    spec = load_spec()
    plan = plan_run(spec, Scope(profile="silicon", tier=tier), HELLO.product)
    for case in plan.in_order():
        assert why_not(case.steps, plan.needs(case), HELLO, case.power_on) is None, case.id
        assert all(call_for(step, spec).code for step in case.steps)


@pytest.mark.parametrize("mode", ["npu", "sim", "cpu"])
def test_output_of_the_cpu_run_mode_is_said_not_to_be_the_chip(mode, tmp_path):
    index, _ = project()
    label = f"CMAKE_ASC_RUN_MODE={mode}".encode()
    head = file_format.OUTPUT_HEAD.pack(
        file_format.OUTPUT_MAGIC, bytes.fromhex(index.export), 0, label, b""
    )
    (tmp_path / "out").write_bytes(head)
    output = read_output(tmp_path / "out", index, HELLO, ("en",))
    assert ("not the chip" in json.loads(output.lines)["emulated"]) == (mode == "cpu")
    assert [remark.key for remark in output.remarks] == (
        ["ascendc.cpu-mode"] if mode == "cpu" else []
    )


@pytest.mark.short_smoke
@pytest.mark.parametrize(
    ("options", "profile"),
    [((), "silicon"), (("--profile", "ctrl"), "ctrl"), (("--level", "diagnostic"), "full")],
)
def test_the_scope_is_silicon_unless_another_is_named(options, profile, tmp_path):
    scope = ("--tier", "smoke", "--only", "ctrl", *options)
    assert ascert("export", tmp_path, "--format", "ascendc", *scope)[0] == 0
    assert json.loads((tmp_path / "manifest.json").read_bytes())["scope"]["profile"] == profile


def test_another_hello_is_refused(tmp_path):
    code, printed = ascert("export", tmp_path, "--format", "ascendc", "--target", "simple")
    assert (code, "its own hello" in printed, list(tmp_path.iterdir())) == (2, True, [])


def test_an_edited_kernel_is_refused(tmp_path):
    ascert("export", tmp_path, "--format", "ascendc", "--tier", "smoke", "--only", "ctrl")
    (tmp_path / "harness.h").write_text("")
    code, printed = ascert("verify", tmp_path, tmp_path, "--out", tmp_path / "out")
    assert (code, "harness.h has been changed" in printed) == (2, True)
