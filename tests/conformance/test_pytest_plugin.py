import pytest
from fake_devices import target

OWN_TEST = """
import sys

def test_mine(ascert):
    ascert.check([{"op": "SetCtrlSpr", "startBit": 60, "endBit": 60, "value": 0},
                  {"op": "GetCtrlSpr", "startBit": 60, "endBit": 60}])

def test_the_plugin_is_cheap(request):
    assert request.config.getoption("ascert_target") or "numpy" not in sys.modules
"""


def run(pytester, *options):
    pytester.makepyfile(OWN_TEST)
    return pytester.runpytest_subprocess("-p", "no:hypothesispytest", *options)


def test_it_is_inert_when_not_asked_for(pytester):
    run(pytester).assert_outcomes(passed=1, skipped=1)


@pytest.mark.parametrize("workers", ["0", "2"])
def test_cases_are_tests_that_k_selects(pytester, workers):
    options = ["--ascert-tier=smoke", "-k", "example/figure or ctrl/init or mine", "-n", workers]
    result = run(pytester, "--ascert-target=fault:first-iteration-only", *options)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["loop.addressing: *", "FAILED ascert::loop/example/figure*"])


def test_the_fixture_judges_a_users_own_program(pytester):
    result = run(pytester, "--ascert-target=fault:set-never-clears", "--ascert-tier=none")
    result.assert_outcomes(passed=1, failed=1)


def test_cases_that_were_not_run_do_not_exit_0(pytester):
    assert (
        run(
            pytester, f"--ascert-target={target('Skips')}", "--ascert-tier=smoke", "-k", "probe"
        ).ret
        == 3
    )
