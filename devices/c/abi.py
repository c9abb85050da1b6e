"""`ascert.h` in ctypes. The step structs are derived from the steps themselves."""

import ctypes as c
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from typing import Literal, NamedTuple, get_args, get_origin

import msgspec

from ascert.spec.protocol import ErrorKind
from ascert.spec.steps import STEP_TYPES, wire_types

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


@cache
def members(op: str) -> tuple[Member, ...]:
    found = []
    for field in msgspec.structs.fields(STEP_TYPES[op]):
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


def step_struct(op: str) -> StepStruct:
    fields, enumerators = [], {}
    for name, c_type, choices in members(op):
        is_buffer = c_type == "ascert_bytes"
        fields.append((name, Bytes if is_buffer else getattr(c, f"c_{c_type.removesuffix('_t')}")))
        if choices:
            enumerators[name] = {choice: code for code, choice in enumerate(choices)}
    struct = type(op, (c.Structure,), {"_fields_": fields}) if fields else None
    return StepStruct(struct, enumerators, [name for name, kind in fields if kind is Bytes])
