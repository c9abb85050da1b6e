"""`ascert lint`: a log of calls against the rules, with no data moved."""

import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascert.cli import common, output
from ascert.spec.language import Language, Note, UserError, note, printable, say

if TYPE_CHECKING:
    from ascert.model.lint import Remark


@common.command("lint")
@click.argument("path", type=common.PATH, metavar="TRACE")
@click.option("--json", "as_json", is_flag=True)
@common.reading_options
@common.product_option
@common.spec_option
def command(
    path: Path,
    as_json: bool,
    pinned: dict[str, str],
    edition: str | None,
    product: str,
    amendments: Path | None,
) -> int:
    from ascert.model.lint import Linter
    from ascert.spec.loader import load_spec
    from ascert.spec.program import load_program
    from ascert.spec.traces import Traced, TraceReader, is_trace

    spec = load_spec(amendments)
    readings = spec.required_readings(edition, pinned, product)
    linter, reader = Linter(spec, readings, product), TraceReader(path, needs_operands=False)
    counts, langs = Counter[str](), output.shown_languages()
    for remark in linter.remarks(reader if is_trace(path) else [Traced(0, load_program(path))]):
        counts["warnings" if isinstance(remark.about, Note) else "broken"] += 1
        if as_json:
            sys.stdout.buffer.write(_as_json(remark, langs))
            continue
        place = f"{path}:{remark.line}" if remark.line else f"{path}: steps[{remark.step}]"
        sys.stdout.writelines(printable(f"{place}: {_text(remark, x)}") + "\n" for x in langs)
    sys.stdout.flush()
    for notice in (*reader.remarks, *linter.open_results):
        output.notify(notice)
    if not linter.calls:
        raise UserError("trace.no-calls", path=path)
    totals = {"calls": linter.calls, "broken": counts["broken"], "warnings": counts["warnings"]}
    if as_json:
        output.notify(note("trace.totals", **totals))
    else:
        output.tell("trace.totals", **totals)
    return 1 if counts["broken"] else 0


def _text(remark: "Remark", lang: Language) -> str:
    from ascert.model.device import violation_note

    about = remark.about
    if isinstance(about, Note):
        return say("model.warning", lang, text=about.in_(lang))
    return say("model.broken", lang, kind=about.kind, text=violation_note(about).in_(lang))


def _as_json(remark: "Remark", langs: tuple[Language, ...]) -> bytes:
    import msgspec

    about = remark.about
    fields = {"warning": about.key} if isinstance(about, Note) else about._asdict()
    place = {"line": remark.line or None, "step": remark.step}
    message = " / ".join(_text(remark, lang) for lang in langs)
    # The place comes first, and replaces a violation's own empty `step`.
    return msgspec.json.encode(place | fields | place | {"message": message}) + b"\n"
