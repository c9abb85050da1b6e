"""No pass that was not earned, and none that looks like more than it is."""

import json
import re
from pathlib import Path

import lxml.html
import pytest
from fake_devices import Aborts, Declaring
from farm import TARGET, arrange
from offline_kit import FAULT, Sim, live, sim_target

from ascert.conformance import certify, judge, load_report
from ascert.devices.simple import Simple
from ascert.reports.rule_states import RuleStates
from ascert.spec.language import UserError
from ascert.spec.loader import load_spec

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
SMOKE = ("certify", "--tier", "smoke")
SPEC = load_spec()


@pytest.mark.slow
@pytest.mark.parametrize(("answered", "code"), [(80, 3), (250, 0)])
def test_a_search_must_judge_half_of_its_programs(cli, answered, code):
    arrange(skip_after=answered)
    got, text = cli("fuzz", "--programs", 200, "--seed", 1, *TARGET, "--out", "o")
    (skips,) = load_report("o").skips
    assert got == code and re.search(rf"{skips.count} +The device skipped it: licence lost", text)
    for name in ("report.json", "report.html", "report.md", "junit.xml"):
        assert "licence lost" in Path("o", name).read_text()


@pytest.mark.slow
def test_one_shard_that_judged_little_leaves_the_campaign_incomplete(cli):
    for shard, plan in (("1", {}), ("2", {"skip_after": 50})):
        arrange(**plan)
        cli("fuzz", "--programs", 200, *TARGET, "--shard", f"{shard}/2", "--out", shard)
    assert cli("merge", "1", "2", "--out", "o")[0] == 3
    assert load_report("o").skips == load_report("2").skips != []


@pytest.mark.mostly_slow
@pytest.mark.parametrize("reading", ["second-set=refused", "gm-start=refused"])
@pytest.mark.parametrize("command", [SMOKE, ("fuzz",), ("export", "bundle", "--tier", "smoke")])
def test_a_device_that_checks_nothing_cannot_be_required_to_refuse(cli, command, reading):
    code, text = cli(*command, "--target", sim_target(checks=False), "--reading", reading)
    assert code == 2 and "`checks` is false" in text


def test_a_required_reading_that_was_never_probed_is_named(cli):
    options = ("--level", "functional", "--edition", "2026-11", "--out", "o")
    code, text = cli(*SMOKE, "--reading", "partial-field=accepted", *options)
    assert code == 0 and "no probe of this run confirmed: open.partial-field=accepted" in text
    assert load_report("o").edition is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "accident",
    [
        (),
        ("--resume",),
        ("--waivers", "gone.yaml"),
        ("--spec", "gone"),
        ("--target", "lib:gone.so"),
    ],
    ids=str,
)
def test_a_shard_that_cannot_start_leaves_no_pass_behind(cli, accident):
    arrange()
    shards = [(*SMOKE, "--only", "mmad", *TARGET, "--shard", f"{n}/2", "--out", n) for n in "12"]
    assert [cli(*shard)[0] for shard in shards] == [0, 0]
    assert cli("merge", "1", "2", "--out", "o")[0] == 0
    last_night = Path("2/report.json").read_bytes()
    arrange(down=True)
    assert cli(*shards[1], *accident)[0] == 2
    assert not Path("2/junit.xml").exists()
    assert Path("2/earlier/1/report.json").read_bytes() == last_night
    assert cli("merge", "1", "2", "--out", "o")[0] in (2, 3)
    assert not Path("o/report.json").exists() or load_report("o").verdict == "incomplete"


def test_results_that_cannot_be_verified_leave_no_pass_behind(cli):
    cli(*SMOKE, "--only", "mmad", "--out", "o")
    assert cli("verify", "bundle", "results.jsonl", "--out", "o")[0] == 2
    assert "could not start" in cli("report", "o")[1]


@pytest.mark.parametrize(
    ("product", "only"), [("atlas-a3", ()), ("atlas-training", ()), ("ascend950", ("ctrl/bits",))]
)
def test_a_death_is_a_refusal_only_if_the_device_answers_something(product, only):
    class Dead(Aborts):
        def run(self, steps):
            raise ImportError("libsim.so")

    for device, statuses in ((Aborts, {"pass"}), (Dead, {"crash"})):
        report = certify(device(product=product), tier="smoke", only=only)
        assert {case.status for case in report.cases} - {"not-run"} == statuses


def test_a_dead_device_passes_no_export_either(cli):
    Path("hello.json").write_text(json.dumps(Aborts(product="atlas-a3").hello()))
    assert cli("export", "bundle", "--hello", "hello.json")[0] == 0
    ids = [json.loads(line)["id"] for line in Path("bundle/cases.jsonl").read_text().split()[1:]]
    for unanswered, code in (("nothing", 1), ("#alive", 3)):
        deaths = [json.dumps({"msg": "died", "id": key}) for key in ids if unanswered not in key]
        Path("results").write_text("\n".join([Path("hello.json").read_text(), *deaths]))
        assert cli("verify", "bundle", "results")[0] == code


