"""The C client and the DPI package: each runs one script, and must print what Python answers."""

import json
import os
import shlex
import subprocess
from functools import cache
from pathlib import Path

import msgspec
import pytest
from toolchains import ASCERT, QUICK_VERILATOR, needs_gcc, needs_verilator

from ascert.conformance import Scoreboard
from ascert.devices.c import abi
from ascert.devices.c.client import FILES, client_file
from ascert.devices.c.header import enum_prefix, interface_header
from ascert.spec.dtypes import short_name
from ascert.spec.language import UserError
from ascert.spec.program import parse_step

SERVE = shlex.join([*ASCERT, "serve"])
GET_60 = {"op": "GetCtrlSpr", "startBit": 60, "endBit": 60}
BAD_SET = {"op": "SetCtrlSpr", "startBit": -1, "endBit": 49, "value": -(1 << 63)}
EVERY_BYTE = bytes(range(256)).hex()
IN = {"type": "OUT_TO_UB"}


def read(mem, addr, size):
    return {"op": "read", "mem": mem, "addr": addr, "size": size}


def sample_of(name):
    """A well-formed step whose fields differ, so that a swap of two shows."""
    step = {"op": abi.ENTRY_POINTS[name].op.name}
    for at, member in enumerate(abi.struct_members(name), 1):
        if member.choices:
            types = [each for each in member.choices if each in ("int32_t", "float")]
            step[member.name] = (types or member.choices)[at % 2]
        elif member.c_type == "ascert_bytes":
            count = step["k"] * step["m" if member.name == "a" else "n"] if "k" in step else 8
            step[member.name] = f"{at:08x}" * count
        else:
            step[member.name] = True if member.c_type == "bool" else at
    return step


@cache
def script():
    """Steps, each with the reply that is observed or with None. A None step is power-on."""
    far, strides = (1 << 43) + 64, {"loop1SrcStride": (1 << 40) - 32, "loop1DstStride": 128}
    copy = {"op": "DataCopyPad", **IN, "dtype": "half", "dst": 0, "src": far, "blockLen": 10}
    return [
        ({"op": "write", "mem": "GM", "addr": far, "data": EVERY_BYTE}, None),
        (read("GM", far - 2, 260), None),
        (read("GM", far, 256), {"data": EVERY_BYTE}),
        (read("GM", far, 256), {"data": EVERY_BYTE[:-2] + "fe"}),
        (read("GM", far, 256), {"data": ""}),
        (read("GM", 0, 200_000), None),  # longer than a socket's buffer
        ({"op": "SetLoopModePara", **IN, "loop1Size": 2, "loop2Size": 1} | strides, {}),
        (copy | {"blockCount": 3, "srcStride": -4, "isPad": True, "leftPadding": 1}, {}),
        (read("UB", 0, 256), None),
        ({"op": "SetLoopModePara", "type": "OUT_TO_L1", "loop1Size": 2, "loop2Size": 1}, {}),
        ({"op": "InitSocState"}, {}),
        (copy | {"type": "OUT_TO_L1", "blockLen": 32}, None),  # whether it loops is open
        (None, None),
        ({"op": "GetCtrlSpr", "startBit": 0, "endBit": 63}, None),
        (GET_60, {"value": 1}),
        (GET_60, {"value": -1}),
        (GET_60, {"error": {"param": 'a"\\\n'}}),
        (BAD_SET, None),
        (BAD_SET, {}),
        (BAD_SET, {"error": {}}),
        (BAD_SET, {"error": {"kind": "bits", "param": "startBit"}}),
        (BAD_SET, {"error": {"kind": "bounds"}}),
        (BAD_SET, {"error": {"param": "dst"}}),
        (read("UB", 250 << 10, 32), None),
        (read("GM", 0, (1 << 64) - 1), {"data": ""}),
        *((sample_of(name), None) for name in abi.ENTRY_POINTS),
    ]


