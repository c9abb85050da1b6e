"""`ascert init`: a starter adapter that runs at once."""

import os
import re
import shlex
from pathlib import Path

import click

from ascert.cli import common, output
from ascert.spec.files import os_error
from ascert.spec.language import UserError, say

_COMMENT = re.compile(r"^(.*)\{\{([a-z-]+)\}\}$", re.MULTILINE)
_ADAPTERS = {"python": "adapter.py", "c": "adapter.c", "cpp": "adapter.cpp"}


@common.command("init")
@click.argument("folder", type=common.PATH, default=".", required=False, metavar="[DIR]")
@click.option("--language", type=click.Choice(tuple(_ADAPTERS)), default="python")
@click.option("--converter", is_flag=True)
def command(folder: Path, language: str, converter: bool) -> int:
    if converter and language != "python":
        raise UserError("init.converter-language")
    starter = _starter("converter" if converter else language)
    files = {folder / name: text for name, text in starter.items()}
    if present := [str(path) for path in files if os.path.lexists(path)]:
        raise UserError("init.exists", files=", ".join(present))
    _create(folder, files)
    commands = []
    if folder != Path():
        commands.append(f"cd {shlex.quote(_as_operand(folder))}")
    if "Makefile" in starter:
        commands.append("make")
    commands.append("ascert certify")
    output.tell(
        "init.written-converter" if converter else "init.written",
        files=", ".join(map(str, files)),
        commands=" && ".join(commands),
        adapter="convert.py" if converter else _ADAPTERS[language],
    )
    return 0


def _starter(name: str) -> dict[str, str]:
    from ascert import devices
    from ascert.devices.c.header import interface_header
    from ascert.reports.constants import c_header
    from ascert.spec.loader import load_spec

    templates = Path(devices.__file__).with_name("starters") / name
    files = {
        path.stem: _COMMENT.sub(_comment, path.read_text("utf-8"))
        for path in sorted(templates.glob("*.in"))
    }
    if "Makefile" in files:
        files["ascert.h"] = interface_header()
        files["ascert_spec.h"] = c_header(load_spec(), output.shown_languages())
    return files


def _comment(placeholder: re.Match[str]) -> str:
    """A template's `# {{key}}` becomes that message, as comment lines in the chosen language."""
    marker, key = placeholder.groups()
    texts = (say(f"init.{key}", lang) for lang in output.shown_languages())
    return "\n".join(marker + line for text in texts for line in text.splitlines())


def _create(folder: Path, files: dict[Path, str]) -> None:
    """Creates all of the files or none, so that the command can be run again after an error."""
    created, path = [], folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for path, text in files.items():
            with path.open("x", encoding="utf-8") as file:
                created.append(path)
                file.write(text)
    except OSError as error:
        for own in created:
            own.unlink()
        raise os_error(error, path) from None


def _as_operand(folder: Path) -> str:
    return f"./{folder}" if str(folder).startswith("-") else str(folder)
