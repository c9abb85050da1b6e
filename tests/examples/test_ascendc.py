import json
import os
import random
import shutil
import subprocess

import pytest
from offline_kit import ascert
from short_smoke import short_smoke
from toolchains import EXAMPLES

from ascert.conformance.cases import build_cases
from ascert.conformance.judging.judge import judge
from ascert.conformance.offline.ascendc import HELLO
from ascert.conformance.selection import matches
from ascert.devices.ascendc.outputs import read_output
from ascert.devices.ascendc.project import write_project
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.files import write_atomically
from ascert.spec.loader import load_spec
from ascert.spec.paths import INBOUND, OUTBOUND
from ascert.spec.protocol import Run

pytestmark = [
    pytest.mark.skipif(
        not all(map(shutil.which, ("g++", "cmake", "make"))), reason="needs g++, cmake and make"
    ),
    pytest.mark.unmeasured,
]
STAND_IN = f"-DASC_DIR={EXAMPLES / 'ascendc' / 'cmake'}"
# Beyond the smoke tier: both cores in one kernel, 64-bit lanes and matrices of several fractals.
BEYOND_SMOKE = (
    "state/*-after/Mmad*",
    "state/*-after/CopyOut*",
    "state/memory-after/Cast",
    "*/ctrl-after/Mmad*",
    "atomic/operation-alone",
    "atomic/float/*l0c*",
    "cast/int64-to-int32",
    "cast/int32-to-int64",
    "cast/float-to-hifloat8",
    "mmad/half-by-half",
    "mmad/copy-out/*/long",
)


def export(folder, *scope):
    code, printed = ascert("export", folder, "--format", "ascendc", *scope)
    assert code == 0, printed
    return folder


def build_and_run(folder):
    return subprocess.run(["sh", folder / "run.sh", STAND_IN], capture_output=True, text=True)


def built(folder, *scope):
    done = build_and_run(export(folder, *scope))
    assert (done.returncode, done.stderr) == (0, "")
    return folder


def launch(project, **environment):
    """From the build folder, as the vendor's samples are."""
    options = {"cwd": project / "build", "env": os.environ | environment, "text": True}
    return subprocess.run(["./demo"], capture_output=True, **options)


def verify(project, out, results="output", *options):
    code, printed = ascert("verify", project, project / results, "--out", out, *options)
    report = json.loads((out / "report.json").read_bytes()) if code != 2 else None
    return code, report, printed


def with_status(report, status):
    return [case for case in report["cases"] if case["status"] == status]


@pytest.fixture(scope="module")
def smoke_project(tmp_path_factory):
    with short_smoke():
        return built(tmp_path_factory.mktemp("smoke kernels"), "--tier", "smoke")


@pytest.fixture
def smoke(smoke_project):
    """`verify` must see the same tier as `export` did."""
    with short_smoke():
        yield smoke_project


@pytest.fixture(scope="module")
def clean_output(smoke_project):
    assert launch(smoke_project, ASCERT_DEVICE_NAME="bench 7").returncode == 0
    return (smoke_project / "output/results.bin").read_bytes()


def verify_bytes(smoke, content, tmp_path):
    (tmp_path / "results.bin").write_bytes(content)
    return verify(smoke, tmp_path / "out", tmp_path / "results.bin")


def test_the_stand_in_conforms_and_is_named_as_such(smoke, clean_output, tmp_path):
    code, report, _ = verify_bytes(smoke, clean_output, tmp_path)
    assert (code, report["verdict"], report["scope"]["profile"]) == (0, "conformant", "silicon")
    assert with_status(report, "pass") == report["cases"]
    device = report["device"]
    assert (device["name"], device["checks"], device["powerOn"]) == ("bench 7", False, False)
    assert "host-stand-in" in device["build"]
    assert ascert("audit", tmp_path / "out")[0] == 0


@pytest.mark.slow
def test_the_real_smoke_tier_conforms(tmp_path):
    code, report, _ = verify(built(tmp_path / "kernels", "--tier", "smoke"), tmp_path / "out")
    assert (code, with_status(report, "pass")) == (0, report["cases"])


