import hashlib
import json
import shutil
import subprocess
import sys

import pytest
from offline_kit import FAULT, SMOKE, Sim, answer, ascert, edit_json, findings, live, sim_command

from ascert.conformance import load_report
from ascert.conformance.programs.case import Case
from ascert.spec import steps as st

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
CTRL = (*SMOKE, "--only", "ctrl")


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    assert ascert("export", folder, *CTRL)[0] == 0
    return folder, answer(Sim(), folder)


@pytest.fixture
def bundle(exported, tmp_path):
    return shutil.copytree(exported[0], tmp_path / "bundle")


@pytest.fixture
def lines(exported):
    return list(exported[1])


def verify(bundle, lines, *options, end="\n"):
    results = bundle.parent / "results.jsonl"
    results.write_bytes(end.join([*lines, ""]).encode())
    return ascert("verify", bundle, results, "--out", bundle.parent / "out", *options)


def export_for(device, tmp_path, *scope):
    (tmp_path / "hello.json").write_text(json.dumps(device.hello(), indent=2))
    assert ascert("export", tmp_path / "b", "--hello", tmp_path / "hello.json", *scope)[0] == 0
    return tmp_path / "b"


@pytest.mark.mostly_slow
@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({}, 0),
        ({"fault": FAULT}, 1),
        ({"crash_on": "Mmad"}, 1),
        ({"checks": False, "powerOn": False, "gmBytes": 1 << 30}, 3),
        ({"aborts": True}, 0),
        ({"aborts": True, "readings": {"open.second-set": "refused"}}, 0),
        ({"aborts": True, "fault": "loop-size-limit-one-short"}, 1),
    ],
    ids=str,
)
def test_offline_finds_what_a_live_run_finds(options, code, tmp_path):
    bundle = export_for(Sim(**options), tmp_path, *SMOKE)
    assert verify(bundle, answer(Sim(**options), bundle))[0] == code
    assert findings(load_report(tmp_path / "out")) == findings(live(Sim(**options), tmp_path / "l"))
    assert ascert("audit", tmp_path / "out")[0] == 0
    kept = (tmp_path / "l/replies.jsonl").read_text().splitlines()
    assert verify(bundle, kept)[0] == code


def test_the_hello_in_the_results_decides_what_is_judged(bundle, tmp_path):
    device = Sim(checks=False)
    assert verify(bundle, answer(device, bundle))[0] == 3
    assert findings(load_report(tmp_path / "out")) == findings(live(device, only=("ctrl",)))


def test_an_extension_that_the_export_lacks_is_ignored_and_named(tmp_path):
    scope = (*SMOKE, "--only", "arith")
    assert ascert("export", tmp_path / "b", *scope)[0] == 0
    assert ascert("certify", "--target", "simple", *scope, "--out", tmp_path / "l")[0] == 0
    kept = (tmp_path / "l/replies.jsonl").read_text().splitlines()
    code, text = verify(tmp_path / "b", kept)
    assert code == 0 and "offered but not tested: vector" in " ".join(text.split())
    assert len(load_report(tmp_path / "out").cases) < len(load_report(tmp_path / "l").cases)
    assert ascert("audit", tmp_path / "out")[0] == 0
    assert verify(tmp_path / "b", [*kept, kept[-1].replace("@", "x@", 1)])[0] == 2


def test_a_device_is_sent_only_what_it_can_run(tmp_path):
    device = Sim(checks=False, ops=["SetCtrlSpr", "GetCtrlSpr"])
    bundle = export_for(device, tmp_path, *CTRL)
    requests = [json.loads(line) for line in (bundle / "cases.jsonl").read_text().splitlines()[1:]]
    assert {step["op"] for r in requests for step in r["steps"]} == {"SetCtrlSpr", "GetCtrlSpr"}
    assert '"error"' not in "".join(answer(device, bundle))
    code, text = verify(bundle, answer(Sim(), bundle))
    assert code == 3 and "Export again with --hello" in text


