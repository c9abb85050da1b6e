"""The reducer's moves: simpler versions of one step, or of a program's addresses."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import INBOUND

_ROUND = 32  # only a guess at what keeps addresses aligned; the model decides validity
_KEPT = {"startBit", "endBit", "m", "n", "k", "type", "byte"}


def single_elements(step: st.Step, index: int) -> Iterator[st.Step]:
    """The step cut down to the element, or around the byte, that was wrong."""
    if isinstance(step, st.Read):
        start = index - index % _ROUND
        yield replace(step, addr=step.addr + start, size=min(_ROUND, step.size - start))
    elif isinstance(step, st.Mmad):
        row, column = divmod(index, step.n)
        a = _elements(step.a, SIZE[step.aType])[row * step.k : (row + 1) * step.k]
        b = _elements(step.b, SIZE[step.bType])[column :: step.n]
        yield from (
            replace(step, m=1, n=1, k=1, a=x, b=y) for x, y in list(zip(a, b, strict=True))[:4]
        )
        yield replace(step, m=1, n=1, a="".join(a), b="".join(b))
    else:
        yield from _slices(step, lambda count: [slice(index, index + 1)])


def simpler_steps(step: st.Step) -> Iterator[st.Step]:
    yield from _slices(
        step, lambda count: [slice(count // 2), slice(count // 2, None)] * (count > 1)
    )
    if isinstance(step, st.Write | st.CopyOut) and (size := len(step.data) // 2) > _ROUND:
        half = -(-size // (2 * _ROUND)) * _ROUND
        place = "addr" if isinstance(step, st.Write) else "dst"
        yield replace(step, data=step.data[: 2 * half])
        yield replace(step, data=step.data[2 * half :], **{place: getattr(step, place) + half})
    if isinstance(step, st.Read) and step.size <= _ROUND:
        return  # a whole block still shows where the wrong bytes came from
    if isinstance(step, st.DataCopyPad):
        yield replace(step, mode="Normal")
    for name in st.wire_types(st.op_name(step)):
        value = getattr(step, name)
        if type(value) is int and name not in _KEPT:
            yield from (replace(step, **{name: lower}) for lower in _lower(value))


def relocations(program: list[st.Step]) -> Iterator[list[st.Step]]:
    """The program moved to the bottom of a memory."""
    for memory in ("GM", "UB"):
        places = [(step, _address_field(step, memory)) for step in program]
        base = min((getattr(step, name) for step, name in places if name), default=0)
        if base := base - base % _ROUND:
            yield [
                replace(s, **{name: getattr(s, name) - base}) if name else s for s, name in places
            ]


def _address_field(step: st.Step, memory: str) -> str | None:
    if isinstance(step, st.Write | st.Fill | st.Read):
        return "addr" if step.mem == memory else None
    if isinstance(step, st.Copy):
        return "dst" if (step.type == INBOUND) == (memory == "UB") else "src"
    return "dst" if isinstance(step, st.CopyOut) and memory == "GM" else None


def _lower(value: int) -> list[int]:
    if value < 0:
        return [0, *[-1] * (value < -1)]
    top = 1 << value.bit_length() >> 1
    halved = value // (2 * _ROUND) * _ROUND if value > 2 * _ROUND else value // 2
    options = [
        0,
        1,
        2,
        _ROUND,
        value - top,
        halved,
        top,
        top + value % _ROUND,
        *[value - 1] * (value < 8),
    ]
    return [option for option in dict.fromkeys(options) if 0 <= option < value]


def _slices(step: st.Step, choose: Callable[[int], list[slice]]) -> Iterator[st.Step]:
    if isinstance(step, st.Cast):
        size, names = SIZE[step.srcType], ["src"]
    elif isinstance(step, st.Elementwise):
        size, names = SIZE[step.dtype], ["src0", "src1"]
    else:
        return
    operands = {name: _elements(getattr(step, name), size) for name in names}
    for part in choose(len(operands[names[0]])):
        yield replace(step, **{name: "".join(items[part]) for name, items in operands.items()})


def _elements(text: str, size: int) -> list[str]:
    return [text[at : at + 2 * size] for at in range(0, len(text), 2 * size)]