def expected_lines():
    board = Scoreboard()
    for step, reply in script():
        if step is None:
            yield f"3 {len(board.left_on)}"
            board.power_on()
            continue
        try:
            failure = board.step(step).unjudged if reply is None else board.check(step, reply)
            assert reply is not None or not failure
        except (UserError, AssertionError):
            yield "1 0"
            continue
        latest, status = board.latest, 4 if reply is None else 2 if failure else 3
        words = [status, len(latest.warnings), latest.index, int(latest.transfers_known)]
        words += latest.transfers.ravel().tolist()
        if reply is None:
            answer = latest.reply
            words += [int("error" in answer), answer.get("value", 0), latest.value_mask]
            words += [answer.get("data", "") + "/" + "".join(map(str, latest.known.view("u1")))]
        yield " ".join(map(str, words))


def arguments(step, number, choice, data):
    """The fields of a step, in a language that spells each kind of value by these functions."""
    step = msgspec.to_builtins(parse_step(step, ""))
    name = abi.entry_point_for(step)
    spelt = {}
    for member in abi.struct_members(name):
        value = step.get(member.name, 0)
        if member.choices:
            value = member.choices[value] if isinstance(value, int) else value
            spelt[member.name] = choice(f"{enum_prefix(member)}_{short_name(value).upper()}")
        else:
            spelt[member.name] = data(value) if isinstance(value, str) else number(value)
    return name, spelt


def c_calls():
    def data(text):
        escaped = "".join(f"\\x{byte:02x}" for byte in bytes.fromhex(text))
        return f'{{(const uint8_t *)"{escaped}", {len(text) // 2}}}'

    def number(value):
        return f"(int64_t){value % 2**64}u"

    for step, reply in script():
        if step is None:
            yield "ascert_board_power_on(&board); show(&board.answer, false);"
            continue
        name, fields = arguments(step, number, "ASCERT_{}".format, data)
        given = [f"&(ascert_{name}_step){{{', '.join(fields.values())}}}"] if fields else []
        observed = "NULL"
        if reply is not None:
            error = reply.get("error", {})
            parts = [number(reply.get("value", 0)), data(reply.get("data", ""))]
            parts += [
                str(int("error" in reply)),
                f"ASCERT_KIND_{error.get('kind', 'unstated').upper()}",
            ]
            parts += [json.dumps(error["param"]) if "param" in error else "NULL"]
            observed = f"&(ascert_observed){{{', '.join(parts)}}}"
        yield f"show(ascert_board_{name}({', '.join(['&board', *given, observed])}), true);"


def sv_calls():
    def number(value):
        return f"1'b{value:d}" if isinstance(value, bool) else f"64'd{value % 2**64}"

    data = 'from_hex("{}")'.format
    for step, reply in script():
        if step is None:
            yield "board.power_on(); show(0);"
            continue
        name, fields = arguments(step, number, str, data)
        fields = {key + "_" * (key in ("type", "byte")): value for key, value in fields.items()}
        if "isPad" in fields and not step.get("isPad"):
            del fields["isPad"]  # it has a default
        match reply:
            case {"value": value}:
                fields["observed"] = f"saw_value({number(value)})"
            case {"data": text}:
                fields["observed"] = f"saw_data({data(text)})"
            case {"error": error}:
                kind, param = error.get("kind", "unstated").upper(), error.get("param", "")
                fields["observed"] = f"saw_refused(KIND_{kind}, {json.dumps(param)})"
            case {}:
                fields["observed"] = "saw_accepted()"
        yield f"board.{name}({', '.join(f'.{k}({v})' for k, v in fields.items())}); show(1);"