def test_logs_blank_lines_restarts_bom_and_crlf_change_nothing(bundle, lines):
    noisy = ["\ufeff" + lines[0], "", "仿真器 ready", *lines[1:4], lines[0], " {log", *lines[4:]]
    cases = bundle / "cases.jsonl"
    cases.write_bytes(cases.read_bytes().replace(b"\n", b"\r\n"))
    assert verify(bundle, noisy, end="\r\n")[0] == 0


@pytest.mark.parametrize(
    ("damage", "code", "said"),
    [
        (lambda r: r[:-3], 3, "no reply: 3"),
        (lambda r: r[:1], 3, "no reply"),
        (lambda r: r[:9] + r[10:], 3, "no reply: 1"),
        (lambda r: [*r[:-1], r[-1][:-9]], 3, "cut short"),
        (lambda r: [*r[:-1], r[-1][:-2] + "Segmentation fault"], 3, "cut short"),
        (lambda r: [*r[:-1], r[-1][:-1] + ",}"], 2, "not a message"),
        (lambda r: [*r[:9], r[9][:25], *r[10:]], 3, "line 10 is cut short"),
        (lambda r: [*r[:3], r[2], *r[3:]], 2, "line 4: `probe/"),
        (lambda r: [r[0], r[2], r[1], *r[3:]], 2, "line 3: `probe/"),
        (lambda r: [*r[:4], r[4].replace("@", "@0"), *r[5:]], 2, "is not in this export"),
        (lambda r: [*r[:4], "{not json}", *r[4:]], 2, "line 5: not a message"),
        (lambda r: [*r[:4], r[0].replace("simple", "other"), *r[4:]], 2, "line 5: this hello"),
        (lambda r: [r[0].replace("ascend950", "atlas-a2"), *r[1:]], 2, "`atlas-a2`"),
        (lambda r: r[1:], 2, "line 1: the first message"),
        (lambda r: ['{"msg":"hello","protocol":1}'], 2, "this is a request"),
        (lambda r: [], 2, "no hello"),
        (lambda r: [*r[:-1], json.dumps(json.loads(r[-1]) | {"steps": []})], 1, "0 replies"),
        (lambda r: [*r[:-1], json.dumps(json.loads(r[-1]) | {"msg": "died"})], 1, "CRASH"),
        (lambda r: [*r[:-1], json.dumps(json.loads(r[-1]) | {"msg": "skip"})], 3, "skipped"),
    ],
)
def test_damaged_results_never_pass(bundle, lines, damage, code, said):
    found, text = verify(bundle, damage(lines))
    assert found == code and said in text


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda m: m["cases"].pop(), "dropped, added or edited"),
        (lambda m: m["cases"][-1]["steps"].pop(), "dropped, added or edited"),
        (lambda m: m["scope"].update(tier="standard"), "dropped, added or edited"),
        (lambda m: m["scope"].update(shard=[0, 0]), "0/0"),
        (lambda m: m.update(bundle_version=2), "format version 2"),
        (lambda m: m.pop("hello"), "damaged"),
    ],
)
def test_an_edited_manifest_is_refused(bundle, lines, change, said):
    edit_json(bundle / "manifest.json", change)
    code, text = verify(bundle, lines)
    assert code == 2 and said in text


def test_an_edited_program_is_refused(bundle, lines):
    cases = bundle / "cases.jsonl"
    cases.write_text(cases.read_text().replace('"value":1', '"value":0'))
    code, text = verify(bundle, lines)
    assert code == 2 and "changed since the export" in text


def test_an_edited_rule_shows_as_amended(bundle, lines, tmp_path):
    edit_json(bundle / "manifest.json", lambda m: m["spec"]["rules"][3].update(en="Anything."))
    assert verify(bundle, lines)[0] == 0
    report = load_report(tmp_path / "out")
    assert report.amended_rules == [report.spec.rules[3].id]
    assert ascert("audit", tmp_path / "out")[0] == 1


