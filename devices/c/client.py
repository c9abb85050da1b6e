"""Renders the scoreboard's C client and DPI package from the op table, a function for each op."""

import json
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

import msgspec

from ascert.devices.c import abi
from ascert.devices.c.header import enum_prefix, templates
from ascert.spec import dtypes
from ascert.spec.language import Language, say
from ascert.spec.steps import PADDING_DEFAULTS, Op

# By the format's name in `ascert spec export`.
FILES = {"c-client": "ascert_client.h", "dpi-c": "ascert_dpi.c", "dpi-sv": "ascert_dpi.sv"}
Kind = Literal["choice", "bytes", "bool", "signed", "unsigned"]


class Field(NamedTuple):
    name: str
    kind: Kind
    enum: str  # for a choice, the prefix of its enumerators
    default: object  # None if it must be given


class Call(NamedTuple):
    name: str
    op: str
    fields: list[Field]


def client_file(form: str, langs: Sequence[Language]) -> str:
    """The client's own errors are in these languages."""
    members = {name: abi.struct_members(name) for name in abi.ENTRY_POINTS}
    calls = [
        Call(name, entry.op.name, [_field(entry.op, each) for each in members[name]])
        for name, entry in abi.ENTRY_POINTS.items()
    ]
    enums = {enum_prefix(m): m.choices for each in members.values() for m in each if m.choices}

    def text(key: str) -> str:
        return json.dumps(" / ".join(say(key, lang) for lang in langs), ensure_ascii=False)

    template = templates().get_template(f"{FILES[form]}.j2")
    source = template.render(
        calls=calls, enums=enums, text=text, choices=_choices, abi=abi, dtypes=dtypes
    )
    return source + "\n"


def _field(op: Op, member: abi.Member) -> Field:
    defaults = {each.encode_name: each.default for each in msgspec.structs.fields(op.step)}
    default = defaults[member.name]
    if default is msgspec.UNSET:
        default = PADDING_DEFAULTS.get(member.name)
    enum = enum_prefix(member) if member.choices else ""
    return Field(
        member.name, _kind(member), enum, None if default is msgspec.NODEFAULT else default
    )


def _kind(member: abi.Member) -> Kind:
    if member.choices:
        return "choice"
    if member.c_type == "ascert_bytes":
        return "bytes"
    if member.c_type == "bool":
        return "bool"
    return "unsigned" if member.c_type.startswith("u") else "signed"


def _choices(names: Iterable[str]) -> str:
    """The names as one C string, each followed by a space, for `ascert_put_choice`."""
    return json.dumps("".join(f"{name} " for name in names))