def build(folder, source, calls, command):
    for form, name in FILES.items():
        (folder / name).write_text(client_file(form, ["en", "zh"]), encoding="utf-8")
    (folder / "ascert.h").write_text(interface_header())
    (folder / "calls.inc").write_text("\n".join(calls) + "\n")
    command = [*command, f"-I{folder}", Path(__file__).with_name(source)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert not done.returncode and not done.stderr, done.stderr[:3000]
    return folder / "client"


@pytest.fixture(scope="module")
def c_client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("c")
    gcc = ["gcc", "-Wall", "-Wextra", "-fsanitize=address,undefined", "-std=gnu99", "-o", "client"]
    return build(folder, "client.c", c_calls(), gcc)


@pytest.fixture(scope="module")
def sv_client(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sv")
    verilator = ["verilator", "--cc", "--exe", "--main", "--build", "-Wall", *QUICK_VERILATOR]
    files = ["-o", folder / "client", "ascert_dpi.sv", folder / "ascert_dpi.c"]
    return build(folder, "client.sv", sv_calls(), verilator + files)


@pytest.fixture(
    params=[
        pytest.param("c", marks=needs_gcc),
        pytest.param("sv", marks=[needs_verilator, pytest.mark.slow]),
    ]
)
def client(request):
    return request.getfixturevalue(f"{request.param}_client")


def run(client, server=SERVE, seconds=60, *plusargs):
    command = [client, f"+server={server}", f"+seconds={seconds}", *plusargs]
    return subprocess.run(command, cwd=client.parent, capture_output=True, text=True, timeout=120)


def is_gone(pid_file):
    try:
        os.kill(int(pid_file.read_text()), 0)
    except ProcessLookupError:
        return True
    return False


def test_every_op_and_every_kind_of_answer_crosses_whole(client, tmp_path):
    pid, sent = tmp_path / "pid", tmp_path / "sent"
    done = run(client, f"tee {sent} | sh -c 'echo $$ > {pid}; exec {SERVE} --lang zh'")
    assert (done.returncode, done.stderr) == (0, "")
    lines = [line[2:] for line in done.stdout.splitlines() if line.startswith("= ")]
    assert lines == list(expected_lines())
    steps = [json.loads(line).get("step") for line in sent.read_text().splitlines()[1:]]
    assert [x and parse_step(x, "") for x in steps] == [
        x and parse_step(x, "") for x, _ in script()
    ]
    assert "\n问题" in done.stdout and 'param=a"\\\n' in done.stdout
    assert is_gone(pid)


POWERED_ON = """read line; echo '{"msg":"powered-on","warnings":[]}'"""


@pytest.mark.parametrize(
    ("server", "said"),
    [
        ("./no-such-server", "was not found"),
        (f"{SERVE} --edition 1999", "exit 2"),
        (f"{POWERED_ON}; read line; kill -9 $$", "exit 137"),
        (f"""{POWERED_ON}; read line; printf '{{"msg":"expected",'""", "ended without an answer"),
        (f"""{POWERED_ON}; read line; echo '{{"msg":"passed","index":0}}'""", "not an answer"),
        ("cat", "not an answer"),
    ],
    ids=["missing", "bad-option", "killed", "cut-short", "wrong-answer", "echo"],
)
def test_a_lost_server_is_a_clear_error(client, server, said):
    done = run(client, server)
    assert done.returncode != 0 and "= " not in done.stdout
    assert said in done.stdout and "记分板" in done.stdout


@pytest.mark.slow
def test_a_server_that_hangs_is_ended(client, tmp_path):
    done = run(client, f"echo $$ > {tmp_path}/pid; exec sleep 100", 1)
    assert done.returncode != 0 and "did not answer in time" in done.stdout
    assert is_gone(tmp_path / "pid")


@pytest.mark.slow
@needs_verilator
def test_a_failure_is_an_error_by_default(sv_client):
    done = run(sv_client, SERVE, 60, "+loud")
    assert done.returncode != 0 and "ascert: steps[3]\nrule " in done.stdout


@needs_gcc
@pytest.mark.parametrize(
    "command",
    [["g++", "-std=c++11", "-xc++", "ascert_client.h"], ["gcc", "-std=c99", "ascert_dpi.c"]],
)
def test_each_file_compiles_in_the_other_language(c_client, command):
    strict = ["-fsyntax-only", "-Wall", "-Wextra", "-Werror", "-pedantic"]
    subprocess.run(command + strict, cwd=c_client.parent, check=True)
