"""Every command and Python example in the docs runs, and the generated pages are current."""

import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from page_fixtures import page as vendor_like_page

from ascert.cli.localised import Group
from ascert.cli.main import root

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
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


def blocks(page, language, run):
    found = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [text for note, kind, text in found if kind == language and bool(note) != run]


def pages_with(language, run=True):
    chosen = [page for page in PAGES if blocks(page, language, run)]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: page.name)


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


@pages_with("sh")
def test_the_commands_run(page, workspace):
    if page.name in TOOLS and not shutil.which(TOOLS[page.name]):
        pytest.skip(f"needs {TOOLS[page.name]}")
    for name, text in SOURCE_FILE.findall(page.read_text(encoding="utf-8")):
        (workspace / name).write_text(text, encoding="utf-8")
    setup = SETUP.get(page.name.replace(".zh", ""), "")
    lines = [checked(line) for text in blocks(page, "sh", True) for line in text.splitlines()]
    script = "\n".join(["set -ex", "CDPATH=$PWD", setup, *lines])
    environment = os.environ | {"LC_ALL": "C.UTF-8", "PATH": f"{os.environ['PATH']}:{workspace}"}
    done = subprocess.run(
        ["bash", "-c", script], cwd=workspace, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1500:] + done.stderr[-1500:]
    assert "Traceback" not in done.stderr


UNOPTIMISED = "export OPT=-O0 MAKEFLAGS='OPT_FAST=-O0 OPT_GLOBAL=-O0'"  # for Verilator's builds
SETUP = {
    "rtl.md": UNOPTIMISED,
    "dpi.md": f"{UNOPTIMISED}; rm -r examples ascert.toml",
    "partial-devices.md": "rm -r ./*",  # it needs nothing but ascert
    "reports.md": """
        ascert certify --target exec:./mysim --out old-run; cp -r old-run new-run
        ascert fuzz --programs 20 --out fuzz-run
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


def test_the_python_examples_run(pytester):
    examples = "\n".join(blocks(ROOT / "docs/python.md", "python", True))
    pytester.makepyfile(test_examples=examples)
    pytester.runpytest_subprocess().assert_outcomes(passed=3)


def test_the_scoreboard_page_runs():
    exec("\n".join(blocks(ROOT / "docs/scoreboard.md", "python", True)), {})


def test_the_generated_pages_are_current():
    for name, text in runpy.run_path(ROOT / "docs/generate.py")["pages"]().items():
        assert (ROOT / "docs" / name).read_text(encoding="utf-8") == text, "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