@pytest.mark.mostly_slow
@pytest.mark.parametrize("death", ["raise ValueError", "os._exit(134)"])
@pytest.mark.parametrize("command", [SMOKE, ("fuzz", "--programs", 50)])
def test_a_device_that_comes_back_changed_is_incomplete(cli, death, command):
    Path("d.py").write_text(
        "import os\nfrom ascert.devices.simple import Simple\n"
        "class D(Simple):\n"
        "    def hello(s):\n"
        "        return Simple.hello(s) | {'aborts': True, 'build': str(os.path.exists('new'))}\n"
        "    def run(s, steps):\n"
        "        replies = Simple.run(s, steps)\n"
        "        if any('error' in reply for reply in replies):\n"
        "            open('new', 'w').close()\n"
        f"            {death}\n"
        "        return replies\n"
    )
    code, text = cli(*command, "--target", "python:d.py:D", "--out", "o")
    assert code == 3 and "changed in `build`" in text


def test_a_device_that_does_not_start_again_is_not_accused(cli):
    Path("sim").write_text(f"[ -e used ] && exit 1; touch used; exec {sim_target(aborts=True)[5:]}")
    code, text = cli(*SMOKE, "--target", "exec:sh sim", "--out", "o")
    assert code == 3 and "did not start again" in text
    assert cli("audit", "o")[0] == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        (*SMOKE, "--only", "ctrl", "--only", "cast/int8-to-int16"),
        (*SMOKE, "--only", "ctrl", "--only", "loop", "--profile", "ctrl"),
        (*SMOKE, "--only", "mmad", "--only", "ctrl/bits", "--level", "functional"),
        (*SMOKE, "--only", "mmad", "--only", ""),
        (
            "export",
            "bundle",
            "--tier",
            "smoke",
            "--only",
            "ctrl",
            "--only",
            "loop",
            "--profile",
            "ctrl",
        ),
        ("sweep", "--only", "cast/int8-to-half", "--only", "loop"),
        ("selftest", "--list", "--only", FAULT, "--only", "nothing"),
    ],
    ids=str,
)
def test_each_pattern_must_select_something(cli, command):
    assert cli(*command)[0] == 2


def test_the_bundled_simulator_is_called_that(cli):
    code, text = cli(*SMOKE, "--only", "mmad", "--out", "o")
    assert code == 0 and "No --target was given" in text
    assert "bundled simulator" in Path("o/report.md").read_text()
    assert "bundled" not in cli(*SMOKE, "--only", "mmad", "--target", sim_target())[1]


def test_a_verdict_is_never_shown_without_its_qualifiers(cli):
    Path("chip").mkdir()
    Path("chip/a.yaml").write_text("format: 1\nrules: [{id: call.answered, en: Answer.}]")
    Path("w.yaml").write_text("- {case: loop, reason: known}")
    options = ("--only", "loop", "--waivers", "w.yaml", "--spec", "chip", "--out", "o")
    code, text = cli(*SMOKE, "--target", f"fault:{FAULT}", *options)
    assert code == 0 and load_report("o").qualifiers == ["narrowed", "waived", "amended"]
    shown = [
        text,
        cli("audit", "o", "--spec", "chip")[1],
        cli("diff", "o", "o")[1],
        cli("report", "o", "--include", "o")[1],
        Path("o/report.md").read_text(),
        Path("o/junit.xml").read_text(),
        Path("o/report.html").read_text().partition("</style>")[2],
    ]
    for text in shown:
        lines = [
            line for line in text.splitlines() if re.search(r"(?i)\bconformant(?! devices)", line)
        ]
        assert lines
        for line in lines:
            assert all(word in line for word in ("narrowed", "waive", "amended")), line
    assert 'class="banner qualified"' in shown[-1]


def test_cases_that_fail_fast_left_out_keep_their_rules_and_grades():
    whole, cut = live(Sim()), live(Sim(FAULT), fail_fast=True)
    expected = {case.id: (case.level, case.rules, case.grade) for case in whole.cases}
    left_out = [case for case in cut.cases if case.status == "not-run"]
    assert left_out and all((c.level, c.rules, c.grade) == expected[c.id] for c in left_out)
    states = RuleStates(cut)
    states = {states.of_rule(rule) for case in left_out for rule in case.rules}
    assert not states & {"pass", "untested"}


