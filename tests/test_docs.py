"""Every command and Python example in the docs runs, and the generated pages are current.

A Chinese edition must have the commands of its English page, so only the English page is run.
"""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import pytest
from page_fixtures import page as vendor_like_page
from unmeasured import unmeasured

from ascert.cli.localised import Group
from ascert.cli.main import root
from ascert.conformance.results import MAX_REPORT_BYTES
from ascert.conformance.running import worker
from ascert.conformance.tiers.cost import BUDGETS
from ascert.conformance.verdicts.failure_files import MAX_FAILURE_FILES
from ascert.devices.faults import FAULTS
from ascert.devices.transport import process, supervisor
from ascert.reports import findings
from ascert.spec import files
from ascert.spec.program import MAX_STEPS

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
CHINESE_PAGES = [page for page in PAGES if page.name.endswith(".zh.md")]
BLOCK = re.compile(r"^(<!-- (?:not run|run by)[^\n]*-->\n)?```(sh|python)\n(.*?)^```", re.M | re.S)
# A block whose first line is a comment with a file's name.
SOURCE_FILE = re.compile(r"^```\w+\n// (\w+\.\w+)\n(.*?)^```", re.M | re.S)
TOOLS = {
    "partial-devices.md": "g++",
    "c-models.md": "g++",
    "rtl.md": "verilator",
    "dpi.md": "verilator",
    "ascendc.md": "g++",
    "vectors.md": "iverilog",
}
MEASURED = {"README.md", "coverage.md", "fuzzing.md"}  # the other pages' runs measure no coverage


def blocks(page, language, run):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for note, kind, text in found if kind == language and bool(note) != run]


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def pages_with(language, run=True):
    english = [page for page in PAGES if page not in CHINESE_PAGES]
    return for_each([page for page in english if blocks(page, language, run)])


def checked(line):
    """A line that ends `# exit N` must exit with N, and any other with 0."""
    command, _, comment = line.partition("  # ")
    if code := re.match(r"exit (\d)", comment):
        return f'code=0; {command} || code=$?; [ "$code" = {code[1]} ]'
    return line


@pytest.fixture
def workspace(tmp_path):
    """What the pages take the reader to have: a checkout's examples, a simulator and pages."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    simulator = tmp_path / "mysim"
    simulator.write_text(
        f"#!/bin/sh\nexec {shlex.quote(sys.executable)} -m ascert.devices.simple\n"
    )
    simulator.chmod(0o755)
    (tmp_path / "ascert.toml").write_text('certify.tier = "smoke"\nexport.tier = "smoke"\n')
    pages = {
        "SetLoopModePara.txt": ("loop", "zh", "text"),
        "DataCopyPad.md": ("loop", "zh", "markdown"),
    }
    for lang in ("en", "zh"):
        names = (f"{lang}/SetCtrlSpr.md", f"docs/{lang}/api/SetCtrlSpr.md")
        pages |= dict.fromkeys(names, ("ctrl", lang, "markdown"))
    for name, kind in pages.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(vendor_like_page(*kind), encoding="utf-8")
    return tmp_path


@pytest.mark.slow
@pages_with("sh")
def test_the_commands_run(page, workspace):
    if page.name in TOOLS and not shutil.which(TOOLS[page.name]):
        pytest.skip(f"needs {TOOLS[page.name]}")
    for name, text in SOURCE_FILE.findall(page.read_text(encoding="utf-8")):
        (workspace / name).write_text(text, encoding="utf-8")
    setup = SETUP.get(page.name, "")
    lines = [checked(line) for text in blocks(page, "sh", True) for line in text.splitlines()]
    script = "\n".join(["set -ex", "CDPATH=$PWD", setup, *lines])
    with nullcontext() if page.name in MEASURED else unmeasured():
        environment = os.environ | {
            "LC_ALL": "C.UTF-8",
            "PATH": f"{os.environ['PATH']}:{workspace}",
        }
        done = subprocess.run(
            ["bash", "-c", script], cwd=workspace, env=environment, capture_output=True, text=True
        )
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-1500:]
    assert "Traceback" not in done.stderr


def only(area):
    """A command that narrows the page's runs and exports to one area."""
    return f"""printf '%s.only = ["{area}"]\\n' certify export >> ascert.toml"""


