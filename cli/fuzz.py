"""`ascert fuzz`: a search for programs that a device gets wrong."""

import math
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascert.cli import common, output
from ascert.spec.language import UserError, note

if TYPE_CHECKING:
    from ascert.conformance.programs.case import Case

DEFAULT_SECONDS = 30.0
CORPUS, EXAMPLES = "corpus", "hypothesis"  # in the campaign's folder
_MOST_RETRIED = 200
_MOST_SECONDS = 1e9


@common.command("fuzz")
@common.device_options
@common.pattern_options
@click.option("--time", "seconds", type=common.Seconds(), metavar="S")
@click.option("--programs", type=click.IntRange(1, 1 << 62), metavar="N")
@click.option("--seed", type=click.IntRange(0, (1 << 63) - 1), metavar="N")
@click.option("--fail-fast", is_flag=True)
@common.farm_options
def command(
    target: str,
    seconds: float | None,
    programs: int | None,
    seed: int | None,
    fail_fast: bool,
    out: Path | None,
    resume: bool,
    **_: Any,
) -> int:
    scope, origin = common.chosen_scope(), common.origin()

    from ascert.cli.folder import lasting_folder
    from ascert.cli.journalled import JournalledRun
    from ascert.conformance.running.runner import Request
    from ascert.fuzz.campaign import Budget, fuzz
    from ascert.fuzz.corpus import Corpus

    folder = out or lasting_folder("fuzz", common.name_of_run(target, scope))
    run = JournalledRun("fuzz", folder, scope, resume)
    if seed is None and run.journal.holds_a_run:
        seed = run.journal.started.seed
    if seed is None:  # the shards of one campaign must agree on it
        seed = 0 if scope.shard else random.randrange(1 << 32)
    seconds = min(seconds or (math.inf if programs else DEFAULT_SECONDS), _MOST_SECONDS)
    with run.on_device() as (executor, spec, progress), hypothesis_scratch():
        request = Request("fuzz", spec, scope, origin, seed=seed)
        budget = Budget(seconds, programs, fail_fast)
        earlier, corpus = _earlier_findings(folder), Corpus(folder / CORPUS, output.notify)
        database = _database(folder / EXAMPLES)
        fuzz(executor, request, budget, earlier, run.journal, progress, corpus, database)
    code, search = run.finish(), run.journal.search
    if not search.programs and not search.found and not run.journal.ended_early:
        skipped = search.skips[0].reason if search.skips else note("fuzz.no-time")
        raise UserError("fuzz.nothing-judged", skipped)
    return code


@contextmanager
def hypothesis_scratch() -> Iterator[None]:
    """Keeps Hypothesis from leaving a `.hypothesis` folder in the user's."""
    name = "HYPOTHESIS_STORAGE_DIRECTORY"
    if name in os.environ:
        yield
        return
    with tempfile.TemporaryDirectory() as os.environ[name]:
        try:
            yield
        finally:
            del os.environ[name]


def _database(folder: Path) -> Path | None:
    if folder.exists() and not folder.is_dir():
        output.notify(note("fuzz.examples-unwritten", path=folder))
        return None
    return folder


def _earlier_findings(folder: Path) -> list["Case"]:
    from ascert.conformance.programs.case import Case
    from ascert.spec.program import load_program

    older = sorted(folder.glob("earlier/*/failures/*.json"), key=lambda path: -path.stat().st_mtime)
    cases = []
    for path in [*sorted(folder.glob("failures/*.json")), *older][:_MOST_RETRIED]:
        try:
            cases.append(Case.from_file("fuzz/earlier", load_program(path)))
        except UserError as error:
            output.complain(error.note)
    return [case for case in cases if case.steps]
