import json
import os
import shutil
import subprocess

import pytest
from offline_kit import ascert
from toolchains import EXAMPLES

from ascert.conformance.ascendc import HELLO
from ascert.conformance.judging import judge
from ascert.conformance.suite import matches
from ascert.devices.ascendc.outputs import read_output
from ascert.devices.ascendc.project import write_project
from ascert.spec import steps as st
from ascert.spec.files import write_atomically
from ascert.spec.loader import load_spec
from ascert.spec.protocol import Run

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("g++", "cmake", "make"))), reason="needs g++, cmake and make"
)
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
def smoke(tmp_path_factory):
    return built(tmp_path_factory.mktemp("smoke kernels"), "--tier", "smoke")


@pytest.fixture(scope="module")
def clean_output(smoke):
    assert launch(smoke, ASCERT_DEVICE_NAME="bench 7").returncode == 0
    return (smoke / "output/results.bin").read_bytes()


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


def test_cases_beyond_the_smoke_tier_conform(tmp_path):
    project = built(tmp_path / "kernels", *(f"--only={glob}" for glob in BEYOND_SMOKE))
    code, report, _ = verify(project, tmp_path / "out", ".")
    assert code == 0
    assert any("__mix__" in path.read_text() for path in (project / "kernels").iterdir())
    for glob in BEYOND_SMOKE:
        assert any(matches(case["id"], glob) for case in report["cases"]), glob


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
    index, files = write_project([Run("only", steps)], load_spec(), 4096)
    for name, content in files.items():
        write_atomically(tmp_path / name, content)
    assert build_and_run(tmp_path).returncode == 0
    output = read_output(tmp_path / "output/results.bin", index, HELLO, ("en",))
    replies = json.loads(output.lines.splitlines()[1])["steps"]
    assert judge(steps, replies) is None
    assert replies[5]["data"] == specials * 256


@pytest.mark.parametrize(
    ("bug", "rule"),
    [
        ("outer-stride", "loop.addressing"),
        ("shared-loop", "loop."),
        ("atomics-overwrite", "atomic."),
        ("trait-believed", "ctrl.field.global"),
        ("no-bit-45", "mmad."),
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


def test_a_kernel_that_never_starts_accuses_nobody(smoke, tmp_path):
    launch(smoke, STAND_IN_BUG="no-cube")
    code, report, _ = verify(smoke, tmp_path, "output", "--lang", "zh")
    assert (code, report["verdict"]) == (3, "incomplete")
    reasons = {case["reason"]["values"]["reason"] for case in with_status(report, "not-run")}
    assert len(reasons) == 1
    assert "空程序" in reasons.pop()
    assert ascert("audit", tmp_path)[0] == 0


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


def test_a_failed_build_leaves_no_earlier_output(smoke, tmp_path):
    launch(smoke)
    project = shutil.copytree(smoke, tmp_path / "broken")
    (project / "CMakeLists.txt").write_text("broken(")
    assert build_and_run(project).returncode != 0
    code, _, printed = verify(project, tmp_path / "out")
    assert (code, "does not exist" in printed) == (2, True)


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