def test_an_export_of_another_suite_is_judged_by_its_own_cases(bundle, lines, tmp_path):
    def age(manifest):
        manifest.update(suite_version="0.9")
        manifest["cases"].pop()

    cases = len(json.loads((bundle / "manifest.json").read_text())["cases"])
    edit_json(bundle / "manifest.json", age)
    code, text = verify(bundle, lines)
    report = load_report(tmp_path / "out")
    assert code == 0 and "suite 0.9" in text
    assert report.suite_version == "0.9" and len(report.cases) < cases
    code, text = ascert("audit", tmp_path / "out")
    assert code == 0 and "on trust from its own journal" in text
    assert ascert("audit", tmp_path / "out", "--bundle", bundle)[0] == 0


def test_wire_ids_stay_as_they_are_so_that_old_results_still_match():
    wire = b'[{"op":"GetCtrlSpr","startBit":6,"endBit":8}]'
    steps = [st.GetCtrlSpr(startBit=6, endBit=8)]
    assert Case("a/b", "", steps).run_id(steps) == "a/b@" + hashlib.sha256(wire).hexdigest()[:10]


@pytest.mark.parametrize("name", ["cases.jsonl", "manifest.json", "drive.py"])
def test_export_overwrites_only_what_it_wrote(bundle, tmp_path, name):
    assert ascert("export", bundle, *SMOKE, "--only", "mmad")[0] == 0
    (tmp_path / "mine").mkdir()
    for folder in (bundle, tmp_path / "mine"):
        (folder / name).write_text('{"mine": true}')
        before = {path: path.read_bytes() for path in folder.iterdir()}
        code, text = ascert("export", folder, *CTRL)
        assert code == 2 and name in text
        assert before == {path: path.read_bytes() for path in folder.iterdir()}


def test_verify_takes_waivers(tmp_path):
    bundle = export_for(Sim(), tmp_path, *SMOKE, "--only", "loop")
    (tmp_path / "w.yaml").write_text("- {case: loop, reason: known}")
    lines = answer(Sim(FAULT), bundle)
    assert verify(bundle, lines)[0] == 1
    assert verify(bundle, lines, "--waivers", tmp_path / "w.yaml")[0] == 0


def test_hello_comes_from_a_target_its_output_or_yaml(tmp_path):
    (tmp_path / "out.txt").write_text("banner\n" + json.dumps(Sim().hello()) + "\nbye\n")
    ops = ", ".join(Sim().hello()["ops"])
    (tmp_path / "h.yaml").write_text(f"product: ascend950\nchecks: true\nops: [{ops}]\n")
    sources = [("--target", "simple"), *(("--hello", tmp_path / n) for n in ("out.txt", "h.yaml"))]
    written = set()
    for source in sources:
        assert ascert("export", tmp_path / "b", *CTRL, *source)[0] == 0
        written.add((tmp_path / "b/cases.jsonl").read_bytes())
    assert len(written) == 1
    assert ascert("export", tmp_path / "b", *sources[0], *sources[1])[0] == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("options", "only", "status"),
    [
        ({"aborts": True}, "probe/ctrl/oversize-value", "pass"),
        ({"crash_on": "SetLoopModePara"}, "probe/loop/second-set", "crash"),
        ({"hang_on": "SetLoopModePara"}, "probe/loop/second-set", "timeout"),
    ],
)
def test_the_driver_starts_the_simulator_again(options, only, status, tmp_path):
    later = "probe/cast/directed-overflow"
    bundle = export_for(Sim(**options), tmp_path, *SMOKE, "--only", only, "--only", later)
    drive = [sys.executable, "-I", "-S", bundle / "drive.py", "--timeout", "1"]
    done = subprocess.run([*drive, *sim_command(**options)], capture_output=True, check=True)
    assert b'"died"' in done.stdout
    verify(bundle, done.stdout.decode().splitlines())
    statuses = {case.id: case.status for case in load_report(tmp_path / "out").cases}
    assert statuses == {only: status, later: "pass"}
