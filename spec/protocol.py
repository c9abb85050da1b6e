"""The messages of the device protocol, version 1. Unknown fields in a reply are ignored."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal, get_args

import msgspec

from ascert.spec.dtypes import DType
from ascert.spec.paths import Direction
from ascert.spec.steps import EXTENSIONS, OPS, STEP_TYPES, PadMode, RoundMode, Step

PROTOCOL_VERSION = 1
GREETING = {"msg": "hello", "protocol": PROTOCOL_VERSION}
DEFAULT_GM_BYTES = 1 << 44
MAIN_PRODUCT = "ascend950"

ErrorKind = Literal["range", "alignment", "bits", "enum", "state", "bounds", "unsupported"]


class _Message(msgspec.Struct, frozen=True, tag_field="msg", omit_defaults=True):
    pass


class Hello(_Message, frozen=True, tag="hello"):
    """What a device says of itself.

    A list that is `None` means all, except for the optional types.
    """

    protocol: int
    product: str
    ops: list[str]
    checks: bool
    name: str = ""
    version: str | int | float = ""
    dtypes: list[str] | None = None
    gmBytes: Annotated[int, msgspec.Meta(ge=0)] = DEFAULT_GM_BYTES
    casts: list[tuple[str, str, list[str]]] | None = None
    paths: list[str] | None = None
    modes: list[str] | None = None
    aborts: bool = False
    powerOn: bool = True
    emulated: str | None = None
    build: str | None = None
    sweep: bool = False
    extensions: list[str] = []
    fixedCtrl: Annotated[int, msgspec.Meta(ge=-(1 << 63), le=(1 << 63) - 1)] | None = None

    def unknown_names(self) -> list[str]:
        """A later protocol may add names, so these are pointed out and not refused."""
        known = {
            *STEP_TYPES,
            *EXTENSIONS,
            *(name for kind in (DType, Direction, PadMode, RoundMode) for name in get_args(kind)),
        }
        casts = [name for src, dst, modes in self.casts or () for name in (src, dst, *modes)]
        listed = [*self.ops, *(self.dtypes or ()), *(self.paths or ()), *(self.modes or ()), *casts]
        return [name for name in dict.fromkeys(listed + self.extensions) if name not in known]


class Run(_Message, frozen=True, tag="run"):
    id: str
    steps: list[Step]


class Refusal(msgspec.Struct, frozen=True, omit_defaults=True):
    kind: str | None = None
    param: str | None = None
    message: Any = None


class Reply(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """The answer to one step."""

    data: str | None = None
    value: int | None = None
    error: Refusal | None = None
    warning: Any = None


class Result(_Message, frozen=True, tag="result"):
    id: str
    steps: list[Reply]


class Skip(_Message, frozen=True, tag="skip"):
    id: str
    reason: str = ""


class Sweep(_Message, frozen=True, tag="sweep"):
    """For a device whose hello says `sweep`: the last step's operands are a range of inputs."""

    id: str
    steps: list[Step]
    first: int
    count: int


class Swept(_Message, frozen=True, tag="swept"):
    """This line is followed by `size` raw bytes."""

    id: str
    size: int


def full_hello(name: str, product: str = MAIN_PRODUCT, extensions: Sequence[str] = ()) -> Hello:
    """The hello of a device that has the whole core and checks its arguments."""
    ops = [op.name for op in OPS.values() if op.comes_with(extensions)]
    return Hello(PROTOCOL_VERSION, product, ops, True, name, extensions=list(extensions))


def protocol_schema(further: Any = Hello) -> dict[str, Any]:
    """The JSON Schema of any line on the wire: a device's message, or one of the `further` ones."""
    schema = msgspec.json.schema(Hello | Run | Result | Skip | Sweep | Swept | further)
    return {"anyOf": [{"const": GREETING}, *schema["anyOf"]], "$defs": schema["$defs"]}


def differing_field(one: msgspec.Struct, other: msgspec.Struct) -> str | None:
    """The first field in which two records of a kind, such as two hellos, differ."""
    names = one.__struct_fields__
    return next((name for name in names if getattr(one, name) != getattr(other, name)), None)
