"""A call with exactly one thing changed. The result is well formed, but may not be valid."""

from functools import lru_cache
from itertools import permutations
from typing import Any, get_args

from msgspec import UNSET
from msgspec.structs import asdict, astuple, replace

from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.programs.choices import Choices
from ascert.fuzz.actions import Action
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.limits import with_value
from ascert.model.fixpipe import CONVERTED_TYPES
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, bit_width
from ascert.spec.paths import PATHS
from ascert.spec.program import four_bit_problem

_MOST_ROWS = 64  # to which a matrix is grown


def changeable(call: st.Step) -> list[str]:
    """The names of what `changed` can change in this call.

    These are its fields, `op` to switch to another op with the same fields, and `pair` to change
    two numbers together.
    """
    names = [name for name in call.__struct_fields__ if _has_value(getattr(call, name))]
    if isinstance(call, st.Copy | st.SetLoopModePara):
        return [*names, "pair"]
    return [*names, "op"] if len(_siblings(type(call))) > 1 or not names else names


def changed(caps: Capabilities, choices: Choices, call: st.Step, name: str) -> st.Step:
    """The call with the field `name` changed, or unchanged if that field has no other value."""
    op, value = st.op_of(call), getattr(call, name, None)
    if name == "pair":
        return _other_pair(caps, choices, call)
    if name in op.vectors:
        bits = bit_width(getattr(call, op.operands[name]))
        data = changed_bytes(choices, bytes.fromhex(str(value)), min(bits, 8))
        return replace(call, **{name: data.hex()})
    if type(value) is int and name != "type":
        return with_value(call, name, _other_number(caps, choices, call, name))
    others = [other for other in _alternatives(caps, call, name) if other != call]
    others = [other for other in others if _is_well_formed(other) and caps.has(other)]
    if isinstance(call, st.DataCopyPad) and name == "dtype":  # those that can take its length
        others = [o for o in others if not call.blockLen % SIZE[getattr(o, name)]] or others
    return choices.pick(others) if others else call


def changed_action(caps: Capabilities, choices: Choices, action: Action, name: str) -> Action:
    """Changes one field, and either keeps the data or drops it so that new data is drawn.

    The same data catches a cache of results, and new data catches a stale read.
    """
    call = changed(caps, choices, action.call, name)
    return action._replace(call=call) if choices.one_in(2) else Action(call)


def changed_bytes(choices: Choices, data: bytes, bits: int = 8) -> bytes:
    """One byte differs in its low `bits`, mostly near an end or a power of two."""
    if not data:
        return data
    at = choices.near_edge(0, len(data) - 1)
    byte = data[at] ^ 1 << choices.below(bits)
    if choices.one_in(4):
        sign = 1 << bits - 1
        byte = choices.pick(
            [edge for edge in (0, sign - 1, sign, 2 * sign - 1) if edge != data[at]]
        )
    return data[:at] + bytes([byte]) + data[at + 1 :]


def _has_value(value: object) -> bool:
    return isinstance(value, int | str)  # the padding fields are unset on a path that does not pad


@lru_cache
def _siblings(step_type: type[st.Step]) -> list[Any]:
    own = st.OPS[st.OP_NAMES[step_type]]
    same_fields = (op for op in st.ops_in(own.family) if op.operands == own.operands)
    return [
        op.step for op in same_fields if op.step.__struct_fields__ == step_type.__struct_fields__
    ]


def _other_pair(caps: Capabilities, choices: Choices, call: st.Step) -> st.Step:
    """Swaps two fields of one C type, or changes both but keeps their sum.

    A weak cache key or checksum would not notice the change.
    """
    op = st.op_of(call)
    types, numbers = st.wire_types(op.name), st.numeric_fields(op.name)
    names = [n for n in numbers if type(getattr(call, n)) is int and n not in op.operands]
    pairs = [(a, b) for a, b in permutations(names, 2) if types[a] == types[b]]
    first, second = choices.pick(pairs)
    one, other = getattr(call, first), getattr(call, second)
    moved = choices.pick((other - one, caps.unit, 1 << choices.below(caps.unit.bit_length())))
    low, high = st.c_range(op.name, first)
    if not low <= min(one + moved, other - moved) <= max(one + moved, other - moved) <= high:
        return call
    return replace(call, **{first: one + moved, second: other - moved})


