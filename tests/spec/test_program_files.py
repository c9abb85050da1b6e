import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs

from ascert.model import WorkLimitError, run
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.program import load_program, parse_steps

CLEAN = [
    st.Write("GM", 256, "0011ab"),
    st.Write("UB", 0, "1234"),
    st.SetLoopModePara(st.INBOUND, 2),
]
TYPED = """
# a comment
steps:

  - {op: write, mem: GM, addr: 0x100, data: 0011AB}
  - {op: write, mem: UB, addr: 0, data: 1234}
  - op: SetLoopModePara
    type: OUT_TO_UB
    loop1Size: 2
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_people_type_and_save_it(tmp_path, encoding, newline):
    path = tmp_path / "我的 程序.yaml"
    path.write_bytes(TYPED.replace("\n", newline).encode(encoding))
    assert load_program(path).steps == CLEAN


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 30))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.yaml", "steps: [{op: SetCtrSpr}]", "Did you mean `SetCtrlSpr`"),
        ("p.yaml", "steps: [{op: read, mem: GM, adr: 0, size: 1}]", "Did you mean `addr`"),
        ("p.yaml", "steps: [{op: read, mem: GM, size: 1}]", "`addr` is missing"),
        ("p.yaml", "steps: [{op: read, mem: GM, addr: 010, size: 1}]", "expected `int`"),
        ("p.yaml", "steps: [{op: read, mem: GM, addr: -1, size: 1}]", "does not fit uint64_t"),
        ("p.yaml", "steps: [{op: read, mem: GM, addr: 0, addr: 1}]", "given twice"),
        ("p.yaml", "steps: [{op: write, mem: GM, addr: 0, data: abc}]", "pairs of hex digits"),
        ("p.yaml", "steps: [{op: Add, dtype: half, src0: 0000, src1: 00}]", "has 1 bytes"),
        ("p.yaml", "stpes: []", "no list named `steps`"),
        ("p.yaml", "steps: []\nbefor: []", "Did you mean `before`"),
        ("p.yaml", "steps: [{op: write, mem: GM, addr: 0, data: 0x3c00}]", "low byte first"),
        ("p.json", '{"steps": [{"op": "read", "\\ud800": 1}]}', "UTF-8"),
        ("p.yaml", "steps: [", "line 2"),
        ("p.yaml", BOMB, "aliases"),
        ("p.yaml", "&a [*a]", "nested"),
        ("p.yaml", "- " * 100_000, "nested"),
        ("p.json", "[" * 100_000, "nested"),
        ("p.json", '{"steps": [], "program_version": 2}', "version 2"),
        ("p.json", '{"steps": [' + "9" * 5000 + "]}", "number"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=cause):
        load_program(tmp_path / name)


@given(
    hs.binary(max_size=60) | hs.text("steps:[]{},-&*a0 \n!<?", max_size=40).map(str.encode),
    hs.sampled_from(["json", "yaml"]),
)
def test_any_bytes_give_a_program_or_a_clean_error(tmp_path_factory, content, suffix):
    path = tmp_path_factory.getbasetemp() / f"any.{suffix}"
    path.write_bytes(content)
    try:
        assert isinstance(load_program(path).steps, list)
    except UserError as error:
        assert path.name in error.note.in_("zh")


NUMBERS = hs.sampled_from(
    [0, 0, 1, 2, 32, 64, -1, 255, 4096, 2**21, 2**31, 2**40, 2**63 - 1, 2**64 - 1]
)


@hs.composite
def wild_steps(draw):
    op = draw(hs.sampled_from(list(st.STEP_TYPES)))
    step = {"op": op}
    for field in msgspec.inspect.type_info(st.STEP_TYPES[op]).fields:
        kinds = getattr(field.type, "types", [field.type])
        names = [value for kind in kinds for value in getattr(kind, "values", ())]
        c_type = st.wire_types(op).get(field.name)
        if names:
            step[field.encode_name] = draw(hs.sampled_from(names))
        elif c_type == "hex":
            step[field.name] = "7c" * draw(hs.sampled_from([0, 32]))
        elif c_type and (field.required or "adding" not in field.name):
            low, high = st.c_range(op, field.name)
            step[field.name] = min(max(draw(NUMBERS), low), high)
    return step


@settings(max_examples=300)
@given(hs.lists(wild_steps(), max_size=6))
def test_any_steps_give_replies_or_a_clean_error(steps):
    try:
        replies = run(parse_steps(json.loads(json.dumps(steps)))).replies
    except (UserError, WorkLimitError) as error:
        assert str(error)
    else:
        assert len(replies) == len(steps)
