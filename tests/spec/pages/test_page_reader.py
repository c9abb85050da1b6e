import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from page_fixtures import EVERY_PAGE, PRODUCTS, SPEC, page, read

from ascert.spec.language import UserError
from ascert.spec.pages.check import check_page
from ascert.spec.pages.differences import differences
from ascert.spec.pages.drafts import draft_file, draft_rules
from ascert.spec.pages.facts import Kind
from ascert.spec.pages.reader import MAX_PAGE_BYTES, read_page


def limits(text):
    found = (f for f in read(text).facts if f.kind in (Kind.RANGE, Kind.MULTIPLE))
    return [" ".join([f.subject, str(f.value), *f.when, *f.products]).strip() for f in found]


def row(description):
    return f"# Foo\n## Parameters\n| Parameter | Description |\n|-|-|\n| n | {description} |\n"


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("取值范围：n∈（0，255]。", ["n [1, 255]"]),
        ("Range: [0, $2^{21}-1$].", ["n [0, 2097151]"]),
        ("Range: [0, 2<sup><span>21</span></sup>).", ["n [0, 2097151]"]),
        ("Range: [1, UINT16_MAX](inclusive).", ["n [1, 65535]"]),
        ("Range: [-blockLen, 2^40-1].", ["n [-blockLen, 1099511627775]"]),
        ("Range: (0, 1].", ["n (0, 1]"]),
        ("It ranges from 0 to 7.", ["n [0, 7]"]),
        ("范围是0~15。", ["n [0, 15]"]),
        ("0 ≤ n < 2^8.", ["n [0, 255]"]),
        ("不能超过255，且必须大于0。", ["n (-∞, 255]", "n [1, ∞)"]),
        ("It must not exceed 1KB.", ["n (-∞, 1024 bytes]"]),
        ("须能被16整除。", ["n 16"]),
        ("It must be aligned to 32 bytes.", ["n 32"]),
        ("It must be 32-bit aligned.", ["n 32 bits"]),
        ("n * sizeof(T)必须是32的整数倍。", ["n*sizeof(T) 32"]),
        ("srcGap、dstGap∈[0, 3]。", ["srcGap [0, 3]", "dstGap [0, 3]"]),
        ("对于half，应为16的倍数，对于float，应为8的倍数。", ["n 16 half", "n 8 float"]),
        (
            "Range: [0, 1] when it is A_B, and [0, 3] when it is C_D.",
            ["n [0, 1] A_B", "n [0, 3] C_D"],
        ),
        ("When it is A_B:<br>Range: [0, 7].<br>It must be even.", ["n [0, 7] A_B", "n 2 A_B"]),
        ("Atlas A2 训练系列产品，范围为[0, 7]。", ["n [0, 7] atlas-a2"]),
        (
            '<!-- npu="950" id1 -->Range: [0, 7].<!-- end id1 --><br>Range: [0, 9].',
            ["n [0, 7] ascend950", "n [0, 9]"],
        ),
        ("shape为[4, 8]，取值任意。", []),
        ("非32字节对齐时，会补齐至32字节对齐。", []),
        ("不需要32字节对齐。", []),
        ("It need not be 32-byte aligned.", []),
        ("建议不超过16。", []),
        ("当n大于等于8时，速度更快。", []),
    ],
)
def test_statements(description, expected):
    assert limits(row(description)) == expected


@pytest.mark.parametrize(
    "sentence",
    ["n must be a power of two.", "须为质数。", "Range: [0, 2^21.", "Never more wide than 7."],
)
def test_a_constraint_that_gives_no_fact_is_listed(sentence):
    assert [(item.line, item.text) for item in read(row(sentence)).unread] == [(5, sentence)]


def test_the_unread_half_of_a_sentence_is_listed():
    text = row("Range: [0, 7], and it must be prime.")
    assert limits(text) == ["n [0, 7]"]
    assert len(read(text).unread) == 1


@pytest.mark.parametrize(("call", "lang", "form"), EVERY_PAGE)
def test_each_fact_points_at_its_line(call, lang, form):
    text = page(call, lang, form)
    found, lines = read(text), text.split("\n")
    assert (found.api[:7], found.lang) == ("SetCtrl" if call == "ctrl" else "SetLoop", lang)
    named = [
        f for f in found.facts if f.kind in (Kind.ROW, Kind.FIELD, Kind.RANGE, Kind.ENUMERATOR)
    ]
    assert named
    assert all(fact.subject in lines[fact.line - 1] for fact in named)


