"""Traces a wrong byte of memory back to the copy, iteration and block that should have set it."""

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from ascert.conformance.judging.explain_register import NO_EFFECT
from ascert.conformance.judging.explain_state import WrongByte, rank_by_state, refused_copy_reaches
from ascert.conformance.results import Blocks, CopyLayout, Failure
from ascert.model.expected import Elements, MemoryImage
from ascert.model.numerics.formats import as_bits, show_number
from ascert.model.outcome import Transfer
from ascert.model.prediction import Prediction
from ascert.model.region import Region
from ascert.spec import steps as st
from ascert.spec.language import Note, note
from ascert.spec.paths import Mem
from ascert.spec.program import describe

_SHOWN_BYTES = 16
_SHOWN_RUNS = 32
_TELLING_BYTES = 6  # fewer would be found in a source by chance
_LOOP_CALLS = (st.SetLoopModePara, st.ResetLoopModePara, st.InitSocState)


def explain_memory(
    failure: Failure, program: st.Program, run: Prediction, actual: bytes, first: int = 0
) -> Failure:
    """`program` ends with the read that was answered wrongly. Bytes before `first` are left out."""
    read, expected = program[-1], run.outcomes[len(program) - 1].expected
    assert isinstance(read, st.Read) and isinstance(expected, MemoryImage)
    wrong = expected.wrong(actual)
    runs = _runs(wrong[wrong >= first])
    start, size = runs[0]
    addr = read.addr + start
    span = f"{read.mem}[{_address(addr)}:{_address(addr + size)}]"
    shown = slice(start, start + min(size, _SHOWN_BYTES))
    failure = replace(
        failure,
        rules=["memory.back-door"],
        at=note("judge.text", text=span),
        expected=note("judge.text", text=expected.data[shown].hex(" ")),
        actual=_origin(program, actual[shown]),
        element=start,
    )
    copies = _copies_since_last_write(program, run, read.mem, addr)
    if not copies:
        is_reached = refused_copy_reaches(program, run, start)
        return replace(failure, rules=[NO_EFFECT, *failure.rules]) if is_reached else failure
    index, transfer = copies[-1]
    place = transfer.destination.locate(addr)
    if place is None:
        before = [copy for copy in copies if copy[1].destination.addr <= addr] or copies
        index, transfer = max(before, key=lambda copy: copy[1].destination.addr)
        rules = _stray_rules(transfer)
        failure = replace(failure, at=note("judge.at-untouched", span=span))
    else:
        rules = _written_rules(transfer, *place)
        failure = _with_position(failure, transfer, span, *place)
        if transfer.converted:
            element, within = divmod(place[1], transfer.converted.bits.itemsize)
            source = transfer.converted.operands[0][element : element + 1]
            rules = [*transfer.converted.operation.rules((source,)), *rules]
            got = actual[start - within :] if start >= within else b""
            failure = _as_element(failure, transfer.converted, element, got)
    is_fill = place is not None and not 0 <= place[1] - transfer.left < transfer.data_length
    is_looped = place is not None and any(place[0][:2])
    byte = WrongByte(program, run, actual, start, index, place is None, is_fill, is_looped)
    rules = rank_by_state(rules, byte)
    rules += [rule for _, other in copies for rule in (*other.loop_rules, *other.gap_rules)]
    loop_calls = [step for step in program[:index] if isinstance(step, _LOOP_CALLS)][-2:]
    layout = CopyLayout(
        _blocks(transfer.source_memory or "", transfer.source) if transfer.source else None,
        _blocks(read.mem, transfer.destination),
        transfer.left,
        transfer.data_length,
        [(read.addr + offset, length) for offset, length in runs],
    )
    calls = [describe(step) for step in (*loop_calls, program[index])]
    return replace(
        failure, rules=rules, calls=calls, layout=layout, ctrl=dict(run.outcomes[index].ctrl)
    )