@pytest.mark.slow
@pytest.mark.short_smoke
def test_cases_beyond_the_smoke_tier_conform(tmp_path):
    project = built(tmp_path / "kernels", *(f"--only={glob}" for glob in BEYOND_SMOKE))
    code, report, _ = verify(project, tmp_path / "out", ".")
    assert code == 0
    assert any("__mix__" in path.read_text() for path in (project / "kernels").iterdir())
    for glob in BEYOND_SMOKE:
        assert any(matches(case["id"], glob) for case in report["cases"]), glob


def build_programs(folder, *programs, arena_bytes=4096):
    runs = [Run(f"p{number}", steps) for number, steps in enumerate(programs)]
    index, files = write_project(runs, load_spec(), arena_bytes)
    for name, content in files.items():
        write_atomically(folder / name, content)
    done = build_and_run(folder)
    assert (done.returncode, done.stderr) == (0, "")
    return index


def answers(folder, index):
    output = read_output(folder / "output/results.bin", index, HELLO, ("en",))
    return [json.loads(line).get("steps") for line in output.lines.splitlines()[1:]]


@pytest.mark.slow
def test_every_elementwise_op_is_right_on_every_type(tmp_path):
    """The vectors are longer than a register, and end in the middle of one."""
    rng = random.Random(1)
    steps = [st.SetCtrlSpr(53, 53, 1)]
    for op in st.ops_in("elementwise"):
        for dtype in load_spec().dtypes(op.name):
            scalar = rng.getrandbits(8 * SIZE[dtype] - 2) if "int" not in dtype else 3
            operands = [
                rng.randbytes(600).hex() if name in op.vectors else scalar for name in op.operands
            ]
            steps.append(op.step(dtype, *operands))
    (replies,) = answers(tmp_path, build_programs(tmp_path, steps))
    assert judge(steps, replies) is None


@pytest.mark.slow
def test_the_4_bit_casts_are_right_in_every_lane_and_mode(tmp_path):
    cases = build_cases(load_spec(), "standard", "ascend950", ["cast"], ["four-bit"])
    chosen = [c.steps for c in cases if c.id.endswith("/both-nibbles") or "/every-lane/" in c.id]
    index = build_programs(tmp_path, *chosen)
    verdicts = [judge(*each) for each in zip(chosen, answers(tmp_path, index), strict=True)]
    assert verdicts == [None] * len(chosen) != []


BOARD_CTRL, DEFAULT_CTRL = 0x1001000000000008, 0x1000000000000008


@pytest.fixture(scope="module")
def meddling(tmp_path_factory):
    """Programs for each kind of kernel, which read CTRL and then turn every field over."""
    fields = [st.SetCtrlSpr(*rule.bits, 1 - rule.default) for rule in load_spec().fields.values()]
    meddle = [st.GetCtrlSpr(0, 63), *fields]
    mmad = st.Mmad("int8_t", "int8_t", 1, 1, 1, "02", "03")
    compact = st.DataCopyPad(INBOUND, "int8_t", 0, 0, 1, 32, mode="Compact")
    last = [st.GetCtrlSpr(0, 63), st.SetCtrlSpr(59, 59, 1), st.SetCtrlSpr(48, 48, 1), compact]
    folder = tmp_path_factory.mktemp("meddling")
    programs = [meddle, [*meddle, mmad], [*meddle, mmad, compact]]
    return folder, build_programs(folder, *programs, last)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("entry", "left"),
    [
        (BOARD_CTRL, BOARD_CTRL),
        (DEFAULT_CTRL, DEFAULT_CTRL),
        (BOARD_CTRL | 1 << 59, BOARD_CTRL),  # Another process left bit 59 set.
        (2**64 - 1, BOARD_CTRL),
    ],
    ids=hex,
)
def test_programs_start_from_the_defaults_and_ctrl_is_restored(meddling, entry, left):
    done = launch(meddling[0], STAND_IN_CTRL=f"{entry:x}")
    assert [steps[0] for steps in answers(*meddling)] == [{"value": DEFAULT_CTRL}] * 4
    assert f"CTRL: vector {left:x}, cube {left:x}\n" in done.stdout


