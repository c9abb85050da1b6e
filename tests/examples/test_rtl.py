from toolchains import EXAMPLES, ascert, certify, make, needs_cocotb, needs_iverilog, statuses

pytestmark = [needs_iverilog, needs_cocotb]
FOLDER = EXAMPLES / "rtl"


def run(tmp_path, bug):
    build = tmp_path / "rtl build"
    make(FOLDER, BUILD=build, BUG=bug)
    return certify("--tier", "smoke", cwd=FOLDER, out=tmp_path / "out", RTL_BUILD=str(build))


def test_it_conforms_at_the_functional_level(tmp_path):
    code, report = run(tmp_path, bug=0)
    assert (code, report["verdict"], statuses(report)) == (0, "conformant", {"pass"})
    assert {case["id"].split("/")[0] for case in report["cases"]} == {"ctrl", "copy", "loop"}


def test_the_planted_bug_is_named(tmp_path):
    code, report = run(tmp_path, bug=1)
    assert (code, report["verdict"]) == (1, "nonconformant")
    assert [cause["rule"] for cause in report["causes"]] == ["loop.addressing"]


def test_a_design_that_was_not_built_is_said_to_be(tmp_path):
    done = ascert("certify", "--out", tmp_path, cwd=FOLDER, RTL_BUILD=str(tmp_path / "none"))
    assert done.returncode == 2
    assert "Build the design first" in done.stderr
