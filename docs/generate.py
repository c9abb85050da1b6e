"""Writes the pages that are generated from the spec: python docs/generate.py"""

from itertools import groupby
from pathlib import Path

from ascert.devices.c.abi import Member, members
from ascert.reports.spec_tables import markdown_table, spec_tables
from ascert.spec.loader import load_spec
from ascert.spec.steps import OPS, wire_types

MADE = "Generated from `spec/rules/` by `make docs`; the wording is model-written."
MADE_ZH = "由 `make docs` 根据 `spec/rules/` 生成，文字由模型撰写。"
OPEN = ("points", "editions")
HEADS = {
    "rules.md": f"# Rule reference\n\n{MADE}",
    "rules.zh.md": f"# 规则参考\n\n{MADE_ZH}",
    "open-points.md": (
        f"# Open points\n\n{MADE}\n\nHere the vendor's sources are silent or disagree. "
        "A device may take any one reading of each point;\nthe first is the model's default. "
        "An edition is a named set of readings. "
        "See [how results are judged](judging.md#open-points)."
    ),
    "open-points.zh.md": (
        f"# 待定点\n\n{MADE_ZH}\n\n厂商资料对这些问题没有说明或说法不一。\n"
        "设备可以对每个待定点任选一种解读，但须保持一致；第一种是参考模型的默认解读。文档版本是一组有名称的解读。"
    ),
}
STEPS_BEGIN = "<!-- begin: `make docs` writes this table from spec/steps.py -->\n\n"
STEPS_END = "\n\n<!-- end of the table -->"
MOST_CHOICES_SHOWN = 3  # longer lists stand once, under the table


def field_type(op: str, member: Member) -> str:
    if not member.choices:
        return "hex" if member.c_type == "ascert_bytes" else member.c_type.removesuffix("_t")
    options = ["name"]
    if len(member.choices) <= MOST_CHOICES_SHOWN:
        options = [f"`{choice}`" for choice in member.choices]
    if member.name in wire_types(op):  # it may also be sent a number
        options.append(member.c_type.removesuffix("_t"))
    return " or ".join(options)


def fields_cell(op: str) -> str:
    runs = []
    for kind, run in groupby(members(op), lambda member: field_type(op, member)):
        names = ", ".join(f"`{member.name}`" for member in run)
        runs.append(f"{names} ({kind})")
    return "; ".join(runs)


def steps_table() -> str:
    """Ops that differ only in name share a row."""
    rows: dict[str, list[str]] = {}
    for op in OPS.values():
        extension = f"`{op.extension}`" if op.extension else ""
        cells = f"{fields_cell(op.name)} | `{op.reply or '{}'}` | {extension}"
        rows.setdefault(cells, []).append(f"`{op.name}`")
    lines = [f"| {', '.join(names)} | {cells} |" for cells, names in rows.items()]
    return "\n".join(["| `op` | Fields | Reply | Extension |", "|---|---|---|---|", *lines])


def protocol_page() -> str:
    page = Path(__file__).with_name("protocol.md").read_text(encoding="utf-8")
    before, rest = page.split(STEPS_BEGIN)
    _, after = rest.split(STEPS_END)
    return before + STEPS_BEGIN + steps_table() + STEPS_END + after


def pages() -> dict[str, str]:
    texts = {"protocol.md": protocol_page()}
    for name, head in HEADS.items():
        tables = spec_tables(load_spec(), "zh" if ".zh." in name else "en")
        chosen = [table for table in tables if (table.key in OPEN) == name.startswith("open")]
        texts[name] = "\n\n".join([head, *map(markdown_table, chosen)]) + "\n"
    return texts


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