def _copies_since_last_write(
    program: st.Program, run: Prediction, memory: Mem, addr: int
) -> list[tuple[int, Transfer]]:
    """The copies into `memory`, latest first, back to the step that last set the byte."""
    copies = []
    for index in reversed(range(len(program))):
        step, transfer = program[index], run.outcomes[index].transfer
        if isinstance(step, st.Write | st.Fill) and step.mem == memory:
            size = step.size if isinstance(step, st.Fill) else len(step.data) // 2
            if step.addr <= addr < step.addr + size:
                break
        elif transfer and transfer.memory == memory:
            copies.append((index, transfer))
            if transfer.destination.locate(addr):
                break
    return copies


def _written_rules(transfer: Transfer, indices: tuple[int, ...], offset: int) -> list[str]:
    """A wrong first iteration points at what every iteration does; a later one, at the loop."""
    in_fill = not 0 <= offset - transfer.left < transfer.data_length
    values = [*transfer.fill_rules, transfer.block_rules[-1]] if in_fill else []
    values += transfer.value_rules
    if transfer.source and (any(indices[2:]) or offset >= transfer.source.length) and not in_fill:
        values = [*transfer.gap_rules, *values]
    if any(indices[:2]):
        return [*transfer.loop_rules, *values, *transfer.block_rules]
    if transfer.loop_rules[:1] == ("loop.power-on",):
        return [*values, *transfer.block_rules, *transfer.loop_rules]
    return [*values, *transfer.loop_rules, *transfer.block_rules]


def _stray_rules(transfer: Transfer) -> list[str]:
    if transfer.loop_rules[:1] == ("loop.power-on",):
        return [*transfer.block_rules[::-1], *transfer.loop_rules]
    return [*transfer.loop_rules, *transfer.block_rules[::-1]]


def _with_position(
    failure: Failure, transfer: Transfer, span: str, indices: tuple[int, ...], offset: int
) -> Failure:
    source, within = transfer.source, offset - transfer.left
    if source is None:
        return failure
    outer, inner, block = indices
    expected = note("judge.fill", failure.expected)
    if 0 <= within < transfer.data_length:
        extra, within = divmod(within, source.length)  # Compact writes its blocks as one
        block += extra
        strides = [stride for _, stride in source.dims]
        origin = source.addr + outer * strides[0] + inner * strides[1] + block * strides[2] + within
        key = "judge.combined" if "atomic.apply" in transfer.value_rules else "judge.from"
        expected = note(key, failure.expected, memory=transfer.source_memory, addr=_address(origin))
    at = note("judge.at-block", span=span, outer=outer, inner=inner, block=block)
    return replace(failure, at=at, expected=expected)


def _as_element(failure: Failure, converted: Elements, at: int, got: bytes) -> Failure:
    """Shows numbers in place of bytes, if `got` starts with the whole element."""
    dtype, size = converted.operation.result_type, converted.bits.itemsize
    failure = replace(failure, input=show_number(converted.operands[0][at:], "float"))
    if len(got) < size:
        return failure
    wanted, found = (
        show_number(x, dtype) for x in (converted.bits[at:], as_bits(got[:size], dtype))
    )
    return replace(
        failure, expected=note("judge.text", text=wanted), actual=note("judge.text", text=found)
    )


def _origin(program: st.Program, data: bytes) -> Note:
    """The bytes, and where the program had put them if they can be recognised."""
    shown = note("judge.text", text=data.hex(" "))
    if len(data) >= _TELLING_BYTES and len(set(data)) > 1:
        for step in program:
            if isinstance(step, st.Write) and (at := bytes.fromhex(step.data).find(data)) >= 0:
                return note("judge.from", shown, memory=step.mem, addr=_address(step.addr + at))
    return shown


def _runs(offsets: NDArray[np.intp]) -> list[tuple[int, int]]:
    starts = np.flatnonzero(np.diff(offsets, prepend=-2) > 1)
    sizes = np.diff(starts, append=offsets.size)
    return list(
        zip(offsets[starts[:_SHOWN_RUNS]].tolist(), sizes[:_SHOWN_RUNS].tolist(), strict=True)
    )


def _address(addr: int) -> str:
    return str(addr) if addr < 1 << 20 else hex(addr)


def _blocks(memory: str, region: Region) -> Blocks:
    return Blocks(memory, region.addr, region.length, region.dims)
