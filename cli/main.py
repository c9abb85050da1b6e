"""The `ascert` command: finds the subcommand, and turns every error into a message and exit 2."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from ascert.cli import output, signals
from ascert.cli.localised import Group, usage_problem
from ascert.conformance.journal.endings import reason_for
from ascert.spec.files import os_error
from ascert.spec.language import UserError

# By task. Each key names a heading in `messages/help.yaml`.
COMMANDS = {
    "task-test": ("init", "certify", "replay", "fuzz", "sweep"),
    "task-elsewhere": ("export", "verify", "merge"),
    "task-reports": ("report", "diff", "waive", "audit"),
    "task-stimulus": ("run", "lint", "cover", "serve"),
    "task-rules": ("spec", "selftest"),
}
COULD_NOT_RUN = 2
GC_THRESHOLD = 20_000  # the cases and bins are many objects, which last for the whole run


@click.group(cls=Group, name="ascert", lazy=COMMANDS)
@click.version_option(package_name="ascert", message="ascert %(version)s")
@output.lang_option
def root() -> None:
    pass


def run(arguments: Sequence[str]) -> int:
    output.choose_language(arguments)
    try:
        from ascert.cli.config import load_defaults

        defaults = load_defaults(root, arguments)
        with root.make_context(
            "ascert", list(arguments) or ["--help"], default_map=defaults
        ) as context:
            context.meta["arguments"] = arguments
            return root.invoke(context) or 0
    except click.exceptions.Exit as end:
        return end.exit_code
    except click.UsageError as error:
        output.complain(usage_problem(error))
    except UserError as error:
        output.complain(error.note)
    except KeyboardInterrupt as interrupt:
        output.complain(reason_for(interrupt))
    except MemoryError:
        output.complain(UserError("cli.out-of-memory").note)
    except BrokenPipeError:  # the reader, such as `head`, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        output.complain(os_error(error, error.filename or "stdout").note)
    except Exception as error:  # exit code 1 would read as a verdict
        if os.environ.get("ASCERT_TRACEBACK"):
            raise
        output.complain(UserError("cli.internal", error=repr(error)[:300]).note)
    return COULD_NOT_RUN


def main() -> None:
    if sys.getfilesystemencoding() == "ascii" and os.environ.get("PYTHONUTF8") != "1":
        # A C locale that Python was told not to coerce cannot name or print Chinese.
        os.execve(sys.executable, sys.orig_argv, os.environ | {"PYTHONUTF8": "1"})
    _open_closed_streams()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    signals.install()
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its thread pool only slows start-up
    gc.set_threshold(GC_THRESHOLD)
    code = COULD_NOT_RUN
    with suppress(KeyboardInterrupt):
        code = run(sys.argv[1:])
        signals.ignore()
    with output.if_anyone_reads():
        sys.stdout.flush()
    sys.exit(code)


def _open_closed_streams() -> None:
    """After `2>&-` the next file opened, such as the journal, would take the place of stderr."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