@pytest.mark.slow
def test_a_crash_in_the_last_program_leaves_no_mode_on(meddling):
    done = launch(meddling[0], STAND_IN_CTRL=f"{BOARD_CTRL:x}", STAND_IN_BUG="traps-on-compact")
    assert answers(*meddling)[-1] is None
    assert f"CTRL: vector {BOARD_CTRL:x}," in done.stdout


@pytest.mark.slow
def test_calls_of_the_wider_readings_cross_whole(tmp_path):
    data = bytes(range(64))
    steps = [
        st.SetLoopModePara(2, 3, 2**22 - 1, 32, 32),
        st.Write("UB", 0, data.hex()),
        st.Write("UB", 65534, "ab"),
        st.DataCopyPad(OUTBOUND, "int8_t", 0, 0, 65535, 1, mode="Compact"),
        st.Read("GM", 65534, 1),
        st.DataCopyPad(OUTBOUND, "int8_t", 0, 0, 2, 32, 0, -8),
        st.Read("GM", 32, 24),
        st.SetLoopModePara(INBOUND, 2, 1, 0, 32),
        st.ResetLoopModePara(2),
        st.DataCopyPad(INBOUND, "int8_t", 0, 40, 2, 16, -16, mode="Compact"),
        st.Read("UB", 0, 64),
    ]
    (replies,) = answers(tmp_path, build_programs(tmp_path, steps, arena_bytes=65536))
    read = [reply["data"] for reply in replies if reply]
    assert read == ["ab", data[40:].hex(), data[48:].hex() * 4]


@pytest.mark.mostly_slow
@pytest.mark.parametrize("mode", ["npu", "sim", "cpu"])
def test_device_builds_get_long_jumps_and_the_cpu_mode_a_warning(mode, tmp_path):
    """The stand-in's own package overrides the run mode, so this one only finds its compiler."""
    project = export(tmp_path / "kernels", "--tier", "smoke", "--only", "ctrl/get")
    package = f'list(APPEND CMAKE_MODULE_PATH "{EXAMPLES / "ascendc" / "cmake"}")'
    (tmp_path / "ASCConfig.cmake").write_text(package)
    options = [f"-DASC_DIR={tmp_path}", f"-DCMAKE_ASC_RUN_MODE={mode}", "-GUnix Makefiles"]
    command = ["cmake", "-S", project, "-B", tmp_path / "build", *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    flags = (tmp_path / "build/CMakeFiles/demo.dir/flags.make").read_text()
    assert (" -mllvm -cce-aicore-jump-expand=true" in flags) == (mode != "cpu")
    assert ("not the chip" in " ".join(done.stderr.split())) == (mode == "cpu")


@pytest.mark.slow
def test_the_harness_leaves_the_program_its_memory_and_its_bits(tmp_path):
    usable = load_spec().amounts["memory.ub-usable"]
    specials = "00000080" + "0000807f" + "0100c07f" + "01000000"  # -0, Inf, NaN, a subnormal
    steps = [
        st.Fill("UB", 0, usable, 0x5A),
        st.Add("int16_t", "0100", "0200"),
        st.Cast(srcType="int8_t", dstType="half", src="03"),
        st.Read("UB", 0, usable),
        st.CopyOut("L0C", "float", 0, specials * 256),
        st.Read("GM", 0, 4096),
        st.SetAtomicAdd("int32_t"),
        st.Mmad("int8_t", "int8_t", 1, 1, 1, "02", "03"),
        st.GetCtrlSpr(6, 8),
    ]
    (replies,) = answers(tmp_path, build_programs(tmp_path, steps))
    assert judge(steps, replies) is None
    assert replies[5]["data"] == specials * 256


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("bug", "rule"),
    [
        ("outer-stride", "loop.addressing"),
        ("shared-loop", "loop."),
        ("atomics-overwrite", "atomic."),
        ("trait-believed", "ctrl.field.global"),
        ("no-bit-45", "ctrl.field.hifloat8"),
    ],
)
def test_a_planted_bug_names_its_rule(smoke, tmp_path, bug, rule):
    launch(smoke, STAND_IN_BUG=bug)
    code, report, _ = verify(smoke, tmp_path)
    assert (code, report["verdict"]) == (1, "nonconformant")
    assert any(cause["rule"].startswith(rule) for cause in report["causes"]), report["causes"]


