import pytest
from toolchains import EXAMPLES, ascert, certify, make, needs_gcc, statuses

pytestmark = [needs_gcc, pytest.mark.unmeasured]
FOLDER = EXAMPLES / "c-model"


def build(folder, **variables):
    # Unoptimised, it compiles in a third of the time.
    make(FOLDER, BUILD=folder, CXXFLAGS="-Wall -Wextra -Wno-unused-parameter", **variables)
    return f"lib:{folder}/model.so"


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    return build(tmp_path_factory.mktemp("c model"))


@pytest.mark.slow
def test_it_conforms_in_its_own_scope(clean, tmp_path):
    code, report = certify("--target", clean, cwd=FOLDER, out=tmp_path)
    assert (code, report["verdict"], statuses(report)) == (0, "conformant", {"pass"})
    assert {case["level"] for case in report["cases"]} == {"functional", "diagnostic"}


@pytest.mark.slow
def test_what_it_lacks_is_not_run(clean, tmp_path):
    code, report = certify(
        "--target", clean, "--profile", "ctrl", "--tier", "smoke", cwd=tmp_path, out=tmp_path / "o"
    )
    assert (code, statuses(report)) == (3, {"pass", "not-run"})
    assert any(c["id"].startswith("cast/") and c["status"] == "pass" for c in report["cases"])


def test_its_conversion_is_right_for_every_input(clean, tmp_path):
    only = "cast/int16-to-uint8"
    done = ascert("sweep", "--target", clean, "--only", only, "--out", "out", cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.slow
@pytest.mark.short_smoke
def test_the_planted_bug_is_named(tmp_path):
    target = build(tmp_path, BUG=1)
    code, report = certify("--target", target, "--tier", "smoke", cwd=FOLDER, out=tmp_path / "out")
    assert (code, report["verdict"]) == (1, "nonconformant")
    assert [cause["rule"] for cause in report["causes"]] == ["loop.addressing"]
    assert "outer/gm-stride" in report["causes"][0]["example"]
