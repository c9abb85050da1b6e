"""The `ascert` command: finds the subcommand, and turns every error into a message and exit 2."""

import io
import os
import signal
import sys
from collections.abc import Sequence

import click

from ascert.cli import output
from ascert.cli.localised import Group, usage_problem
from ascert.spec.files import os_error
from ascert.spec.language import UserError

COMMANDS = (
    "certify", "fuzz", "sweep", "selftest", "replay", "run", "serve", "spec", "init",
    "export", "verify", "audit", "merge",
    "report", "diff", "waive",
)  # fmt: skip
COULD_NOT_RUN = 2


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
    except KeyboardInterrupt:
        output.complain(UserError("run.interrupted").note)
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
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    # A batch system's TERM, or a closed terminal, ends a run as tidily as Ctrl-C does.
    for name in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(name) != signal.SIG_IGN:
            signal.signal(name, signal.default_int_handler)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its thread pool only slows start-up
    sys.exit(run(sys.argv[1:]))
