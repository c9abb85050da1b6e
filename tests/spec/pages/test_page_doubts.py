"""A draft states a limit as the page does, or not at all."""

import pytest
from page_fixtures import read

from ascert.spec.pages.drafts import draft_rules, not_drafted


def row(description):
    return f"# Foo\n## Parameters\n| Parameter | Description |\n|-|-|\n| n | {description} |\n"


def constraints(text):
    return f"{row('A count.')}\n## Constraints\n{text}\n"


def drafted(text):
    return [draft.rule.en for draft in draft_rules(read(text))]


RANGE, MULTIPLE = "n lies in {range}.", "n is a multiple of {multiple_of}."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (row("个数。取值范围：n∈[0, 9]。"), [RANGE]),
        (row("A count. Range: [0, 9]. 0 moves nothing."), [RANGE]),
        (row("A count. Range: [0, 9]. It must be even."), [RANGE, MULTIPLE]),
        (
            row("对于half类型，应为16的倍数，对于float类型，应为8的倍数。"),
            [f"{MULTIPLE} Only for: half.", f"{MULTIPLE} Only for: float."],
        ),
        (row("When the mode is A_B:<br>Range: [0, 7]."), [f"{RANGE} Only for: A_B."]),
        (row("对于half，应为16的倍数。取值范围：n∈[0, 99]。"), [f"{MULTIPLE} Only for: half."]),
        (row("对于half，应为16的倍数，范围为[0, 99]。"), [f"{MULTIPLE} Only for: half."]),
        (constraints("- n must be a multiple of 8."), [MULTIPLE]),
    ],
)
def test_a_plain_limit_is_drafted(text, expected):
    assert drafted(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        row("若未到末尾，对于b16类型，应为16的倍数；到末尾时不限。"),
        row("若未到末尾，对于b16类型，应为16的倍数。"),
        row("个数，图里offset的取值范围为[0, k)。"),
        row("必须是8的倍数，除非是最后一块。"),
        row("必须是8的倍数。最后一块不受此限制。"),
        row("当m大于8时，取值范围为[0, 7]。"),
        row("当类型为half且开启转置时，取值范围为[0, 7]。"),
        row("取值范围为[0, 7]或-1。"),
        row("取值范围为[0, 7]。-1表示自动。"),
        row("取值范围为[1, 7]，设为0则不执行。"),
        row("取值范围为[0, 7]，快速模式除外。"),
        row("须为8的倍数，最后一块可以不对齐。"),
        row("Range: [0, 7]. For int8_t it may reach 15."),
        row("Range: [0, 7]; larger values are allowed in the last block."),
        row("The following holds only in fast mode. Range: [0, 7]."),
        row("对位宽为8的类型，最大值为32。"),
        row("大小。<br>• 转置打开，范围：[1, 7]。"),
        constraints("| Name | Range |\n|-|-|\n| n | [0, 7] |"),
        row("连续模式：<br>取值范围为[0, 7]。"),
        row("Atlas A2 训练系列产品，范围为[0, 7]，Atlas A3 训练系列产品，范围为[0, 9]。"),
        row("It must be a multiple of 8 unless it is the last block."),
        row("It must be a multiple of 8. The last block is exempt."),
        row("Range: [0, 7] if padding is on."),
        row("Unless the type is half, the range is [0, 7]."),
        row("When the type is not half, the range is [0, 7]."),
        row("The range of each index is [0, 7]."),
        row("When it is A_B:<br>For half, the range is [0, 7]."),
        row("Range: [0, 7].<br>Range: [0, 9]."),
        constraints("- When padding is on:\n  - n must be a multiple of 8."),
        constraints("- 转置场景\n  - n必须是8的倍数。"),
        constraints("- 两种格式互转，n必须是8的倍数。"),
        constraints("### Compact mode\n- n must be a multiple of 8."),
        "# Foo\n## Parameters\n| Name | Mode | Range |\n|-|-|-|\n| n | fast | [0, 7] |\n",
    ],
)
def test_a_limit_in_doubt_is_listed_and_not_drafted(text):
    page = read(text)
    limits = {fact.text for fact in page.facts if fact.kind in ("range", "multiple")}
    assert drafted(text) == []
    assert limits and limits <= {item.text for item in not_drafted(page)}


def test_a_page_of_tables_alone_has_their_language():
    assert read(row("个数。取值范围：n∈[0, 9]。")).lang == "zh"
