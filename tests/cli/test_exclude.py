from pathlib import Path

import pytest
from offline_kit import FAULT, SMOKE, answer, edit_json
from partial_devices import DMA, DmaOnly, NoAtomics, target

from ascert.conformance import Waiver, certify, load_report

pytestmark = pytest.mark.unmeasured

NO_ATOMICS = ("--target", target("NoAtomics"), "--exclude", "uses:atomics")
ATOMIC_AREAS = (*SMOKE, "--only", "ctrl", "--only", "state", "--only", "probe")


def listed(cli, *arguments):
    code, text = cli(*arguments, "--list")
    assert code == 0, text
    return [line.split("\t")[0] for line in text.splitlines() if " " not in line]


@pytest.mark.slow
def test_a_block_without_atomics_conforms_in_a_stated_scope(cli):
    assert cli("certify", *ATOMIC_AREAS, "--target", target("NoAtomics"), "--fail-fast")[0] == 1
    code, text = cli("certify", *SMOKE, *NO_ATOMICS, "--out", "o")
    assert code == 0 and "excluding uses:atomics" in text and "not a full certificate" in text
    for form in ("html", "md", "junit"):
        assert "uses:atomics" in cli("report", "o", "--format", form)[1]
    assert "不含 uses:atomics" in cli("report", "o", "--lang", "zh")[1]
    assert cli("audit", "o")[0] == 0
    edit_json(Path("o/report.json"), lambda report: report["scope"].update(exclude=[]))
    assert cli("audit", "o")[0] == 1


@pytest.mark.slow
def test_an_exclusion_alone_is_no_full_certificate():
    report = certify(DmaOnly(), exclude=["uses:undeclared", "loop", "uses:DataCopyPad"])
    assert report.verdict == "incomplete"  # its refusals are in scope until --level says otherwise
    assert report.qualifiers == ["narrowed"] and report.scope.narrowed


@pytest.mark.slow
def test_a_dma_block_is_judged_on_all_that_it_declares():
    scope = {"tier": "smoke", "level": "functional"}
    whole = certify(DmaOnly(), **scope)
    report = certify(DmaOnly(), exclude="uses:undeclared", **scope)
    assert (whole.verdict, report.verdict) == ("incomplete", "conformant")
    assert [c.id for c in report.cases] == [c.id for c in whole.cases if c.status == "pass"]
    assert set(report.scope.declared.ops) == DMA
    assert certify(DmaOnly(fault=FAULT), exclude="uses:undeclared", **scope).causes


def test_a_skip_is_not_undeclared():
    device = DmaOnly()
    device.run = lambda steps: {"msg": "skip"}
    scope = {"tier": "smoke", "level": "functional", "exclude": "uses:undeclared"}
    assert certify(device, **scope).verdict == "incomplete"


@pytest.mark.parametrize("name", ["SetPadValue", "Compact", "OUT_TO_UB", "half"])
def test_what_is_excluded_is_never_sent(name):
    sent = []
    for exclude in ((), f"uses:{name}"):
        device = NoAtomics()
        certify(device, tier="smoke", only="copy", exclude=exclude)
        sent.append(any(name in step.values() for steps in device.sent for step in steps))
    assert sent == [True, False]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("certify", *SMOKE, "--exclude", "atomics"), "Did you mean `atomic`"),
        (("certify", "--exclude", "uses:atomic"), "Did you mean `uses:atomics`"),
        (("certify", *SMOKE, "--exclude", "*"), "No case is selected"),
        (("certify", *SMOKE, "--only", "ctrl", "--only", "mmad", "--exclude", "mmad"), "mmad"),
        (("sweep", "--only", "cast/int8-to-half", "--exclude", "cast"), "No sweep"),
        (("sweep", "--exclude", "uses:nothing"), "uses:nothing"),
        (("export", "b", "--exclude", "uses:"), "--exclude"),
    ],
)
def test_a_pattern_that_cannot_be_meant_is_an_error(cli, arguments, said):
    code, text = cli(*arguments)
    assert code == 2 and said in text


