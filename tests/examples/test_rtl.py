import pytest
from toolchains import (
    EXAMPLES,
    ascert,
    certify,
    make,
    needs_cocotb,
    needs_iverilog,
    needs_verilator,
    statuses,
)

pytestmark = pytest.mark.unmeasured

FOLDER = EXAMPLES / "rtl"
COCOTB = "python:device.py:Device"


@pytest.fixture(scope="module")
def verilator(tmp_path_factory):
    build = tmp_path_factory.mktemp("verilator")
    make(FOLDER, BUILD=build, OPT="-O0")
    return f"lib:{build}/loop_unit.so", {}


@pytest.fixture(scope="module")
def icarus(tmp_path_factory):
    build = tmp_path_factory.mktemp("icarus") / "rtl build"
    make(FOLDER, "icarus", BUILD=build)
    return COCOTB, {"RTL_BUILD": str(build)}


@pytest.fixture(
    params=[
        pytest.param("verilator", marks=needs_verilator),
        pytest.param("icarus", marks=[needs_iverilog, needs_cocotb]),
    ]
)
def run(request, tmp_path):
    target, environment = request.getfixturevalue(request.param)
    options = "--tier", "smoke", "--target", target
    return lambda bug: certify(*options, cwd=FOLDER, out=tmp_path, BUG=bug, **environment)


@pytest.mark.slow
def test_it_conforms_at_the_functional_level(run):
    code, report = run(bug="0")
    assert (code, report["verdict"], statuses(report)) == (0, "conformant", {"pass"})
    assert {case["id"].split("/")[0] for case in report["cases"]} == {"ctrl", "copy", "loop"}


@pytest.mark.slow
def test_the_planted_bug_is_named(run):
    code, report = run(bug="1")
    assert (code, report["verdict"]) == (1, "nonconformant")
    assert [cause["rule"] for cause in report["causes"]] == ["loop.addressing"]


@pytest.mark.slow
@needs_verilator
def test_the_waves_of_a_replay_show_the_wrong_address(verilator, tmp_path):
    options = "--only", "loop/example/figure", "--target", verilator[0]
    _, report = certify(*options, cwd=tmp_path, out=tmp_path, BUG="1")
    waves = {}
    for bug in (0, 1):
        replay = "replay", report["causes"][0]["file"], "--target", verilator[0]
        assert ascert(*replay, cwd=tmp_path, BUG=str(bug), WAVES="a.vcd").returncode == bug
        lines = (tmp_path / "a.vcd").read_text().splitlines()
        code = next(line.split()[3] for line in lines if " ub_addr " in line)
        waves[bug] = [line for line in lines if line.endswith(f" {code}")]
    assert len(waves[0]) > 2 and waves[0] != waves[1]


@needs_verilator
def test_it_passes_verilators_lint(tmp_path):
    make(FOLDER, "lint", BUILD=tmp_path)


@needs_iverilog
@needs_cocotb
def test_a_design_that_was_not_built_is_said_to_be(tmp_path):
    options = "--target", COCOTB, "--out", tmp_path
    done = ascert("certify", *options, cwd=FOLDER, RTL_BUILD=str(tmp_path / "none"))
    assert done.returncode == 2
    assert "Build the design first" in done.stderr