def _other_number(caps: Capabilities, choices: Choices, call: st.Step, name: str) -> int:
    op, value = st.op_of(call), getattr(call, name)
    if isinstance(call, st.SetCtrlSpr) and name == "value":
        return int(value ^ 1 << choices.below(max(1, min(call.endBit - call.startBit + 1, 62))))
    if name in op.operands:  # the bits of one element
        dtype = getattr(call, op.operands[name])
        return int(value ^ 1 << choices.below(1 if dtype == "bool" else 8 * SIZE[dtype]))
    path = getattr(call, "type", None)
    low, high, multiple = caps.span(
        op.name, path if path in PATHS else None, name, getattr(call, "dtype", None)
    )
    if isinstance(call, st.Mmad):
        low, high = 1, _MOST_ROWS
    elif name in ("src", "dst"):
        high = caps.gm_bytes
        multiple = multiple if choices.one_in(4) else caps.unit
    way = choices.below(8)
    if way < 3:
        other = value + choices.pick((1, -1, 2)) * choices.pick((multiple, multiple, caps.unit))
    elif way < 5:  # flip one bit, which a cache key may leave out
        other = value ^ multiple << choices.below(max(1, (high // multiple).bit_length()))
        if way == 4 and (words := [1 << bit for bit in (8, 16, 32) if 1 << bit <= high]):
            other = value ^ choices.pick((words[-1], choices.pick(words)))
    elif way == 5:
        other = choices.pick([each for each in astuple(call) if type(each) is int])
    elif way == 6:
        other = choices.pick((2 * value, value // 2 // multiple * multiple, 0))
    else:
        other = choices.near_edge(low, max(low, high), multiple)
    if other == value or (not low <= other <= high and not choices.one_in(4)):
        other = value + multiple
    c_low, c_high = (low, high) if isinstance(call, st.Mmad) else st.c_range(op.name, name)
    return int(min(max(other, c_low), c_high))


def _alternatives(caps: Capabilities, call: st.Step, name: str) -> list[st.Step]:
    """The call with each other value of a field that holds a name or a boolean."""
    options: Any
    if name == "op":
        dtype, siblings = getattr(call, "dtype", None), _siblings(type(call))
        takers = [s for s in siblings if not dtype or dtype in caps.types_of(st.OP_NAMES[s])]
        return [sibling(*astuple(call)) for sibling in takers]
    if isinstance(call, st.Cast):
        return _other_casts(caps, call, name)
    if isinstance(call, st.Mmad):
        sizes = SIZE[call.aType], SIZE[call.bType]
        pairs = [(a, b) for a, b in caps.matrices if (SIZE[a], SIZE[b]) == sizes]
        return [replace(call, aType=a, bType=b) for a, b in pairs]
    if name == "type":
        fields = asdict(call)
        unpadded = {k: v for k, v in fields.items() if k not in st.PADDING_DEFAULTS}
        make: Any = type(call)
        others = [path for path in caps.paths if path != fields[name]]
        return [make(**(fields if PATHS[x].pads else unpadded) | {name: x}) for x in others]
    if name == "dtype":
        options = caps.types_of(st.op_name(call)) or caps.dtypes
    elif name == "dstType":  # of a CopyOut
        options = (*CONVERTED_TYPES, UNSET)
    elif name == "mode":
        options = get_args(st.PadMode)
    else:
        options = {"isPad": (False, True), "source": ("L0C", "L1")}.get(name, ())
    return [replace(call, **{name: option}) for option in options]


def _other_casts(caps: Capabilities, call: st.Cast, name: str) -> list[st.Step]:
    """The Casts that differ in `name`. The satMode changes too if the new types require it."""
    found: list[st.Step] = []
    for src, dst, mode in caps.casts:
        if (
            (src == call.srcType or name == "srcType")
            and (dst == call.dstType or name == "dstType")
            and (mode == call.roundMode or name == "roundMode")
        ):
            other = replace(call, srcType=src, dstType=dst, roundMode=mode)
            modes = sat_modes(caps.spec, src, dst)
            if name != "satMode" and call.satMode in modes:
                modes = (call.satMode,)
            found += [replace(other, satMode=each) for each in modes]
    return found


def _is_well_formed(call: st.Step) -> bool:
    """Whether its operands still suit their types."""
    for name, type_field in st.op_of(call).operands.items():
        value, dtype = getattr(call, name), getattr(call, type_field)
        if isinstance(value, str):
            if len(value) % (2 * SIZE[dtype]):
                return False
        elif (value or 0) >= (2 if dtype == "bool" else 256 ** SIZE[dtype]):
            return False
    return not four_bit_problem(call)
