"""`ascert cover`: any mix of programs, traces, runs and exports."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest
from offline_kit import FAULT, ascert, edit_json, sim_target

from ascert.conformance import load_report
from ascert.conformance.coverage import stimulus
from ascert.conformance.coverage.bins import bins_of_spec
from ascert.conformance.coverage.meter import Meter
from ascert.model.prediction import predictions
from ascert.spec.loader import load_spec
from ascert.spec.program import parse_steps

pytestmark = [pytest.mark.usefixtures("cli"), pytest.mark.short_smoke]
LOOP = ("--tier", "smoke", "--only", "loop")
INBOUND = {"type": "OUT_TO_UB"}
FILL = {"op": "fill", "mem": "GM", "addr": 0, "size": 4096, "byte": 7}
READ = {"op": "read", "mem": "UB", "addr": 0, "size": 2048}
SET = {"op": "SetCtrlSpr", "startBit": 48, "endBit": 48, "value": 1}
GET = {"op": "GetCtrlSpr", "startBit": 48, "endBit": 48}
MULS = {"op": "Muls", "dtype": "half", "src": "003c", "scalar": 0x4000}


def looped_copy(size=2, length=32):
    loop = {"loop1Size": size, "loop2Size": 1, "loop1SrcStride": 64, "loop1DstStride": 128}
    return [
        {"op": "SetLoopModePara", **INBOUND, **loop},
        {"op": "DataCopyPad", **INBOUND, "dtype": "int8_t", "dst": 0, "src": 0, "blockLen": length},
        {"op": "ResetLoopModePara", **INBOUND},
    ]


COPY = [FILL, *looped_copy(), READ]


def program(name, steps, **more):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(json.dumps({"steps": steps} | more, indent=1))
    return name


def trace(name, lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def measured(*arguments):
    code, text = ascert("cover", *arguments, "--json")
    assert code == 0, text
    return json.loads(text.splitlines()[-1])


def hit(*arguments):
    return set(measured(*arguments)["hit"])


def by_the_meter(steps, before=()):
    spec, steps = load_spec(), parse_steps(steps)
    meter = Meter(spec, ())
    meter.measure(steps, next(predictions(steps, spec, {})).outcomes, parse_steps(before))
    return meter


def test_hit_and_holes_are_every_reachable_bin():
    found, bins = measured(program("p.json", COPY)), bins_of_spec(load_spec(), ())
    assert set(found["hit"]) == by_the_meter(COPY).hit != set()
    assert sorted(found["hit"] + found["holes"]) == sorted(bins.names)
    assert (found["cover_version"], found["total"]) == (1, len(bins.names))
    assert sum(rule["hit"] for rule in found["rules"].values()) == len(found["hit"])
    assert sum(rule["total"] for rule in found["rules"].values()) == found["total"]
    reasons = {name: key for key, group in found["left_out"].items() for name in group["bins"]}
    assert reasons == bins.left_out


def test_the_text_gives_the_figures_and_on_request_the_holes(cli):
    found = measured(program("p.json", COPY))
    code, text = cli("cover", "p.json")
    assert code == 0 and f"{len(found['hit'])} of {found['total']} bins hit" in text
    rows = {line.split()[0]: line.split()[1:3] for line in text.splitlines() if line}
    for rule, count in found["rules"].items():
        assert rows[rule] == [str(count["hit"]), str(count["total"])]
    assert found["holes"][0] not in text
    text = cli("cover", "p.json", "--holes")[1]
    assert set(text.split()) & {*found["holes"], *found["hit"]} == set(found["holes"])
    assert all(group["reason"] in text for group in found["left_out"].values())
    text = cli("cover", "p.json", "--lang", "zh")[1]
    assert f"命中 {len(found['hit'])} 个覆盖仓" in text and "bins" not in text


def test_a_copy_that_nothing_reads_is_counted_and_hits_less(cli):
    read, unread = measured(program("a.json", COPY)), measured(program("b.json", COPY[:-1]))
    assert len(unread["hit"]) < len(read["hit"])
    assert (unread["calls"], unread["unread"] - read["unread"]) == (3, 2)  # the Set and the copy
    assert f"{unread['unread']} of the 3 calls" in cli("cover", "b.json")[1]


@pytest.mark.slow
def test_every_form_of_a_program_measures_the_same():
    expected = hit(program("p.json", COPY))
    Path("p.yaml").write_text("steps:\n" + "".join(f"  - {json.dumps(s)}\n" for s in COPY))
    Path("list.json").write_text(json.dumps(COPY))
    stamped = [{"ts": tick} | step for tick, step in enumerate(COPY)]
    log = [{"msg": "hello", "protocol": 1}, {"msg": "run", "id": "a", "steps": COPY}]
    names = ["p.yaml", "list.json", trace("t.jsonl", stamped), trace("t.json", stamped)]
    for name in [*names, trace("wire.log", log), trace("wire.json", log)]:
        assert hit(name) == expected, name


@pytest.mark.slow
def test_inputs_add_up_and_a_folder_stands_for_its_files(cli):
    one, other = program("d/a.json", COPY), program("d/below/b.json", [SET, GET])
    Path("d/notes.txt").write_text("not a program")
    Path("d/.hidden.json").write_text("[")
    Path("d/below/loop").symlink_to("..")
    assert hit(one, other) == hit(one) | hit(other) == hit("d") != hit(one)
    assert measured("d", one)["calls"] == 5


def test_the_program_before_counts_as_history():
    steps = [GET]
    with_before = hit(program("a.json", steps, before=[SET]))
    assert with_before == by_the_meter(steps, [SET]).hit != hit(program("b.json", steps))


def test_an_extension_is_in_the_total_only_if_an_input_has_it():
    core, vector = measured(program("a.json", COPY)), measured(program("b.json", [MULS]))
    assert (core["extensions"], vector["extensions"]) == ([], ["vector"])
    assert vector["total"] == len(bins_of_spec(load_spec(), ["vector"]).names) > core["total"]
    assert vector["hit"]


@pytest.mark.parametrize("window", [40, 67, 200])
def test_a_trace_measured_in_windows_is_measured_as_a_whole(monkeypatch, window):
    steps = [FILL]
    for number in range(60):
        steps += looped_copy(1 + number % 3, 1 + number * 7 % 100)
        steps += [[READ], [READ | {"size": 16}, SET, READ], [GET], [READ]][number % 4]
    whole = by_the_meter(steps)
    monkeypatch.setattr(stimulus, "WINDOW_BYTES", window * stimulus.STEP_BYTES * 1.2)
    found = measured(trace("t.jsonl", steps))
    assert set(found["hit"]) <= whole.hit and found["unread"] == whole.unread
    assert all("repeats=" in name for name in whole.hit - set(found["hit"]))


@pytest.mark.slow
def test_a_trace_may_do_more_work_than_a_program_but_one_step_may_not(cli):
    Path("less").mkdir()
    Path("less/r.yaml").write_text("format: 1\nrules: [{id: limit.read, amount: 5000}]")
    assert hit(trace("t.jsonl", COPY * 5), "--spec", "less") >= hit(program("p.json", COPY))
    code, text = cli("cover", program("p.json", COPY * 5), "--spec", "less")
    assert code == 2 and "p.json" in text and "limit.read" in text
    code, text = cli("cover", trace("t.jsonl", [FILL, READ | {"size": 5001}]), "--spec", "less")
    assert code == 2 and "t.jsonl:2" in text and "limit.read" in text


@pytest.mark.slow
def test_a_run_gives_its_reports_figure_in_any_form(cli):
    assert cli("certify", *LOOP, "--out", "out/a")[0] == 0
    found, coverage = measured("out/a"), load_report("out/a").coverage
    assert (len(found["hit"]), found["total"]) == (coverage.hit, coverage.total)
    assert found["rules"] == msgspec.to_builtins(coverage.rules)
    shutil.copy("out/a/report.json", "out/a/monday.json")
    for path in ("out", "out/a/report.json", "out/a/journal.jsonl", "out/a/monday.json"):
        assert measured(path)["hit"] == found["hit"]
    Path("out/a/bins.json").unlink()
    assert measured("out/a")["hit"] == found["hit"]
    Path("out/a/replies.jsonl").unlink()
    code, text = cli("cover", "out/a")
    assert code == 2 and "too little" in text


@pytest.mark.slow
def test_two_nights_add_up(cli):
    cli("certify", *LOOP, "--out", "a")
    cli("fuzz", "--programs", 30, "--seed", 1, "--out", "b")
    assert len(hit("b")) == load_report("b").coverage.hit
    assert hit("a", "b") == hit("a") | hit("b") != hit("a")
    assert hit("b/corpus")


@pytest.mark.slow
def test_only_what_was_judged_counts(cli):
    cli("certify", *LOOP, "--out", "all")
    cli("certify", *LOOP, "--target", sim_target(paths=["OUT_TO_UB"]), "--out", "half")
    assert hit("half") < hit("all")
    cli("certify", *LOOP, "--target", sim_target(ops=[]), "--out", "none")
    code, text = cli("cover", "none")
    assert code == 0 and "judged nothing" in text and not hit("none")


@pytest.mark.slow
def test_failure_files_and_exports_are_measured(cli):
    cli("certify", *LOOP, "--target", f"fault:{FAULT}", "--out", "o")
    assert hit("o/failures") == hit(*Path("o/failures").iterdir()) != set()
    cli("export", "bundle", *LOOP, "--target", "model")
    cli("certify", *LOOP, "--target", "model", "--out", "model")
    assert hit("bundle") == hit("model") >= hit("bundle/cases.jsonl") != set()


@pytest.mark.slow
def test_a_run_under_other_rules_is_measured_again_or_by_name(cli):
    Path("chip").mkdir()
    Path("chip/a.yaml").write_text("format: 1\nrules: [{id: call.answered, en: Answer.}]")
    cli("certify", *LOOP, "--spec", "chip", "--out", "a")
    assert "same --spec" in cli("cover", "a")[1]
    assert "same --spec" not in cli("cover", "a", "--spec", "chip")[1]
    assert hit("a") == hit("a", "--spec", "chip")
    cli("fuzz", "--programs", 10, "--seed", 1, "--out", "b")
    expected = hit("b")
    edit_json(Path("b/report.json"), lambda report: report.update(ascert_version="0.2.9"))
    assert "count by name" in cli("cover", "b")[1] and hit("b") == expected


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("missing.json", None, "no such file"),
        ("empty/", None, "holds no run, export"),
        ("t.jsonl", "only a log\n", "no line that is a step"),
        ("t.jsonl", "", "no line that is a step"),
        ("t.bin", "\x00\x01\xff{", "no line that is a step"),
        ("t.jsonl", 'log\n{"op": "Nop"}\n', "t.jsonl:2"),
        ("p.json", '{"steps": []}', "no list named `steps`"),
        ("p.json", "{", "not valid JSON"),
        ("report.json", "{}", "not an ascert report"),
    ],
)
def test_what_cannot_be_measured_is_refused(cli, name, content, said):
    if name.endswith("/"):
        Path(name).mkdir()
    elif content is not None:
        Path(name).write_bytes(content.encode("latin-1"))
    code, text = cli("cover", program("good.json", COPY), name)
    assert code == 2 and said in text and "bins hit" not in text


@pytest.mark.slow
def test_sweeps_and_other_products_have_no_figure(cli):
    cli("sweep", "--only", "cast/int8-to-half", "--out", "sweep")
    cli("certify", "--tier", "smoke", "--target", sim_target(product="atlas-a2"), "--out", "a2")
    for run, said in (("sweep", "is a sweep"), ("a2", "atlas-a2")):
        assert load_report(run).coverage is None and not Path(run, "bins.json").exists()
        assert "bins hit" not in cli("report", run)[1]
        code, text = cli("cover", run)
        assert code == 2 and said in text
