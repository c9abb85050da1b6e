"""`ascert cover`: which bins programs, traces and runs hit together, and which are holes."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascert.cli import common, output
from ascert.spec.language import Language, say

if TYPE_CHECKING:
    from ascert.conformance.offline.cover import Measurement

COVER_VERSION = 1


@common.command("cover")
@click.argument("paths", type=common.PATH, nargs=-1, required=True, metavar="PATH...")
@click.option("--holes", is_flag=True)
@click.option("--json", "as_json", is_flag=True)
@common.spec_option
def command(paths: tuple[Path, ...], holes: bool, as_json: bool, amendments: Path | None) -> int:
    from ascert.conformance.offline.cover import cover
    from ascert.spec.loader import load_spec

    found = cover(paths, load_spec(amendments))
    for remark in found.remarks:
        output.notify(remark)
    if as_json:
        output.emit(_as_json(found))
        return 0
    if holes and found.holes:
        output.tell("cover.holes", count=len(found.holes))
        output.emit("".join(f"  {name}\n" for name in found.holes) + "\n")
    output.show(lambda lang: _as_text(found, lang, holes))
    return 0


def _as_json(found: "Measurement") -> bytes:
    from importlib import metadata

    import msgspec

    def reason(key: str) -> str:
        return " / ".join(say(key, lang) for lang in output.shown_languages())

    document = {
        "cover_version": COVER_VERSION,
        "ascert_version": metadata.version("ascert"),
        "extensions": found.extensions,
        "total": found.coverage.total,
        "rules": found.coverage.rules,
        "calls": found.calls,
        "unread": found.unread,
        "hit": found.hit,
        "holes": found.holes,
        "left_out": {
            key: {"reason": reason(key), "bins": names} for key, names in found.left_out.items()
        },
    }
    return msgspec.json.encode(document) + b"\n"


def _as_text(found: "Measurement", lang: Language, with_left_out: bool) -> str:
    from ascert.reports.coverage import bin_headers, bin_rows, bins_hit
    from ascert.reports.terminal import table

    parts = [table(bin_rows(found.coverage, lang), bin_headers(lang))]
    if with_left_out and found.left_out:
        rows = [(len(names), say(key, lang)) for key, names in found.left_out.items()]
        parts.append(table(rows, say("cover.left-out-headers", lang).split("|")))
    scope = say("cover.core", lang)
    if found.extensions:
        scope = say("cover.core-and", lang, names=", ".join(found.extensions))
    closing = [(say("summary.scope", lang), scope)]
    if found.calls:
        unread = say("cover.unread", lang, count=found.unread, calls=found.calls)
        closing.append((say("cover.unread-label", lang), unread))
    closing.append((say("summary.coverage", lang), bins_hit(found.coverage, lang)))
    return "\n\n".join([*parts, table(closing)])
