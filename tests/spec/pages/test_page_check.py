import pytest
from page_fixtures import BITS_HEADER, FLOAT_CODES, RENDERERS, cell, check, page

from ascert.spec.language import UserError
from ascert.spec.loader import load_spec


def summary(text, **options):
    return [
        (d.kind.value, d.subject, [str(f.value) for f in d.left], [str(f.value) for f in d.right])
        for d in check(text, **options).differences
    ]


def later_edition():
    """SetCtrlSpr with CTRL[48] on A2 and A3."""
    text = page("ctrl", "en", "markdown").replace("A3 products: not", "A3 products:")
    text = text.replace("A2 inference product: not", "A2 inference product:")
    types = "It applies only to half and bfloat16_t."
    rows = [BITS_HEADER, ["CTRL[48]", cell("Overflow.", *FLOAT_CODES, types), "1'b0", "-"]]
    table = RENDERERS["markdown"]([[text.split("§")[0] for text in row] for row in rows])
    text = text.replace("**Table 2**", '<!-- npu="950" id1 -->\n**Table 2**')
    text = text.replace(
        "## Constraints\n",
        f'<!-- end id1 -->\n<!-- npu="A3,910b" id2 -->\n\n{table}\n'
        "<!-- end id2 -->\n## Constraints\n"
        "- Atlas A3 products/Atlas A2 products take only CTRL[48].\n"
        '<!-- npu="950" id3 -->',
    )
    return text.replace("## Example", "<!-- end id3 -->\n## Example")


def test_a_changed_limit_names_its_line_rule_and_both_values():
    text = page("loop", "zh", "text").replace("[0, 2^40)", "[0, 2^40]", 1)
    (difference,) = check(text).differences
    assert (difference.subject, difference.when) == ("loop1SrcStride", ("OUT_TO_UB",))
    assert "2^40]" in text.split("\n")[difference.left[0].line - 1]
    assert (difference.left[0].value.high, difference.right[0].value.high) == (2**40, 2**40 - 1)
    assert difference.right[0].rule == "loop.gm-stride.range"


@pytest.mark.parametrize(
    ("call", "old", "new", "expected"),
    [
        (
            "loop",
            "- Atlas training",
            "- Kirin X90: supported\n- Atlas training",
            ("support", "x90", ["True"], []),
        ),
        (
            "loop",
            "| loop2Size |",
            "| loop3Size | A count. |\n| loop2Size |",
            ("row", "loop3Size", ["True"], []),
        ),
        (
            "loop",
            "OUT_TO_UB = 1",
            "OUT_TO_UB = 1, OUT_TO_L1",
            ("enumerator", "OUT_TO_L1", ["2"], []),
        ),
        (
            "loop",
            "\n- Each",
            "\n- loop1Size must be even.\n- Each",
            ("multiple", "loop1Size", ["2"], []),
        ),
        (
            "loop",
            "\n- Each",
            "\n- loop1Size must not exceed 9.\n- Each",
            ("range", "loop1Size", ["[0, 2097151]", "(-∞, 9]"], ["[0, 2097151]"]),
        ),
        ("loop", "void Set", "bool Set", ("type", "SetLoopModePara()", ["bool"], ["void"])),
        ("loop", "in bytes", "in elements", ("unit", "loop1SrcStride", ["element"], ["byte"])),
        (
            "loop",
            "- Each call must be undone with ResetLoopModePara.",
            "",
            ("prose", "loop.reset", [], ["ResetLoopModePara"]),
        ),
        ("ctrl", "MIN", "MIN<br>2'b11: XOR", ("encoding", "CTRL[10:9]=2'b11", ["XOR"], [])),
        (
            "ctrl",
            "startBit, int8_t endBit",
            "endBit, int8_t startBit",
            ("order", "SetCtrlSpr", ["endBit, startBit, value"], ["startBit, endBit, value"]),
        ),
    ],
)
def test_one_change_is_one_difference(call, old, new, expected):
    assert summary(page(call, "en", "markdown").replace(old, new, 1)) == [expected]


def test_saying_a_limit_again_or_for_each_direction_changes_nothing():
    text = page("loop", "en", "markdown").replace(
        "Range: [0, 2^21).",
        "For UB_TO_OUT, the range is [0, 2^21).<br>For OUT_TO_UB, the range is [0, 2097151].",
    )
    assert summary(text.replace("- Each", "- loop1Size must be less than 2^21.\n- Each")) == []


def test_an_encoding_in_unknown_words_is_listed():
    result = check(page("ctrl", "en", "text").replace("2'b00: ADD", "2'b00: Tally."))
    assert any("Tally" in item.text for item in result.likeness.new)


def test_the_edition_on_record_is_an_open_point():
    result = check(later_edition())
    assert result.agrees
    assert {(d.subject, d.point) for d in result.differences} == {
        ("atlas-a2", "open.a2-a3"),
        ("atlas-a3", "open.a2-a3"),
    }


def test_a_change_within_that_edition_is_still_caught():
    result = check(later_edition().replace("half and bfloat16_t", "half"))
    (new,) = (d for d in result.differences if not d.recorded)
    assert (new.kind, new.products) == ("dtypes", ("atlas-a2", "atlas-a3"))


def test_a_lone_mark_names_the_open_point_and_still_differs():
    result = check(page("ctrl", "en", "markdown").replace("A3 products: not", "A3 products:"))
    assert not result.agrees
    assert [d.point for d in result.differences] == ["open.a2-a3"]


def test_amended_rules_are_what_a_page_is_held_to(tmp_path):
    (tmp_path / "new.yaml").write_text(
        "format: 1\nproducts: [{id: x1, en: Atlas 999, zh: Atlas 999}]\nrules:\n"
        "- {id: loop.size.range, range: '[0, 2^24)'}\n- {id: loop.support, products: {x1: true}}\n"
    )
    old, spec = page("loop", "en", "text"), load_spec(tmp_path)
    new = old.replace("Range: [0, 2^21)", "Range: [0, 2^24)").replace("\t√", "\t√\nAtlas 999\t√")
    assert (check(old, spec).agrees, check(new, spec).agrees, check(new).agrees) == (
        False,
        True,
        False,
    )


@pytest.mark.parametrize(
    "text",
    ["", "Dear reader, hello.", "ResetLoopModePara\nPrototype\nvoid ResetLoopModePara(int t)"],
)
def test_other_pages_are_refused(text):
    with pytest.raises(UserError):
        check(text)