UNOPTIMISED = "export OPT=-O0 MAKEFLAGS='OPT_FAST=-O0 OPT_GLOBAL=-O0'"  # for Verilator's builds
# For a page that certifies in projects of its own, whose standard tier other tests run.
SMOKE_TIER = """ascert() {
    if [ "$1" = certify ]; then command ascert "$@" --tier smoke; else command ascert "$@"; fi
}"""
SETUP = {
    "c-models.md": SMOKE_TIER,
    "rtl.md": UNOPTIMISED,
    "dpi.md": f"{UNOPTIMISED}; rm -r examples ascert.toml",
    "partial-devices.md": "rm -r ./*",  # it needs nothing but ascert
    "judging.md": only("probe"),  # the probes decide each of its exit codes
    # These pages are about what is done with a run, so any cases will do.
    **dict.fromkeys(["coverage.md", "farm.md", "offline.md", "resuming.md"], only("ctrl")),
    "reports.md": f"""
        {only("ctrl")}
        ascert certify --target exec:./mysim --out old-run; cp -r old-run new-run
        ascert fuzz --only ctrl --programs 5 --out fuzz-run
        ascert sweep --only cast/int8-to-half --out sweep-run
    """,
}


@pages_with("sh", run=False)
def test_commands_that_cannot_run_here_use_real_options(page):
    text = "\n".join(blocks(page, "sh", False))
    assert text
    for line in re.findall(r"(?:^|['\s])ascert ([a-z][^'#\n&;|<>]*)", text):
        command, words = root, line.split()
        while isinstance(command, Group):
            command = command.get_command(None, words.pop(0))
        known = {flag for option in command.params for flag in option.opts}
        assert {word for word in words if word.startswith("--")} <= known, line


@pytest.mark.slow
def test_the_python_examples_run(pytester):
    examples = "\n".join(blocks(ROOT / "docs/python.md", "python", True))
    pytester.makepyfile(test_examples=examples)
    pytester.runpytest_subprocess().assert_outcomes(passed=3)


def test_the_scoreboard_page_runs():
    exec("\n".join(blocks(ROOT / "docs/scoreboard.md", "python", True)), {})


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.slow
def test_the_readmes_show_a_real_failure():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["readmes"]().items():
        assert (ROOT / name).read_text(encoding="utf-8") == text, "run `make docs`"
        assert re.search(r"# exit 1\n```\n\n```text\n.+\n.+ ctrl.field.nan-saturation ", text)


SMOKE = BUDGETS["core"][0].most
NUMBERS = [
    ("README", "all {} seeded faults", "全部 {} 个预置缺陷", len(FAULTS)),
    ("docs/judging", "at most {:,} steps", "不超过 {:,} 个步骤", SMOKE.steps),
    ("docs/judging", "at most {:,} blocks", "不超过 {:,} 个数据块", SMOKE.blocks),
    ("docs/judging", "times out {} times or", "累计超时 {} 次", worker.MAX_TIMEOUTS),
    ("docs/judging", "crashes {} times", "崩溃 {} 次", worker.MAX_CRASHES),
    ("docs/judging", " {} times in a row", "连续 {} 次", worker.DEATHS_IN_A_ROW),
    ("docs/commands", "input file | {} MiB", "输入文件 | {} MiB", files.MAX_FILE_BYTES >> 20),
    ("docs/commands", "YAML file | {} MiB", "YAML 文件 | {} MiB", files.MAX_YAML_BYTES >> 20),
    ("docs/commands", " {} levels", "嵌套 {} 层", files.MAX_NESTING),
    ("docs/commands", " {:,} values", " {:,} 个值", files.MAX_YAML_NODES),
    ("docs/commands", "`bins.json` | {} MiB", "`bins.json` | {} MiB", MAX_REPORT_BYTES >> 20),
    ("docs/commands", "a program | {:,} |", "步骤数 | {:,} |", MAX_STEPS),
    ("docs/commands", "| {} MiB more", "多 {} MiB", process.REPLY_SLACK_BYTES >> 20),
    ("docs/commands", "by default {:g} s", "默认 {:g} 秒", process.DEFAULT_TIMEOUT),
    ("docs/commands", "last {:,} bytes", "最后 {:,} 字节", supervisor.LOG_TAIL_BYTES),
    ("docs/commands", " {} files in", "保留 {} 个文件", MAX_FAILURE_FILES),
    ("docs/reports", "up to {} causes", "详述 {} 个原因", findings.DETAILED_CAUSES),
    ("docs/reports", "up to {} rows", "最多 {} 行", findings.LISTED_ROWS),
]


