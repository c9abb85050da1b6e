"""`ascert selftest`: which case catches each seeded fault, and how soon the fuzzer finds it."""

from fnmatch import fnmatchcase
from statistics import median
from typing import get_args

import click

from ascert.cli import common, output
from ascert.conformance.results import Tier
from ascert.spec.language import Language, UserError, say


@common.command("selftest")
@common.only_option
@click.option("--list", "list_only", is_flag=True)
@click.option("--tier", type=click.Choice(get_args(Tier)[:2]), default="standard")
@click.option("--time", "seconds", type=common.Seconds(), default=10.0, metavar="S")
@click.option("--no-fuzz", is_flag=True)
@click.option("--seed", type=click.IntRange(0), default=0, metavar="N")
def command(
    only: tuple[str, ...], list_only: bool, tier: Tier, seconds: float, no_fuzz: bool, seed: int
) -> int:
    from ascert.cli.fuzz import hypothesis_scratch
    from ascert.devices.faults import FAULTS
    from ascert.fuzz.selftest import selftest
    from ascert.reports.terminal import table
    from ascert.spec.convert import unknown_name
    from ascert.spec.loader import load_spec

    names = [name for name in FAULTS if not only or any(fnmatchcase(name, glob) for glob in only)]
    for glob in only:
        if not any(fnmatchcase(name, glob) for name in names):
            raise UserError(unknown_name(glob, FAULTS))
    if list_only:
        output.show(
            lambda lang: table([(f"fault:{name}", getattr(FAULTS[name], lang)) for name in names])
        )
        return 0
    catches = []
    with hypothesis_scratch(), output.progress() as progress:
        for catch in selftest(load_spec(), names, tier, 0 if no_fuzz else seconds, seed):
            catches.append(catch)
            progress(len(catches), len(names))
    caught = sum(catch.case is not None for catch in catches)
    times = [catch.seconds for catch in catches if catch.seconds is not None]

    def render(lang: Language) -> str:
        missed, columns = say("fuzz.missed", lang), 3 if no_fuzz else 4
        rows = []
        for catch in catches:
            found_in = missed if catch.seconds is None else f"{catch.seconds:.1f}"
            rows.append([catch.fault, catch.case or missed, catch.rule or "", found_in][:columns])
        lines = [table(rows, say("fuzz.selftest-headers", lang).split("|")[:columns]), ""]
        lines.append(say("fuzz.suite-caught", lang, tier=tier, caught=caught, total=len(names)))
        if not no_fuzz:
            timing = {"seconds": f"{seconds:g}", "median": f"{median(times or [0]):.1f}"}
            lines.append(
                say("fuzz.fuzzer-found", lang, found=len(times), total=len(names), **timing)
            )
        return "\n".join(lines)

    output.show(render)
    return 0 if caught == len(names) else 1
