import hashlib
import shutil
from datetime import UTC, datetime

import pytest
from offline_kit import FAULT, SMOKE, Sim, ascert, edit_json, interrupt_after, live

from ascert.conformance.results import Waiver

pytestmark = pytest.mark.short_smoke
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
WAIVER = Waiver("known", "loop", expires="2020-01-01")


class Garbled(Sim):
    def run(self, steps):
        return [] if steps[-1]["op"] == "Mmad" else {"msg": "skip", "reason": "\x1b[2J"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("device", "how", "verdict"),
    [
        (Sim(), {"profile": "silicon", "level": "functional"}, "conformant"),
        (Sim(), {"pinned": {"open.power-on-48": "one"}, "only": ("probe",)}, "nonconformant"),
        (Sim(), {"progress": interrupt_after(3)}, "incomplete"),
        (Sim(aborts=True), {"progress": interrupt_after(60)}, "incomplete"),
        (Sim(crash_on="GetCtrlSpr"), {}, "nonconformant"),
        (Sim(crash_on="SetCtrlSpr"), {"only": ("cast",)}, "nonconformant"),
        (Garbled(), {}, "nonconformant"),
        (Sim(FAULT), {"fail_fast": True}, "nonconformant"),
        (Sim(FAULT), {"shard": (2, 3)}, "nonconformant"),
        (Sim(FAULT), {"waivers": [WAIVER], "only": ("loop",), "started": LONG_AGO}, "conformant"),
        (Sim(FAULT), {"waivers": [WAIVER], "only": ("loop",)}, "nonconformant"),
    ],
)
def test_an_honest_run_agrees_whatever_its_verdict(device, how, verdict, tmp_path):
    assert live(device, tmp_path, **how).verdict == verdict
    code, text = ascert("audit", tmp_path)
    assert code == 0, text
    assert f"Verdict: {verdict}" in text and "cannot prove" in text


@pytest.fixture(scope="module")
def failing(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    scope = (*SMOKE, "--only", "loop", "--only", "probe/loop", "--lang", "zh")
    assert ascert("certify", "--target", f"fault:{FAULT}", *scope, "--out", folder)[0] == 1
    return folder


@pytest.fixture
def run(failing, tmp_path):
    return shutil.copytree(failing, tmp_path / "run")


def failed(report):
    return next(case for case in report["cases"] if case["status"] == "fail")


def test_the_untouched_run_agrees(run):
    assert ascert("audit", run)[0] == 0


@pytest.mark.parametrize(
    ("forge", "said"),
    [
        (lambda r: r.update(verdict="conformant"), "verdict: the report says conformant"),
        (lambda r: r["levels"].update(functional="conformant"), "levels.functional"),
        (lambda r: failed(r).update(status="pass"), "status: the report says pass"),
        (lambda r: failed(r).update(status="waived"), "status: the report says waived"),
        (lambda r: failed(r)["failure"].update(step=99), "failure: the report"),
        (lambda r: r["cases"].remove(failed(r)), "missing from the report"),
        (lambda r: r["cases"].append(r["cases"][0]), "more than once"),
        (lambda r: r["cases"].append(r["cases"][0] | {"id": "x"}), "x: in the report, but not"),
        (lambda r: r["scope"].update(only=[]), "missing from the report"),
        (lambda r: r["scope"].update(level="functional"), "no case in scope asks for"),
        (lambda r: r["scope"].update(only=["nothing"]), "No case is selected"),
        (lambda r: r["device"].update(name="better"), "device.name"),
        (lambda r: r["readings"][0].update(state="pinned"), "readings[open."),
        (lambda r: r["causes"].clear(), "causes"),
        (lambda r: r["digests"].update(cases="0"), "digests.cases"),
        (lambda r: r["digests"].pop("replies"), "digests.replies"),
        (lambda r: r["spec"]["rules"].pop(), "rules are not ours"),
        (lambda r: r.update(suite_version="9"), "suite_version: the report says 9"),
        (lambda r: r.update(started="yesterday"), "$.started"),
        pytest.param(
            lambda r: r["waivers"].append(
                {"waiver": {"reason": "x", "case": "y"}, "state": "used"}
            ),
            "waivers[0]",
            marks=pytest.mark.slow,  # only the full tier can show that no case is so named
        ),
        (
            lambda r: (r.update(ended_early={"key": "x"}), failed(r).update(status="not-run")),
            "status: the report says not-run",
        ),
    ],
)
def test_an_edited_report_is_found(run, forge, said):
    edit_json(run / "report.json", forge)
    code, text = ascert("audit", run)
    assert code == 1 and said in text


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda lines: lines[:-1], "the audit finds not-run"),
        (lambda lines: [*lines, lines[-1]], "already answered"),
        (lambda lines: [*lines, b'{"msg":"skip","id":"x"}\n'], "no case in scope asks for"),
    ],
)
def test_edited_replies_are_found_even_with_a_matching_digest(run, change, said):
    replies = b"".join(change((run / "replies.jsonl").read_bytes().splitlines(keepends=True)))
    (run / "replies.jsonl").write_bytes(replies)
    assert "digests.replies" in ascert("audit", run)[1]
    digest = hashlib.sha256(replies).hexdigest()
    edit_json(run / "report.json", lambda report: report["digests"].update(replies=digest))
    code, text = ascert("audit", run)
    assert code == 1 and said in text


@pytest.mark.parametrize("name", ["report.html", "report.md"])
def test_an_edited_document_is_found(run, name):
    (run / name).write_text((run / name).read_text().replace("不符合", "符合"))
    code, text = ascert("audit", run)
    assert code == 1 and name in text


@pytest.mark.slow
def test_amendments_must_be_the_auditors_too(tmp_path):
    (tmp_path / "rules").mkdir()
    (tmp_path / "rules/a.yaml").write_text("format: 1\nrules: [{id: call.answered, en: Answer.}]")
    amended = ("--spec", tmp_path / "rules")
    assert ascert("certify", *SMOKE, "--only", "mmad", *amended, "--out", tmp_path / "o")[0] == 0
    code, text = ascert("audit", tmp_path / "o")
    assert code == 1 and "call.answered" in text
    assert ascert("audit", tmp_path / "o", *amended)[0] == 0


def test_without_replies_there_is_no_audit(run):
    (run / "replies.jsonl").unlink()
    code, text = ascert("audit", run)
    assert code == 2 and "replies.jsonl" in text
