"""Model-written pages of the two calls, in the vendor's layouts and in our own words."""

# A line holds a sentence in both languages, and reads best unbroken.
# ruff: noqa: E501

import html
import os
import re
from itertools import pairwise
from pathlib import Path

import pytest

from ascert.spec.loader import load_spec
from ascert.spec.pages.check import check_page
from ascert.spec.pages.products import Products
from ascert.spec.pages.reader import read_text

SPEC = load_spec()
PRODUCTS = Products(SPEC.products.values())
FORMS = ("text", "markdown", "html")
EVERY_PAGE = [
    (call, lang, form) for call in ("ctrl", "loop") for lang in ("en", "zh") for form in FORMS
]

# `english§chinese`; a cell's line breaks are `¶`.
PRODUCT_NAMES = [
    "Ascend 950PR&950DT products§Ascend 950PR/Ascend 950DT",
    "Atlas A3 products§Atlas A3 训练系列产品/Atlas A3 推理系列产品",
    "Atlas A2 training product/Atlas A2 inference product§Atlas A2 训练系列产品/Atlas A2 推理系列产品",
    "Atlas 200I/500 A2 inference products§Atlas 200I/500 A2 推理产品",
    "Atlas inference products AI Core§Atlas 推理系列产品AI Core",
    "Atlas inference products Vector Core§Atlas 推理系列产品 Vector Core",
    "Atlas training products§Atlas 训练系列产品",
]
NAME, TEXT = "Parameter§参数名", "Description§描述"
BITS_HEADER = ["Bits§比特位", "Function§功能", "Default value§默认值", "Used with§配合使用"]
ATOMIC_TYPES = ["float", "half", "int16_t", "int32_t", "int8_t", "bfloat16_t"]
CLAMP, WRAP = (
    "Clamps to ±MAX.§钳位，即饱和到±MAX。",
    "Truncates, keeping the low bits.§截断并保留低位。",
)


def cell(*lines):
    pairs = [(line.split("§") * 2)[:2] for line in lines]
    return "§".join("¶".join(side) for side in zip(*pairs, strict=True))


def code(label, meaning):
    en, zh = (meaning.split("§") * 2)[:2]
    return f"• {label}: {en}§• {label}：{zh}"


def gated(en, zh, gate):
    return f"{en} It needs {gate}.§{zh}依赖{gate}。"


