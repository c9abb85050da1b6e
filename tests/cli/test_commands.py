import json
import re
import subprocess
from pathlib import Path

import jsonschema
import pytest
from fake_devices import target

from ascert.cli.main import root
from ascert.cli.spec import command as spec_group
from ascert.conformance import load_report

pytestmark = [pytest.mark.short_smoke, pytest.mark.unmeasured]
SMOKE = ("certify", "--tier", "smoke")


@pytest.mark.parametrize(
    ("device", "code", "verdict"),
    [
        ("simple", 0, "conformant"),
        ("model", 0, "conformant"),
        ("exec:ascert serve", 0, "conformant"),
        ("fault:ctrl-stored-but-ignored", 1, "nonconformant"),
        (target("Skips"), 3, "incomplete"),
    ],
)
def test_exit_codes_follow_the_verdict(cli, device, code, verdict):
    got, text = cli(*SMOKE, "--target", device, "--out", "输出 目录")
    assert got == code
    assert json.loads(Path("输出 目录/report.json").read_bytes())["verdict"] == verdict
    assert "\x1b" not in text


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["certfy"], "Did you mean `certify`"),
        (["certify", "--teir", "smoke"], "Did you mean `--tier`"),
        (["certify", "--tier", "big"], "smoke, standard, full"),
        (["certify", "--timeout", "nan"], "positive number"),
        ([*SMOKE, "--only", "nothing*"], "No case is selected"),
        ([*SMOKE, "--only", "ctrl", "--only", "lop"], "Did you mean `loop`"),
        (["certify", "--out", "x" * 300], "xxx"),
        (["certify", "--out", ""], "--out"),
        (["certify", "--jobs", "0"], "1 to 1024"),
        (["certify", "--shard", "3/2"], "I/N"),
        (["certify", "--target", "fault:nope"], "is unknown"),
        (["certify", "--target", "mysim"], "exec:COMMAND"),
        (["certify", "--reading", "second-set=refsued"], "Did you mean `refused`"),
        (["certify", "--spec", "nowhere"], "rule files"),
        (["run"], "`FILE` is missing"),
        (["replay", "absent.json"], "no such file"),
        (["spec"], "Name a command"),
    ],
)
def test_what_cannot_run_exits_2_with_its_cause(cli, arguments, cause):
    code, text = cli(*arguments)
    assert (code, cause in text) == (2, True), text
    assert re.search("[一-鿿]", cli("--lang", "zh", *arguments)[1])


@pytest.mark.parametrize(
    "words",
    [
        [],
        *([name] for name in root.list_commands(None)),
        *(["spec", name] for name in spec_group.list_commands(None)),
    ],
    ids=str,
)
def test_every_command_has_help_in_chinese(cli, words):
    code, text = cli(*words, "--lang", "zh", "--help")
    assert code == 0
    assert not re.search(r"Usage|Options|Show|\bthe\b", text)


@pytest.mark.slow
def test_a_failure_file_is_small_and_its_replay_line_works(cli, tmp_path):
    _, text = cli(*SMOKE, "--target", "fault:gm-stride-has-32-bits", "--out", "out")
    line = re.search(r"replay +(ascert replay .*)", text)[1].split()
    assert len(json.loads(Path(line[2]).read_bytes())["steps"]) <= 10
    assert cli(*line[1:])[0] == 1
    assert cli("replay", line[2])[0] == 0
    assert cli("run", line[2])[0] == 0


def test_fail_fast_leaves_the_rest_not_run(cli, tmp_path):
    assert (
        cli(*SMOKE, "--target", "fault:first-iteration-only", "--fail-fast", "--out", tmp_path)[0]
        == 1
    )
    statuses = [case.status for case in load_report(tmp_path).cases]
    assert (statuses.count("fail"), statuses[-1]) == (1, "not-run")


def test_run_reports_results_broken_rules_and_warnings(cli):
    Path("p.yaml").write_text(
        "- {op: SetCtrlSpr, startBit: 6, endBit: 8, value: 1}\n"
        "- {op: GetCtrlSpr, startBit: 6, endBit: 10}\n"
        "- {op: SetLoopModePara, type: OUT_TO_UB, loop1DstStride: 33}\n"
    )
    code, text = cli("run", "p.yaml")
    assert code == 1
    assert all(part in text for part in ("= 1 (0x1)", "loop1DstStride = 33", "atomics on"))
    assert json.loads(cli("run", "p.yaml", "--json")[1])["steps"][1] == {"value": 1}


@pytest.mark.slow
def test_options_can_stand_in_a_config_file(cli):
    lines = ['lang = "zh"', 'target = "fault:set-never-clears"', "[certify]", 'tier = "smoke"']
    text = "\r\n".join([*lines, 'only = ["ctrl"]'])
    Path("ascert.toml").write_bytes(text.encode("utf-8-sig"))
    code, printed = cli("certify")
    assert (code, "不符合" in printed) == (1, True)
    assert cli("certify", "--target", "simple")[0] == 0
    Path("ascert.toml").write_text('taget = "simple"')
    assert "Did you mean `target`" in cli("certify")[1]


def test_serve_speaks_what_the_protocol_schema_says(cli):
    schema = json.loads(cli("spec", "export", "--format", "protocol-schema")[1])
    steps = [{"op": "GetCtrlSpr", "startBit": start, "endBit": 60} for start in (60, 61)]
    sent = [{"msg": "hello", "protocol": 1}, {"msg": "run", "id": "c1", "steps": steps}]
    text = subprocess.check_output(
        ["ascert", "serve"], input="\n".join(map(json.dumps, sent)), text=True
    )
    answers = [json.loads(line) for line in text.splitlines()]
    for message in sent + answers:
        jsonschema.validate(message, schema)
    assert answers[1]["steps"][0] == {"value": 1}
    assert answers[1]["steps"][1]["error"]["kind"] == "bits"
