"""Renders `ascert.h` from the op table, so that a new op needs no edit to the header."""

from typing import get_args

import jinja2

from ascert.devices.c import abi
from ascert.spec import dtypes, paths, steps

# The word after `ASCERT_` in the names of a field's enumerators, where it is not the field's name.
_PREFIXES = {"type": "PATH", "roundMode": "ROUND", "satMode": "SAT"}


def interface_header() -> str:
    # Ops with the same fields share one struct type, which released C sources may rely on.
    structs: dict[tuple[abi.Member, ...], list[abi.EntryPoint]] = {}
    for name, entry_point in abi.ENTRY_POINTS.items():
        structs.setdefault(abi.struct_members(name), []).append(entry_point)
    enums = [
        (enum_prefix(each), each.choices) for struct in structs for each in struct if each.choices
    ]
    template = templates().get_template("ascert.h.j2")
    return template.render(
        structs=structs,
        enums=dict.fromkeys(enums),
        prefix=enum_prefix,
        abi=abi,
        dtypes=dtypes,
        paths=paths.PATHS.values(),
        steps=steps,
    )


def templates() -> jinja2.Environment:
    loader = jinja2.PackageLoader("ascert.devices.c")
    return jinja2.Environment(
        loader=loader, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


def enum_prefix(member: abi.Member) -> str:
    if member.choices == get_args(dtypes.DType):
        return "DTYPE"
    return _PREFIXES.get(member.name, member.name.upper())
