"""`ascert.h` in ctypes. The step structs are derived from the steps themselves."""

import ctypes as c
from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

import msgspec

from ascert.spec.protocol import ErrorKind
from ascert.spec.steps import OPS, Op, wire_types

ABI_VERSION = 1
ERROR_KINDS = dict(enumerate(get_args(ErrorKind), 1))


class Status(IntEnum):
    OK = 0
    REFUSED = 1
    STOPPED = 2
    SKIPPED = 3


class Bytes(c.Structure):
    _fields_ = (("data", c.c_void_p), ("size", c.c_uint64))


class Conversion(c.Structure):
    _fields_ = (("srcType", c.c_uint8), ("dstType", c.c_uint8), ("roundModes", c.c_uint32))


class Description(c.Structure):
    _fields_ = (
        ("abi", c.c_uint32),
        *((name, c.c_char_p) for name in ("name", "version", "product")),
        *((name, c.c_bool) for name in ("checks", "aborts", "noPowerOn")),
        ("gmBytes", c.c_uint64),
        *((name, c.c_uint32) for name in ("dtypes", "paths", "modes")),
        ("casts", c.POINTER(Conversion)),
        ("castCount", c.c_uint32),
        *((name, c.c_char_p) for name in ("emulated", "build")),
    )


class Reply(c.Structure):
    _fields_ = (
        ("data", c.c_void_p),
        ("size", c.c_uint64),
        ("value", c.c_int64),
        ("kind", c.c_uint8),
        ("param", c.c_char * 32),
        ("message", c.c_char * 256),
        ("warning", c.c_char * 256),
    )


class Member(NamedTuple):
    """A field of a step, in C. A field with `choices` holds the position of one of them."""

    name: str
    c_type: str
    choices: tuple[str, ...] = ()


class EntryPoint(NamedTuple):
    """The function `ascert_NAME` that runs an op. Its struct has the op's fields, less `lacks`."""

    name: str
    op: Op
    extension: str
    lacks: str = ""


# Adding a field to a released struct would break built libraries, so a step that has a newer field
# goes to a separate function.
CONVERTING_COPY = "ConvertingCopyOut"
ENTRY_POINTS = {name: EntryPoint(name, op, op.extension) for name, op in OPS.items()} | {
    "CopyOut": EntryPoint("CopyOut", OPS["CopyOut"], "", lacks="dstType"),
    CONVERTING_COPY: EntryPoint(CONVERTING_COPY, OPS["CopyOut"], "cube"),
}


def entry_point_for(step: Mapping[str, Any]) -> str:
    return CONVERTING_COPY if step["op"] == "CopyOut" and "dstType" in step else str(step["op"])


def struct_members(name: str) -> tuple[Member, ...]:
    entry = ENTRY_POINTS[name]
    return tuple(member for member in members(entry.op.name) if member.name != entry.lacks)


@cache
def members(op: str) -> tuple[Member, ...]:
    found = []
    for field in msgspec.structs.fields(OPS[op].step):
        options = (field.type, *get_args(field.type))
        if literals := [option for option in options if get_origin(option) is Literal]:
            found.append(Member(field.encode_name, "uint8_t", get_args(literals[0])))
        else:
            wire = "bool" if bool in options else wire_types(op)[field.name]
            found.append(Member(field.encode_name, "ascert_bytes" if wire == "hex" else wire))
    return tuple(found)


class StepStruct(NamedTuple):
    """A step in ctypes. `struct` is None for a step without fields."""

    struct: Callable[..., c.Structure] | None
    enumerators: dict[str, dict[str, int]]
    buffers: list[str]


def step_struct(entry_point: str) -> StepStruct:
    fields, enumerators = [], {}
    for name, c_type, choices in struct_members(entry_point):
        is_buffer = c_type == "ascert_bytes"
        fields.append((name, Bytes if is_buffer else getattr(c, f"c_{c_type.removesuffix('_t')}")))
        if choices:
            enumerators[name] = {choice: code for code, choice in enumerate(choices)}
    struct = type(entry_point, (c.Structure,), {"_fields_": fields}) if fields else None
    return StepStruct(struct, enumerators, [name for name, kind in fields if kind is Bytes])
