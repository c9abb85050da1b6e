"""`ascert spec export`: the rules, schemas and constants for other tools."""

from pathlib import Path

import click

from ascert.cli import common, output

_FORMATS = ("json", "schema", "protocol-schema", "report-schema", "c", "sv", "c-abi")
_CLIENTS = ("c-client", "dpi-c", "dpi-sv")


@common.command("export")
@click.option("--format", "form", type=click.Choice(_FORMATS + _CLIENTS), default="json")
@common.spec_option
def command(form: str, amendments: Path | None) -> int:
    import msgspec

    from ascert.conformance.judging.scoreboard_messages import MESSAGES
    from ascert.conformance.results import Report
    from ascert.devices.c.client import client_file
    from ascert.devices.c.header import interface_header
    from ascert.reports.constants import c_header, sv_package
    from ascert.spec.loader import load_spec
    from ascert.spec.protocol import protocol_schema
    from ascert.spec.schema import SpecDocument

    spec = load_spec(amendments)
    if form == "c-abi":
        output.emit(interface_header())
        return 0
    if form in _CLIENTS:
        output.emit(client_file(form, output.shown_languages()))
        return 0
    if form in ("c", "sv"):
        output.emit((c_header if form == "c" else sv_package)(spec, output.shown_languages()))
        return 0
    document: object = spec.document
    if form != "json":
        kind = SpecDocument if form == "schema" else Report
        schema = (
            protocol_schema(MESSAGES) if form == "protocol-schema" else msgspec.json.schema(kind)
        )
        document = {"$schema": "https://json-schema.org/draft/2020-12/schema"} | schema
    output.emit(msgspec.json.format(msgspec.json.encode(document), indent=2) + b"\n")
    return 0