def test_a_paragraph_of_an_html_cell_has_its_own_line():
    text = "<table><tr><th>Name</th><th>x</th></tr>\n<tr><td>n</td><td>"
    text += "<p>A count.</p>\n\n<p>Range: [0, 7]</p>"
    assert [f.line for f in read(text).facts if f.kind is Kind.RANGE] == [4]


def test_continuation_rows_may_drop_their_empty_cell():
    text = page("ctrl", "en", "text")
    assert differences(read(text).facts, read(text.replace("\n\t", "\n")).facts) == []


def test_an_enum_counts_on_and_a_template_has_defaults():
    code = (
        "enum Mode { A = 4, // first\n B };\ntemplate <typename T, Mode m = Mode::B>\nint F(T* p)"
    )
    facts = {
        (f.kind.value, f.subject): f.value for f in read(f"## Prototype\n```\n{code}\n```").facts
    }
    assert facts["enumerator", "B"] == 5
    assert facts["default", "m"] == "B"
    assert (facts["type", "p"], facts["type", "F()"], facts["order", "F"]) == (
        "T*",
        "int",
        "T, m, p",
    )


@pytest.mark.parametrize(
    ("name", "product"),
    [
        ("Atlas 350 Accelerator Card", "ascend950"),
        ("Atlas 350 加速卡", "ascend950"),
        ("Ascend 950PR&950DT products", "ascend950"),
        ("Atlas A2 inference series", "atlas-a2"),
        ("Atlas 200I/500 A2 推理产品", "atlas-200i-500-a2"),
        ("Atlas 推理系列产品AI Core", "atlas-inference-aicore"),
        ("Atlas Training Series Product", "atlas-training"),
        ("Kirin X90", "x90"),
    ],
)
def test_product_names(name, product):
    assert PRODUCTS.identify(name) == product


@pytest.mark.parametrize(
    ("content", "key"),
    [
        (b"x" * (MAX_PAGE_BYTES + 1), "input.too-large"),
        ("café au lait".encode("cp1252"), "input.encoding"),
        ("Foo".encode("utf-16-le"), "input.encoding"),
        (b"<table><tr><td rowspan=999>" + b"x" * 9999 + b"<tr>" * 999, "pages.tables-too-large"),
        (
            b"Applicability\n" + b"".join(b"Atlas %d: x\n" % n for n in range(99)),
            "pages.too-many-products",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_a_limit_is_refused(tmp_path, content, key):
    (tmp_path / "page.md").write_bytes(content)
    with pytest.raises(UserError) as raised:
        read_page(tmp_path / "page.md", PRODUCTS)
    assert (raised.value.note.cause or raised.value.note).key == key


PIECES = [
    *"\n\n\t|[](){}<>,;:=-^*$\\'/& 。0129", "```", "## ", "<table>", "</table>", "<tr>", "<td>",
    "<td colspan=3 rowspan=2>", "<sup>", "<br>", "<!--", "-->", '<!-- npu="A3" -->', "CTRL[", "3'b",
    "9'hfff", "范围", "∈", "对齐", "struct a{", "enum e{", "2^999^9", "1e999", "9" * 5000, "²", "٣",
    "&#0;", "&#xd800;", "&#10;", "Atlas ", "1/0", "half", "表1", "Parameters\n", "\x1b", "\x0c",
]  # fmt: skip
NOISE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=12).map("".join)
EDITS = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 30), NOISE), max_size=8)


@pytest.mark.slow
@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.sampled_from([("", "", ""), *EVERY_PAGE]), EDITS)
def test_any_text_gives_facts_or_a_clean_error(which, edits):
    text = page(*which) if which[0] else ""
    for place, removed, noise in edits:
        at = int(place * len(text))
        text = text[:at] + noise + text[at + removed :]
    try:
        found = read(text)
        last_line = text.count("\n") + text.count("\r") + 1
        assert all(1 <= item.line <= last_line for item in (*found.facts, *found.unread))
        assert differences(found.facts, found.facts) == []
        draft_file(found, draft_rules(found), "page", "zh").encode()
        check_page(found, SPEC)
    except UserError as error:
        assert error.note.in_("zh")