FLOAT_CODES = [
    code("1'b0", "Saturates Inf to ±MAX and NaN to 0.§Inf饱和到±MAX，NaN饱和到0。"),
    code("1'b1", "No saturation; both stay.§不饱和，二者不变。"),
]
FIELDS = [
    ["CTRL[8:6]", cell(
        "Atomics for writes from L0C, UB or L1 to GM.§L0C、UB或L1写入GM时的原子操作。",
        code("3'b000", "Disabled.§关闭。"),
        *(code(f"3'b{n:03b}", f"Enabled for {t}.§对{t}开启。") for n, t in enumerate(ATOMIC_TYPES, 1)),
    ), "3'b000", "-"],
    ["CTRL[10:9]", cell(
        gated("The atomic operation.", "原子操作的种类。", "CTRL[8:6]"),
        code("2'b00", "ADD"), code("2'b01", "MAX"), code("2'b10", "MIN"),
    ), "2'b00", "-"],
    ["CTRL[45]", cell(
        "How Mmad reads its matrices.§Mmad读取矩阵的方式。",
        code("1'b0", "As declared.§按声明的类型。"),
        code("1'b1", "Two fp8_e4m3fn_t count as hifloat8_t.§两个fp8_e4m3fn_t按hifloat8_t解释。"),
    ), "1'b0", "-"],
    ["CTRL[48]", cell(
        gated("Overflow of floats.", "浮点溢出的处理。", "CTRL[60]"), *FLOAT_CODES,
        "It applies only to these types:§仅适用于这些类型：",
        "in arithmetic, half;§运算：half；",
        "in a conversion, half, bfloat16_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t, fp8_e8m0_t.§"
        "格式之间的转换：half、bfloat16_t、hifloat8_t、fp8_e4m3fn_t、fp8_e5m2_t、fp8_e8m0_t。",
    ), "1'b0", "DataCacheCleanAndInvalid must precede a change.§修改前必须调用DataCacheCleanAndInvalid。"],
    ["CTRL[50]", cell(
        gated("What NaN gives.", "NaN的去向。", "CTRL[48]"),
        code("1'b0", "It becomes 0.0.§转换为0.0。"), code("1'b1", "It stays NaN.§保持NaN。"),
        "It applies only to fp8_e4m3fn_t, fp8_e5m2_t and fp8_e8m0_t.§"
        "仅适用于这些类型：fp8_e4m3fn_t、fp8_e5m2_t、fp8_e8m0_t。",
    ), "1'b0", "-"],
    ["CTRL[53]", cell("Overflow of integers.§整数溢出的处理。", code("1'b0", WRAP), code("1'b1", CLAMP)), "1'b0", "-"],
    ["CTRL[59]", cell(
        gated("Overflow in casts to integers.", "转为整数时的溢出。", "CTRL[60]"),
        code("1'b0", CLAMP), code("1'b1", WRAP),
    ), "1'b0", "-"],
    ["CTRL[60]", cell(
        "Who decides.§由谁决定。",
        code("1'b0", "Each instruction.§单条指令。"), code("1'b1", "The global bits.§全局控制位。"),
    ), "1'b1", "CTRL[48], CTRL[59]; see Table 3.§CTRL[48]、CTRL[59]，见表3。"],
]  # fmt: skip
COMBINATIONS = [
    ["CTRL[60] = 1'b0", "SatMode::NO_SAT", "Per instruction, no saturation§单指令，不饱和"],
    ["CTRL[60] = 1'b0", "SatMode::SAT", "Per instruction, saturating§单指令，饱和"],
    [
        "CTRL[60] = 1'b1",
        "CTRL[48] = 1'b1",
        "Global, floating-point, no saturation§全局，浮点，不饱和",
    ],
    ["CTRL[60] = 1'b1", "CTRL[48] = 1'b0", "Global, floating-point, saturating§全局，浮点，饱和"],
    ["CTRL[60] = 1'b1", "CTRL[59] = 1'b1", "Global, integer, no saturation§全局，整数，不饱和"],
    ["CTRL[60] = 1'b1", "CTRL[59] = 1'b0", "Global, integer, saturating§全局，整数，饱和"],
]
LABELS = ", ".join(row[0] for row in FIELDS)
CTRL = (
    "SetCtrlSpr(ISASI)",
    "template <int8_t startBit, int8_t endBit>\nvoid SetCtrlSpr(int64_t value)",
    [
        [[NAME, TEXT], ["startBit", "Lowest bit.§最低位。"], ["endBit", "Highest bit.§最高位。"],
         ["value", "What to write.§写入的值。"]],
        [BITS_HEADER, *FIELDS],
        [["Switch§总开关", "Setting§设置", "Effect§效果"], *COMBINATIONS],
    ],
    [
        f"Write only {LABELS}.§只能写入{LABELS}。",
        "Prefer the atomic setters for CTRL[8:6] and CTRL[10:9].§CTRL[8:6]与CTRL[10:9]宜用原子接口写入。",
    ],
)  # fmt: skip


def stride(name):
    ub, gm = ("UB_TO_OUT", "OUT_TO_UB") if "Src" in name else ("OUT_TO_UB", "UB_TO_OUT")
    return [name, cell(
        "A stride, in bytes. Type: uint64_t.§步长，单位：字节，类型：uint64_t。",
        f"• For {ub}, the range is [0, 2^21) and it must be a multiple of 32.§"
        f"• {ub}时，范围是[0, 2^21)，须按32字节对齐。",
        f"• For {gm}, the range is [0, 2^40).§• {gm}时，范围是[0, 2^40)。",
    )]  # fmt: skip


