"""Writes the pages that are generated from the spec: python docs/generate.py"""

from pathlib import Path

from ascert.reports.spec_tables import markdown_table, spec_tables
from ascert.spec.loader import load_spec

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


def pages() -> dict[str, str]:
    texts = {}
    for name, head in HEADS.items():
        tables = spec_tables(load_spec(), "zh" if ".zh." in name else "en")
        chosen = [table for table in tables if (table.key in OPEN) == name.startswith("open")]
        texts[name] = "\n\n".join([head, *map(markdown_table, chosen)]) + "\n"
    return texts


if __name__ == "__main__":
    for name, text in pages().items():
        Path(__file__).with_name(name).write_text(text, encoding="utf-8")
