import pkgutil
import re
import subprocess
import sys
import unicodedata
from importlib import import_module

import click
import pytest

import ascert.cli
from ascert.cli.main import COMMANDS, root
from ascert.spec.language import catalog


def test_every_command_is_under_exactly_one_task():
    modules = [found.name for found in pkgutil.iter_modules(ascert.cli.__path__)]
    commands = [
        name
        for name in modules
        if not name.startswith(("_", "spec_"))
        and isinstance(getattr(import_module(f"ascert.cli.{name}"), "command", None), click.Command)
    ]
    assert sorted(name for names in COMMANDS.values() for name in names) == sorted(commands)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_help_lists_the_commands_under_their_tasks(cli, lang):
    sections = cli("--help", "--lang", lang)[1].split("\n\n")[-len(COMMANDS) :]
    shown = {text.split("\n")[0]: tuple(re.findall(r"^  (\w+)", text, re.M)) for text in sections}
    assert shown == {catalog("help")[task].in_(lang): names for task, names in COMMANDS.items()}


@pytest.mark.parametrize("lang", ["en", "zh", "both"])
def test_help_fits_the_terminal(cli, lang):
    for words in [[], *([name] for name in root.list_commands(None))]:
        for line in cli(*words, "--help", "--lang", lang)[1].splitlines():
            assert sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) <= 80, line


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_wrapping_loses_no_text(cli, lang):
    shown = cli("certify", "--help", "--lang", lang)[1]
    assert "".join(catalog("help")["--exclude"].in_(lang).split()) in "".join(shown.split())


def test_the_help_imports_no_command(tmp_path):
    script = "import sys, ascert.cli.main as main; main.run(['--help']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "ascert.cli.localised" in loaded.split()
    assert not {f"ascert.cli.{name}" for name in root.list_commands(None)} & set(loaded.split())