@pytest.mark.slow
@pytest.mark.parametrize("edition", SPEC.editions)
def test_a_device_may_follow_any_edition_unless_one_is_required(cli, edition):
    target = sim_target(readings=SPEC.editions[edition].readings)
    code, text = cli(*SMOKE, "--target", target, "--out", "o")
    assert code == 0 and load_report("o").edition == edition
    assert re.search(f"Edition +{edition}", text)
    for required in SPEC.editions:
        code, text = cli(*SMOKE, "--target", target, "--edition", required)
        assert code == int(required != edition)
        if code:
            replay = re.search(r"ascert replay (\S+)", text)[1]
            assert f"--edition={required}" in text
            assert cli("replay", replay, "--target", target, "--edition", required)[0] == 1
            assert cli("replay", replay, "--target", target)[0] != 1


def test_a_device_that_mixes_editions_passes_and_is_said_to(cli):
    target = sim_target(readings={"open.loop2-size": "22-bits"})
    code, text = cli(*SMOKE, "--target", target, "--out", "o")
    assert code == 0 and load_report("o").edition == "mixed"
    assert "open.loop2-size=22-bits" in text and "open.pad-count=to-4095" in text


@pytest.mark.slow
def test_an_edition_can_be_required_wherever_a_reading_can(cli):
    wide = {"op": "SetLoopModePara", "type": "OUT_TO_UB", "loop1Size": 1, "loop2Size": 2**21}
    Path("p.json").write_text(json.dumps([wide]))
    assert [cli("run", "p.json", "--edition", name)[0] for name in SPEC.editions] == [1, 0]
    assert [judge([wide], [{}], edition=name) is None for name in SPEC.editions] == [False, True]
    served = "exec:ascert serve --edition 2026-11"
    assert cli(*SMOKE, "--target", served, "--edition", "2026-11")[0] == 0
    assert cli("fuzz", "--programs", 5, "--edition", "2026-11")[0] == 1
    assert cli("sweep", "--only", "cast/int8-to-half", "--edition", "original")[0] == 0
    assert cli(*SMOKE, "--edition", "2031")[0] == 2
    assert cli(*SMOKE, "--edition", "original", "--reading", "loop2-size=22-bits")[0] == 2
    with pytest.raises(UserError, match="2031"):
        certify(Declaring(), tier="smoke", edition="2031")


@pytest.mark.slow
def test_a_less_favoured_reading_stands_beside_the_verdict(cli):
    target = sim_target(readings={"open.mul-overflow": "never"})
    code, text = cli(*SMOKE, "--target", target, "--out", "o")
    first_screen = lxml.html.parse("o/report.html").find(".//header").text_content()
    assert code == 0
    for shown in (text, first_screen):
        assert "may be a bug: open.mul-overflow=never" in shown
    assert "may be a bug" not in cli(*SMOKE)[1]
    assert certify(Simple(), tier="smoke").edition == "original"


def test_a_copied_shard_that_lost_its_receipt_leaves_no_pass_behind(cli):
    arrange()
    shard = (*SMOKE, "--only", "mmad", *TARGET, "--shard", "1/1", "--out", "1")
    assert cli(*shard)[0] == 0
    Path("1/.ascert-files.json").unlink()
    arrange(down=True)
    assert "licence server down" in cli(*shard)[1]
    assert cli("merge", "1")[0] == 2


def test_an_edition_that_the_scope_cannot_show_is_named_as_unconfirmed(cli):
    code, text = cli(*SMOKE, "--profile", "silicon", "--edition", "2026-11")
    assert code == 0 and "confirmed: open.loop2-size=22-bits" in text and "a2-a3" not in text


@pytest.mark.slow
def test_fail_fast_passes_over_a_waived_failure(cli):
    command = (*SMOKE, "--only", "loop", "--target", f"fault:{FAULT}", "--fail-fast")
    for expires, code in (("2999-01-01", 0), ("2020-01-01", 1)):
        Path("w.yaml").write_text(f"- {{case: loop, reason: known, expires: {expires}}}")
        assert cli(*command, "--waivers", "w.yaml")[0] == code


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        ("certify", "--only", "arith/mul/half/overflow"),
        ("fuzz", "--seed", 1, "--programs", 200),
        ("sweep", "--only", "cast/half-to-hifloat8/round/saturate"),
    ],
    ids=lambda command: command[0],
)
def test_a_less_favoured_reading_is_named_even_if_its_probe_cannot_run(cli, command):
    readings = {"open.mul-overflow": "never", "open.hifloat8-saturation": "infinity"}
    target = sim_target(readings=readings, dtypes=["half", "hifloat8_t"])
    code, text = cli(*command, "--target", target)
    assert code == 0 and re.search("may be a bug: open.(mul-overflow|hifloat8-saturation)", text)


@pytest.mark.slow
def test_pytest_names_a_less_favoured_reading(pytester):
    target = sim_target(readings={"open.mul-overflow": "never"})
    result = pytester.runpytest_subprocess("--ascert-target", target, "--ascert-tier=smoke")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*may be a bug: open.mul-overflow=never*"])