SIZES = ["loop1Size", "loop2Size"]
STRIDES = [f"loop{n}{side}Stride" for n in (1, 2) for side in ("Src", "Dst")]
STRUCT = ["struct LoopModeParams {", *(f"{name} = 0;" for name in SIZES + STRIDES), "};"]
ENUM = ["enum class DataCopyMVType : uint8_t {", "UB_TO_OUT = 0,", "OUT_TO_UB = 1", "};"]
COUNT = "A count. Type: uint32_t. Range: [0, 2^21).§次数，类型：uint32_t，范围：[0, 2^21)。"
LOOP = (
    "SetLoopModePara",
    "void SetLoopModePara(const LoopModeParams& loopParams, DataCopyMVType type)",
    [
        [[NAME, "Input/Output§输入/输出", TEXT],
         ["loopParams", "Input§输入", cell("See Table 2.§见表2。", *STRUCT)],
         ["type", "Input§输入", cell("See Table 3.§见表3。", *ENUM)]],
        [[NAME, TEXT], *([name, COUNT] for name in SIZES), *map(stride, STRIDES)],
        [[NAME, TEXT], ["UB_TO_OUT", "From UB to GM.§由UB写到GM。"], ["OUT_TO_UB", "From GM to UB.§由GM写到UB。"]],
    ],
    [
        "Source and destination addresses must be 32-byte aligned.§源地址与目的地址都须32字节对齐。",
        "Destinations must not overlap; iterations may interleave.§目的数据不得重叠；各次迭代可以交织。",
        "Each call must be undone with ResetLoopModePara.§每次调用后都须执行ResetLoopModePara。",
    ],
)  # fmt: skip


def page(call, lang, form):
    title, prototype, tables, constraints = {"ctrl": CTRL, "loop": LOOP}[call]

    def pick(text):
        return (text.split("§") * 2)[lang == "zh"]

    def heading(text):
        return pick(text) if form == "text" else f"## {pick(text)}"

    def table(rows):
        return RENDERERS[form]([[pick(text) for text in row] for row in rows])

    marks = [(name, "x" if index else "√") for index, name in enumerate(PRODUCT_NAMES)]
    support = table([("Product§产品", "Supported§是否支持"), *marks])
    if form == "markdown":
        words = {"√": pick(": supported§：支持"), "x": pick(": not supported§：不支持")}
        support = "\n".join(f"- {pick(name)}{words[mark]}" for name, mark in marks)
    parts = [
        title if form == "text" else f"# {title}",
        heading("Applicability§产品支持情况"),
        support,
    ]
    parts += [
        heading("Prototype§函数原型"),
        prototype if form == "text" else f"```cpp\n{prototype}\n```",
    ]
    parts.append(heading("Parameters§参数说明"))
    for number, rows in enumerate(tables, 1):
        parts += [pick(f"**Table {number}** Details§**表{number}** 说明"), table(rows)]
    parts.append(heading("Constraints§约束说明"))
    parts.append("\n".join(f"{'•' if form == 'text' else '-'} {pick(c)}" for c in constraints))
    parts += [
        heading("Example§调用示例"),
        pick("Pad to [0, 7], 64-byte aligned.§范围为[0, 7]，须64字节对齐。"),
    ]
    return "\n\n".join(parts) + "\n"


def _tabbed(rows):
    shown = [rows[0]] + [
        ["" if row[0] == above[0] else row[0], *row[1:]] for above, row in pairwise(rows)
    ]
    return "\n".join("\t".join(row) for row in shown).replace("¶", " ")


def _piped(rows):
    lines = ["| " + " | ".join(row) + " |" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]]]
    return "\n".join(lines).replace("¶", "<br>").replace("•", "&bull;")


def _html(rows):
    firsts, lines = [row[0] for row in rows], ["<table>"]
    for index, row in enumerate(rows):
        cells = [re.sub(r"\^(\d+)", r"<sup>\1</sup>", html.escape(t, quote=False)) for t in row]
        cells = [f"<td><p>{text.replace('¶', '</p><p>')}</p></td>" for text in cells]
        if (span := firsts.count(row[0])) > 1:
            is_first = firsts.index(row[0]) == index
            cells[0] = cells[0].replace("<td>", f'<td rowspan="{span}">') if is_first else ""
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*lines, "</table>"])


RENDERERS = {"text": _tabbed, "markdown": _piped, "html": _html}


def read(text):
    return read_text(text, PRODUCTS)


def check(text, spec=SPEC):
    return check_page(read_text(text, Products(spec.products.values())), spec)


def vendor_page(name):
    if not (folder := os.environ.get("ASCERT_SHARED")):
        pytest.skip("ASCERT_SHARED is not set")
    return Path(folder, "pages", name).read_text(encoding="utf-8")