def test_a_glob_takes_out_its_cases_and_no_others(cli):
    scope = ("certify", *SMOKE, "--only", "ctrl")
    kept = [key for key in listed(cli, *scope) if not key.startswith("ctrl/set/")]
    Path("ascert.toml").write_text('exclude = ["ctrl/set", "probe/atomic"]')
    assert listed(cli, *scope) == kept
    sweeps = ("sweep", "--only", "cast/half-to-int8/rint", "--exclude", "*/wrap")
    assert [key.split("/")[-1] for key in listed(cli, *sweeps)] == ["power-on", "saturate"]


def test_listing_starts_only_a_device_that_is_typed(cli):
    scope = ("certify", *SMOKE, "--only", "arith")
    core = listed(cli, *scope)
    Path("ascert.toml").write_text('target = "lib:not-built.so"')
    assert listed(cli, *scope) == core and "Type --target" in cli(*scope, "--list")[1]
    required = listed(cli, *scope, "--require", "vector")
    assert set(core) < set(required) <= set(listed(cli, *scope, "--target", "simple"))
    assert cli(*scope, "--list", "--exclude", "uses:undeclared")[0] == 2


@pytest.mark.slow
def test_resume_merge_and_diff_know_the_exclusion(cli):
    run = ("certify", *ATOMIC_AREAS, *NO_ATOMICS)
    for number in "12":
        assert cli(*run, "--shard", f"{number}/2", "--out", number)[0] == 0
    assert cli("merge", "1", "2", "--out", "merged")[0] == 0
    assert load_report("merged").scope.exclude == ("uses:atomics",)
    more = ("--exclude", "ctrl/set", "--shard", "2/2", "--out", "2")
    assert "--exclude has changed" in cli(*run, *more, "--resume")[1]
    assert cli(*run, *more)[0] == 0
    assert "scope.exclude" in cli("merge", "1", "2", "--out", "m")[1]
    assert cli("certify", *ATOMIC_AREAS, "--target", target("Partial"), "--out", "whole")[0] == 0
    assert cli("diff", "whole", "merged")[0] == 0


def test_a_device_that_comes_to_declare_less_has_lost_cases(cli):
    run = ("certify", *SMOKE, "--only", "copy", "--level", "functional")
    for name in ("Partial", "DmaOnly"):
        options = ("--target", target(name), "--exclude", "uses:undeclared", "--out", name)
        assert cli(*run, *options)[0] == 0
    assert "hello rules out" in cli("report", "DmaOnly")[1]
    assert cli("audit", "DmaOnly")[0] == 0
    assert cli("diff", "Partial", "DmaOnly")[0] == 1


def test_an_export_keeps_its_exclusion(cli):
    assert cli("export", "b", *ATOMIC_AREAS, *NO_ATOMICS)[0] == 0
    Path("results.jsonl").write_text("\n".join(answer(NoAtomics(), Path("b"))) + "\n")
    code, text = cli("verify", "b", "results.jsonl", "--out", "o")
    assert code == 0 and "excluding uses:atomics" in text


def test_a_waiver_of_excluded_cases_is_not_stale():
    scope = {"tier": "smoke", "only": "ctrl", "exclude": "ctrl/set"}
    report = certify(NoAtomics(), waivers=[Waiver("known", "ctrl/set")], **scope)
    assert [result.state for result in report.waivers] == ["out-of-scope"]


def test_pytest_takes_the_same_patterns(pytester):
    options = [f"--ascert-target={target('NoAtomics')}", "--ascert-tier=smoke", "--ascert-lang=en"]
    result = pytester.runpytest(*options, "--ascert-only=ctrl", "--ascert-exclude=uses:atomics")
    assert result.ret == 0 and result.parseoutcomes()["passed"] > 10
    result.stdout.fnmatch_lines(["*excluding uses:atomics*not a full certificate*"])
