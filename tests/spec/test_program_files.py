import json

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as hs

from ascert.model import WorkLimitError, run
from ascert.spec import steps as st
from ascert.spec.language import UserError
from ascert.spec.paths import INBOUND
from ascert.spec.program import load_program, parse_steps

CLEAN = [
    st.Write("GM", 256, "0011ab"),
    st.Write("UB", 0, "1234"),
    st.SetLoopModePara(INBOUND, 2),
]
TYPED = """
# 注释
steps:

  - {op: write, mem: GM, addr: 0x100, data: 0011AB}
  - {op: write, mem: UB, addr: 0, data: 1234}
  - op: SetLoopModePara
    type: OUT_TO_UB
    loop1Size: 2
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_people_type_and_save_it(tmp_path, encoding, newline):
    path = tmp_path / "我的 程序.yaml"
    path.write_bytes(TYPED.replace("\n", newline).encode(encoding))
    assert load_program(path).steps == CLEAN


def test_a_quoted_version_is_the_same_version(tmp_path):
    (tmp_path / "p.json").write_text('{"program_version": "1", "steps": [{"op": "InitSocState"}]}')
    assert load_program(tmp_path / "p.json").steps == [st.InitSocState()]


def hex_steps():
    """Each op that has hex fields, with an all-digit value in each."""
    types = {"dtype": "half", "srcType": "half", "aType": "half", "bType": "half"}
    for op, step_type in st.STEP_TYPES.items():
        step = {"op": op}
        for field in msgspec.inspect.type_info(step_type).fields:
            if st.wire_types(op).get(field.name) == "hex":
                step[field.name] = "1000"
            elif field.required:
                choices = getattr(field.type, "values", [1])
                step[field.encode_name] = types.get(field.name, choices[0])
        if "1000" in step.values():
            yield pytest.param(step, id=op)


@pytest.mark.parametrize("step", list(hex_steps()))
@pytest.mark.parametrize(
    "layout",
    [
        "x: &x {REST}\nsteps: [{<<: *x, HEX}]",
        "x: &x {HEX}\nsteps: [{REST, <<: *x}]",
        "x: [&x {HEX}, &y {REST}]\nsteps: [{<<: [*x, *y]}]",
        "x: [&x {HEX}, &y {<<: *x}]\nsteps: [{<<: *y, REST}]",
        "x: [&n 1000, &x {REST}]\nsteps: [{<<: *x, ALIASED}]",
    ],
)
def test_all_digit_hex_under_a_merge_key(tmp_path, step, layout):
    hexes = ", ".join(f"{key}: 1000" for key, value in step.items() if value == "1000")
    rest = ", ".join(f"{key}: {value}" for key, value in step.items() if value != "1000")
    text = layout.replace("REST", rest).replace("HEX", hexes)
    (tmp_path / "p.yaml").write_text(text.replace("ALIASED", hexes.replace("1000", "*n")))
    assert load_program(tmp_path / "p.yaml").steps == parse_steps([step])


def test_own_keys_win_over_merged_ones_and_earlier_over_later(tmp_path):
    (tmp_path / "p.yaml").write_text("""
    steps:
      - &a {op: write, mem: GM, addr: &n 1000, data: 0011}
      - &b {<<: *a, mem: UB, data: *n}
      - {addr: 2, <<: [*b, *a]}
      - *b
    """)
    second = st.Write("UB", 1000, "1000")
    assert load_program(tmp_path / "p.yaml").steps == [
        st.Write("GM", 1000, "0011"),
        second,
        st.Write("UB", 2, "1000"),
        second,
    ]


MERGE_BOMB = "a0: &a0 {x: 1}\n" + "".join(
    f"a{n}: &a{n} {{<<: [*a{n - 1}, *a{n - 1}]}}\n" for n in range(1, 40)
)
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
        ("p.yaml", "```yaml\nsteps: []\n```", "Line 1 is a Markdown code fence"),
        ("p.yaml", "steps:\n\t- {op: InitSocState}", "Line 2 is indented with a tab"),
        ("p.yaml", "note:\xa0x\nsteps: []", "Line 1 has a no-break"),
        ("p.yaml", "note：x\nsteps: []", "Line 1 has full-width"),
        ("p.json", '{\n\t"steps"：[]}', "Line 2 has full-width"),
        ("p.yaml", BOMB, "aliases"),
        ("p.yaml", MERGE_BOMB, "aliases"),
        ("p.yaml", "&a [*a]", "nested"),
        ("p.yaml", "&a {<<: *a}", "nested"),
        ("p.yaml", "steps: [{<<: {op: read, op: fill}}]", "`op` is given twice"),
        ("p.yaml", "steps: [{<<: 5}]", "line 1, column 14"),
        ("p.yaml", "steps: [{[a]: 5}]", "line 1, column 10"),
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