def test_a_kernel_exception_costs_its_case_alone(smoke, tmp_path):
    launch(smoke, STAND_IN_BUG="traps-on-compact")
    code, report, printed = verify(smoke, tmp_path)
    assert (code, {case["status"] for case in report["cases"]}) == (1, {"pass", "crash"})
    assert "507015" in printed


@pytest.mark.slow
def test_a_kernel_that_never_starts_accuses_nobody(smoke, tmp_path):
    launch(smoke, STAND_IN_BUG="no-cube")
    code, report, _ = verify(smoke, tmp_path, "output", "--lang", "zh")
    assert (code, report["verdict"]) == (3, "incomplete")
    reasons = {case["reason"]["values"]["reason"] for case in with_status(report, "not-run")}
    assert len(reasons) == 1
    assert "空程序" in reasons.pop()
    assert ascert("audit", tmp_path)[0] == 0


@pytest.mark.mostly_slow
@pytest.mark.parametrize("kept", [slice(-1), slice(50_000), slice(288)])
def test_short_output_is_incomplete(smoke, clean_output, tmp_path, kept):
    code, report, printed = verify_bytes(smoke, clean_output[kept], tmp_path)
    assert (code, report["verdict"]) == (3, "incomplete")
    assert "ends early" in printed


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda output: b"", "is not the output"),
        (lambda output: output + b"\0", "after its last result"),
        (lambda output: output * 2, "after its last result"),
        (lambda output: output[:9000] + bytes([output[9000] ^ 1]) + output[9001:], "damaged"),
        (lambda output: output[:8] + bytes(16) + output[24:], "another export"),
    ],
)
def test_defective_output_is_refused(smoke, clean_output, tmp_path, change, words):
    code, _, printed = verify_bytes(smoke, change(clean_output), tmp_path)
    assert code == 2
    assert words in printed


def test_an_earlier_run_cannot_complete_a_later_one(smoke, clean_output, tmp_path):
    launch(smoke)
    later = (smoke / "output/results.bin").read_bytes()
    code, _, printed = verify_bytes(smoke, later[:50_000] + clean_output[50_000:], tmp_path)
    assert code == 2
    assert "mixes two runs" in printed


def test_a_new_export_takes_neither_the_old_output_nor_the_old_program(smoke, tmp_path):
    launch(smoke)
    project = export(shutil.copytree(smoke, tmp_path / "again"), "--tier", "smoke")
    code, _, printed = verify(project, tmp_path / "out")
    assert (code, "another export" in printed) == (2, True)
    done = launch(project)
    assert (done.returncode, "built from another export" in done.stderr) == (2, True)
    assert verify(project, tmp_path / "out")[0] == 2


@pytest.mark.slow
def test_a_failed_build_leaves_no_earlier_output(smoke, tmp_path):
    launch(smoke)
    project = shutil.copytree(smoke, tmp_path / "broken")
    (project / "CMakeLists.txt").write_text("broken(")
    assert build_and_run(project).returncode != 0
    code, _, printed = verify(project, tmp_path / "out")
    assert (code, "does not exist" in printed) == (2, True)


@pytest.mark.slow
def test_a_compile_check_needs_a_static_assert_and_a_twin_that_compiles(smoke):
    def ctest(name):
        command = ["ctest", "-R", f"^{name}$"]
        return subprocess.run(command, cwd=smoke / "build", capture_output=True).returncode

    check = smoke / "compile_checks/SetCtrlSpr_reversed.asc"
    twin = check.with_stem("SetCtrlSpr_reversed_twin")
    assert ctest(check.stem) == 0
    for path, text in [(twin, check.read_text()), (check, "no C++"), (check, twin.read_text())]:
        original = path.read_text()
        path.write_text(text)
        try:
            assert ctest(check.stem) != 0
        finally:
            path.write_text(original)
