"""`ascert.h` in ctypes. The step structs are derived from the steps themselves."""

import ctypes as c
from collections.abc import Callable
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args, get_origin

import msgspec

from ascert.spec.protocol import ErrorKind
from ascert.spec.steps import STEP_TYPES, wire_types

ABI_VERSION = 1
HEADER = Path(__file__).parent / "ascert.h"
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


class StepStruct(NamedTuple):
    """A step in C. `struct` is None for a step without fields."""

    struct: Callable[..., c.Structure] | None
    enumerators: dict[str, dict[str, int]]
    buffers: tuple[str, ...]


@cache
def layout(op: str) -> StepStruct:
    members: list[tuple[str, Any]] = []
    enumerators = {}
    for field in msgspec.structs.fields(STEP_TYPES[op]):
        name, wire = field.encode_name, wire_types(op).get(field.name)
        if names := _literals(field.type):
            enumerators[name] = {text: code for code, text in enumerate(names)}
            members.append((name, c.c_uint8))
        elif wire == "hex":
            members.append((name, Bytes))
        else:
            members.append((name, getattr(c, f"c_{wire[:-2]}") if wire else c.c_bool))
    struct = type(op, (c.Structure,), {"_fields_": members}) if members else None
    return StepStruct(struct, enumerators, tuple(name for name, kind in members if kind is Bytes))


def _literals(hint: Any) -> tuple[str, ...]:
    options = (hint, *get_args(hint))
    return next((get_args(option) for option in options if get_origin(option) is Literal), ())
