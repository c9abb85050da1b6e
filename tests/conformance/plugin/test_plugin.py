from xml.etree import ElementTree

import pytest
from fake_devices import target

pytestmark = pytest.mark.short_smoke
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


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["0", "2"])
def test_cases_are_tests_that_k_selects(pytester, workers):
    options = ["--ascert-tier=smoke", "-k", "example/figure or ctrl/init or mine", "-n", workers]
    result = run(pytester, "--ascert-target=fault:first-iteration-only", *options)
    result.assert_outcomes(passed=2, failed=1)
    result.stdout.fnmatch_lines(["loop.addressing: *", "FAILED ascert::loop/example/figure*"])


@pytest.mark.slow
def test_the_fixture_judges_a_users_own_program(pytester):
    result = run(pytester, "--ascert-target=fault:set-never-clears", "--ascert-tier=none")
    result.assert_outcomes(passed=1, failed=1)


def junit_errors(pytester):
    suite = ElementTree.parse(pytester.path / "j.xml").find("testsuite")
    assert suite.get("failures") == "0"
    errors = [test.get("name") for test in suite.iterfind("testcase[error]")]
    assert int(suite.get("errors")) == len(errors)
    return errors


SOME_CASES = ["--ascert-tier=smoke", "-k", "ctrl/init or ctrl/get", "--junitxml=j.xml"]
DEVICES = """
import os
from ascert.devices.simple import Simple

class NoChecks(Simple):
    def hello(self):
        return super().hello() | {"checks": False}

class IsRebuilt(Simple):
    # It is started again after each refusal, and each start is another build.
    def hello(self):
        return super().hello() | {"aborts": True, "build": str(os.getpid())}

class SkipsSome(Simple):
    def run(self, steps):
        if any(step["op"] == "InitSocState" for step in steps):
            return {"msg": "skip", "reason": "no licence"}
        return super().run(steps)

class WrongAtPowerOn(Simple):
    def run(self, steps):
        return [{"value": 7} if "value" in reply else reply for reply in super().run(steps)]
"""


@pytest.mark.slow
@pytest.mark.parametrize("workers", ["0", "2"])
@pytest.mark.parametrize(
    ("device", "code", "errors"),
    [
        ("simple", 0, []),
        (target("Skips"), 3, ["verdict"]),
        ("python:d.py:SkipsSome", 3, ["verdict"]),
    ],
    ids=["all-run", "none-run", "some-run"],
)
def test_only_a_complete_run_is_green(pytester, workers, device, code, errors):
    pytester.makepyfile(d=DEVICES)
    result = run(pytester, f"--ascert-target={device}", *SOME_CASES, "-n", workers)
    assert (result.ret, junit_errors(pytester)) == (code, errors)
    assert ("ascert: incomplete" in result.stdout.str()) == bool(errors)


@pytest.mark.slow
def test_nothing_is_judged_once_the_hello_has_changed(pytester):
    pytester.makepyfile(d=DEVICES)
    result = run(pytester, "--ascert-target=python:d.py:IsRebuilt", *SOME_CASES)
    assert (result.ret, junit_errors(pytester)) == (3, ["verdict"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("conftest", "code"),
    [
        ("def pytest_itemcollected(item): item.add_marker('skip')", 3),
        ("def pytest_runtest_logfinish(): raise KeyboardInterrupt", 2),
        ("import pytest\ndef pytest_runtest_logfinish(): pytest.exit('enough', 0)", 3),
    ],
    ids=["marked", "interrupted", "ended"],
)
def test_cases_left_out_in_other_ways_are_not_green(pytester, conftest, code):
    pytester.makeconftest(conftest)
    result = run(pytester, "--ascert-target=simple", *SOME_CASES)
    assert (result.ret, junit_errors(pytester)) == (code, ["verdict"])


@pytest.mark.slow
@pytest.mark.parametrize("options", [["-k", "cheap"], ["--collect-only"]], ids=["k", "collect"])
def test_cases_that_the_user_did_not_ask_to_run_do_not_count(pytester, options):
    device = f"--ascert-target={target('Skips')}"
    assert run(pytester, device, "--ascert-tier=smoke", *options).ret == 0


@pytest.mark.slow
def test_a_users_program_that_was_not_run_does_not_pass(pytester):
    result = run(pytester, f"--ascert-target={target('Skips')}", "--ascert-tier=none")
    result.assert_outcomes(passed=1, failed=1)


@pytest.mark.slow
def test_a_probe_from_outside_the_profile_can_fail_but_need_not_run(pytester):
    pytester.makepyfile(d=DEVICES)
    options = ["--ascert-tier=smoke", "--ascert-profile=cast", "-k", "probe/ctrl"]
    assert run(pytester, "--ascert-target=python:d.py:WrongAtPowerOn", *options).ret == 1
    assert run(pytester, f"--ascert-target={target('Skips')}", *options).ret == 0


@pytest.mark.mostly_slow
@pytest.mark.parametrize(("edition", "code"), [("original", 0), ("2026-11", 1)])
def test_an_edition_is_required_of_the_device(pytester, edition, code):
    pytester.makepyfile("""
    def test_size(ascert):
        ascert.check([{"op": "SetLoopModePara", "type": "OUT_TO_UB", "loop2Size": 2**21}])
    """)
    options = ["--ascert-target=simple", "--ascert-tier=none", f"--ascert-edition={edition}"]
    assert pytester.runpytest_subprocess(*options).ret == code


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--ascert-target="], "`--ascert-target` is empty"),
        (["--ascert-spec="], "`--ascert-spec` is empty"),
        (["--ascert-edition="], "`--ascert-edition` is empty"),
        (["--ascert-edition=2062"], "2026-11"),
        (["--ascert-edition=original", "--ascert-reading=loop2-size=22-bits"], "21-bits"),
        (["--ascert-reading="], "POINT=READING"),
        (["--ascert-reading=second-set"], "POINT=READING"),
        (["--ascert-reading=second-set=never"], "refused"),
        (["--ascert-timeout=0"], "positive number"),
        (["--ascert-timeout=nan"], "positive number"),
    ],
)
def test_a_bad_option_is_a_usage_error(pytester, options, cause):
    result = run(pytester, "--ascert-target=simple", "--ascert-lang=en", *options)
    assert (result.ret, cause in result.stderr.str()) == (pytest.ExitCode.USAGE_ERROR, True)


def test_a_reading_that_the_device_cannot_show_is_a_usage_error(pytester):
    pytester.makepyfile(d=DEVICES)
    result = run(
        pytester, "--ascert-target=python:d.py:NoChecks", "--ascert-reading=second-set=refused"
    )
    assert (result.ret, "second-set" in result.stderr.str()) == (pytest.ExitCode.USAGE_ERROR, True)
