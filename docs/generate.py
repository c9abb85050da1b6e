"""Writes the generated pages, and the generated parts of other pages: python docs/generate.py"""

import re
import subprocess
import sys
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

from ascert.devices.c.abi import Member, members
from ascert.reports.spec_tables import markdown_table, spec_tables
from ascert.spec.language import Language, say
from ascert.spec.loader import load_spec
from ascert.spec.steps import OPS, wire_types

ROOT = Path(__file__).parent.parent
SUFFIXES: dict[Language, str] = {"en": ".md", "zh": ".zh.md"}
BEGIN, END = "<!-- begin: `make docs` writes this -->\n", "<!-- end -->\n"

RULES_HEAD = {
    "en": """\
# Rule reference

[中文](rules.zh.md)

These are the rules that a device is held to. Each restates a vendor source, and its
[grade](judging.md#grades-of-evidence) says how strong that source is. The last table takes each
statement of the vendor's pages on `SetCtrlSpr` and `SetLoopModePara`, and names the rules that
test it. `ascert spec show` prints the same tables.

Generated from `spec/rules/` by `make docs`; the wording is model-written.""",
    "zh": """\
# 规则参考

[English](rules.md)

本页列出设备必须遵守的规则。每条规则都转述自厂商资料，[证据等级](judging.zh.md#证据等级)表示其出处的强弱。
最后一张表逐条列出厂商 `SetCtrlSpr` 和 `SetLoopModePara` 两个页面的内容，以及对应的规则。
`ascert spec show` 输出同样的表格。

由 `make docs` 根据 `spec/rules/` 生成，文字由模型撰写。""",
}
POINTS_HEAD = {
    "en": """\
# Open points

[中文](open-points.zh.md)

An *open point* is a question on which the vendor's sources are silent or disagree, and a *reading*
is one allowed answer. A device may take any reading of each point, but must keep to it. The
reference model takes the first, unless `--reading` names another. An *edition* names the readings
of one version of the vendor's pages. See [how results are judged](judging.md#open-points).

Generated from `spec/rules/` by `make docs`; the wording is model-written.""",
    "zh": """\
# 待定点

[English](open-points.md)

**待定点**是厂商资料没有说明或说法不一的问题，**解读**是该问题的一种允许的答案。
设备可以对每个待定点任选一种解读，但须前后一致。
参考模型默认采用第一种，也可用 `--reading` 另行指定。
**文档版本**是某一版厂商文档所对应的一组解读。详见[判定方法](judging.zh.md#待定点)。

由 `make docs` 根据 `spec/rules/` 生成，文字由模型撰写。""",
}
TABLES_OF_POINTS = ("points", "editions")

STEP_WORDS = {
    "en": {
        "headers": "`op` | Fields | Reply | Extension",
        "hex": "hex",
        "name": "name",
        "or": " or ",
        "comma": ", ",
        "semicolon": "; ",
        "typed": "{names} ({kind})",
    },
    "zh": {
        "headers": "`op` | 字段 | 应答 | 扩展",
        "hex": "十六进制",
        "name": "名称",
        "or": " 或 ",
        "comma": "、",
        "semicolon": "；",
        "typed": "{names}（{kind}）",
    },
}
MOST_CHOICES_SHOWN = 3  # longer lists stand once, under the table

README_COMMAND = "certify --target fault:bit-50-skips-e5m2 --tier smoke"
TRIMMED_ROWS = ("problem", "at", "ctrl", "also", "replay")


def field_type(op: str, member: Member, words: dict[str, str]) -> str:
    if not member.choices:
        return words["hex"] if member.c_type == "ascert_bytes" else member.c_type.removesuffix("_t")
    options = [words["name"]]
    if len(member.choices) <= MOST_CHOICES_SHOWN:
        options = [f"`{choice}`" for choice in member.choices]
    if member.name in wire_types(op):  # it may also be sent a number
        options.append(member.c_type.removesuffix("_t"))
    return words["or"].join(options)


def fields_cell(op: str, words: dict[str, str]) -> str:
    runs = []
    for kind, run in groupby(members(op), lambda member: field_type(op, member, words)):
        names = words["comma"].join(f"`{member.name}`" for member in run)
        runs.append(words["typed"].format(names=names, kind=kind))
    return words["semicolon"].join(runs)


def steps_table(lang: Language = "en") -> str:
    """Ops that differ only in name share a row."""
    words = STEP_WORDS[lang]
    rows: dict[str, list[str]] = {}
    for op in OPS.values():
        extension = f"`{op.extension}`" if op.extension else ""
        cells = f"{fields_cell(op.name, words)} | `{op.reply or '{}'}` | {extension}"
        rows.setdefault(cells, []).append(f"`{op.name}`")
    lines = [f"| {words['comma'].join(names)} | {cells} |" for cells, names in rows.items()]
    return "\n".join([f"| {words['headers']} |", "|---|---|---|---|", *lines])


def with_generated_part(name: str, part: str) -> str:
    before, rest = (ROOT / name).read_text(encoding="utf-8").split(BEGIN)
    _, after = rest.split(END)
    return f"{before}{BEGIN}\n{part}\n\n{END}{after}"


def pages() -> dict[str, str]:
    """Those that come from the spec, by their path in the repository."""
    texts = {}
    for lang, suffix in SUFFIXES.items():
        rules, points = [RULES_HEAD[lang]], [POINTS_HEAD[lang]]
        for table in spec_tables(load_spec(), lang):
            (points if table.key in TABLES_OF_POINTS else rules).append(markdown_table(table))
        texts[f"docs/rules{suffix}"] = "\n\n".join(rules) + "\n"
        texts[f"docs/open-points{suffix}"] = "\n\n".join(points) + "\n"
        protocol = f"docs/protocol{suffix}"
        texts[protocol] = with_generated_part(protocol, steps_table(lang))
    return texts


def first_failure(summary: str, lang: Language) -> str:
    trimmed = "|".join(re.escape(say(f"summary.row-{row}", lang)) for row in TRIMMED_ROWS)
    lines = summary.split("\n\n")[0].splitlines()
    return "\n".join(line for line in lines if not re.match(f"  ({trimmed})  ", line))


def readmes() -> dict[str, str]:
    """Each shows what a real run prints."""
    texts = {}
    with TemporaryDirectory() as folder:

        def ascert(arguments: str) -> subprocess.CompletedProcess[str]:
            command = [sys.executable, "-m", "ascert.cli", *arguments.split()]
            return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8")

        code = ascert(f"{README_COMMAND} --out run").returncode
        for lang, suffix in SUFFIXES.items():
            typed = README_COMMAND if lang == "en" else f"{README_COMMAND} --lang {lang}"
            failure = first_failure(ascert(f"report run --lang {lang}").stdout, lang)
            part = (
                f"<!-- run by docs/generate.py -->\n```sh\nascert {typed}    # exit {code}\n```\n\n"
                f"```text\n{failure}\n```"
            )
            texts[f"README{suffix}"] = with_generated_part(f"README{suffix}", part)
    return texts


if __name__ == "__main__":
    for name, text in (pages() | readmes()).items():
        (ROOT / name).write_text(text, encoding="utf-8")
