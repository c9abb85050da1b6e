"""The reducer's moves: simpler versions of one step, or of a program's addresses."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from ascert.model.fixpipe import written_size
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, count_multiple
from ascert.spec.paths import PATHS, Mem

_ROUND = 32  # only a guess at what keeps addresses aligned; the model decides validity
_WINDOWS = (8, 64, 256, 4096)  # elements
_KEPT = {"startBit", "endBit", "m", "n", "k", "type", "byte"}


def single_elements(step: st.Step, index: int) -> Iterator[st.Step]:
    """The step cut down to the element or pair of them, or around the byte, that was wrong."""
    if isinstance(step, st.Read):
        start = index - index % _ROUND
        yield replace(step, addr=step.addr + start, size=min(_ROUND, step.size - start))
    elif isinstance(step, st.Mmad):
        row, column = divmod(index, step.n)
        a = _elements(step, "a")[row * step.k : (row + 1) * step.k]
        b = _elements(step, "b")[column :: step.n]
        for left, right in zip(a[:4], b[:4], strict=True):
            yield replace(step, m=1, n=1, k=1, a=left, b=right)
        yield replace(step, m=1, n=1, a="".join(a), b="".join(b))
    elif st.op_of(step).result_type:
        fewest = count_multiple(*st.types_in(step))
        start = index - index % fewest
        yield _sliced(step, slice(start, start + fewest))
        # A bug in one lane, or in a tail, needs the element to keep its place in a register.
        count = len(_elements(step, st.op_of(step).vectors[0]))
        for size in (size for size in _WINDOWS if size < count):
            yield _sliced(step, slice(start - start % size, start + fewest))
            yield _sliced(step, slice(start - start % size, start - start % size + size))


def simpler_steps(step: st.Step) -> Iterator[st.Step]:
    """Numbers only move towards zero, so a scalar or a pad value stays within its type."""
    op, fewest = st.op_of(step), count_multiple(*st.types_in(step))
    count = len(_elements(step, op.vectors[0])) if op.result_type else 0
    # A crash or a refusal names no element, and the first may do.
    if count > fewest or (isinstance(step, st.Mmad) and step.m * step.n * step.k > 1):
        yield next(single_elements(step, 0))
    if middle := count // (2 * fewest) * fewest:
        yield _sliced(step, slice(middle))
        yield _sliced(step, slice(middle, None))
        # The elements that matter may lie in both halves.
        quarter = max(count // (4 * fewest), 1) * fewest
        for at in range(0, count, quarter) if count > 2 * fewest else ():
            yield _sliced(step, slice(at), slice(at + quarter, None))
    if isinstance(step, st.Write | st.CopyOut) and (size := _written(step)) > _ROUND:
        half = -(-size // (2 * _ROUND)) * _ROUND
        cut = len(step.data) * half // size
        (place,) = _address_fields(step).values()
        yield replace(step, data=step.data[:cut])
        yield replace(step, data=step.data[cut:], **{place: getattr(step, place) + half})
    if isinstance(step, st.Read) and step.size <= _ROUND:
        return  # a whole block still shows where the wrong bytes came from
    if isinstance(step, st.DataCopyPad):
        yield replace(step, mode="Normal")
    for name in st.wire_types(op.name):
        value = getattr(step, name)
        if type(value) is int and name not in _KEPT:
            yield from (replace(step, **{name: lower}) for lower in _lower(value))


def relocations(program: list[st.Step]) -> Iterator[list[st.Step]]:
    """The program moved to the bottom of a memory."""
    for memory in get_args(Mem):
        places = [(step, _address_fields(step).get(memory)) for step in program]
        lowest = min((getattr(step, name) for step, name in places if name), default=0)
        if base := lowest - lowest % _ROUND:
            yield [
                replace(step, **{name: getattr(step, name) - base}) if name else step
                for step, name in places
            ]


def _written(step: st.Write | st.CopyOut) -> int:
    return written_size(step) if isinstance(step, st.CopyOut) else len(step.data) // 2


def _address_fields(step: st.Step) -> dict[Mem, str]:
    if isinstance(step, st.Write | st.Fill | st.Read):
        return {step.mem: "addr"}
    if isinstance(step, st.Copy):
        return {PATHS[step.type].source: "src", PATHS[step.type].destination: "dst"}
    return {"GM": "dst"} if isinstance(step, st.CopyOut) else {}


def _lower(value: int) -> list[int]:
    if value < 0:
        return [0, -1] if value < -1 else [0]
    top_bit = 1 << value.bit_length() >> 1
    halved = value // (2 * _ROUND) * _ROUND if value > 2 * _ROUND else value // 2
    options = [0, 1, 2, _ROUND, value - top_bit, halved, top_bit, top_bit + value % _ROUND]
    if value < 8:
        options.append(value - 1)
    return [option for option in dict.fromkeys(options) if 0 <= option < value]


def _sliced(step: st.Step, *parts: slice) -> st.Step:
    """For an op that works element by element: the same parts of each of its vectors."""
    elements = {name: _elements(step, name) for name in st.op_of(step).vectors}
    vectors = {
        name: "".join("".join(own[part]) for part in parts) for name, own in elements.items()
    }
    return replace(step, **vectors)


def _elements(step: st.Step, operand: str) -> list[str]:
    text, dtype = getattr(step, operand), getattr(step, st.op_of(step).operands[operand])
    digits = 2 * SIZE[dtype]
    return [text[at : at + digits] for at in range(0, len(text), digits)]