@pytest.mark.parametrize(("name", "english", "chinese", "number"), NUMBERS)
def test_both_editions_give_the_number_in_the_code(name, english, chinese, number):
    for suffix, phrase in ((".md", english), (".zh.md", chinese)):
        text = (ROOT / f"{name}{suffix}").read_text(encoding="utf-8")
        assert phrase.format(number) in " ".join(text.split())


def test_both_readmes_give_the_same_figures():
    def figures(name, heading):
        section = (ROOT / name).read_text(encoding="utf-8").split(f"## {heading}")[1]
        return Counter(re.findall(r"\d+(?:[.,]\d+)*", section.split("\n## ")[0]))

    assert figures("README.zh.md", "主要指标") == figures("README.md", "Figures")


def test_the_page_of_commands_lists_them_in_the_order_of_the_help():
    text = (ROOT / "docs/commands.md").read_text(encoding="utf-8").split("\n## ")[0]
    cells = " ".join(row.split("|")[2] for row in text.splitlines() if row.startswith("|"))
    assert list(dict.fromkeys(re.findall(r"`(\w+)", cells))) == root.list_commands(None)


def english_edition(page):
    return page.with_name(page.name.replace(".zh", ""))


def commands_in(text):
    """The code blocks, and the commands and options that the prose names, less what is translated.

    That is comments but for `# exit N`, a waiver's reason, `--lang zh`, and output (`text` blocks).
    """
    text = re.sub(r'(?<=--reason )"[^"]*"|(?<= reason: ).*| --lang zh', "", text)
    fenced = re.compile(r"^```(\w*)\n(.*?)^```", re.M | re.S)
    code = [
        (language, re.sub(r"  +(# exit \d)?(?:(?<=\d)|# ).*", r" \1", block))
        for language, block in fenced.findall(text)
        if language != "text"
    ]
    prose = fenced.sub("", text)
    options = set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", prose)) - {"--lang"}
    return code, options, set(re.findall(r"`ascert ([a-z]+)", prose))


@for_each(CHINESE_PAGES)
def test_a_chinese_edition_has_the_commands_of_the_english_page(page):
    english = english_edition(page).read_text(encoding="utf-8")
    assert commands_in(page.read_text(encoding="utf-8")) == commands_in(english)


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("smoke", "full", True),
        ("exit 1", "exit 0", True),
        ("--jobs", "--shard", True),
        ("`ascert run", "`ascert replay", True),
        ("it fails", "失败", False),
        ("# a comment", "# 注释", False),
        ("smoke", "smoke --lang zh", False),
    ],
)
def test_what_counts_as_another_command(old, new, differs):
    text = """Try `--jobs` or `ascert run`.
```sh
ascert certify --tier smoke    # exit 1: it fails
ascert fuzz    # a comment
```"""
    assert (commands_in(text.replace(old, new)) != commands_in(text)) == differs


def links(page):
    """The path and the anchor of each."""
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    return re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose)


@for_each(CHINESE_PAGES)
def test_a_chinese_edition_links_to_its_english_page_and_to_other_chinese_editions(page):
    translated = {english_edition(other) for other in CHINESE_PAGES}
    linked = {(page.parent / path).resolve() for path, _ in links(page)}
    assert linked & {other.resolve() for other in translated} == {english_edition(page).resolve()}
    assert (page.name, "") in links(english_edition(page))


@for_each(PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in links(page):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
