"""What kind of wrong answer a failure is. It tells apart bugs whose conditions look alike."""

import math
import re
from collections.abc import Iterator

import numpy as np

from ascert.conformance.diagnosis.recomputing import other_settings, with_setting
from ascert.conformance.diagnosis.terms import OUTSIDE
from ascert.conformance.diagnosis.trials import Row, Trial
from ascert.model.expected import Elements, RegisterBits
from ascert.model.features import Call
from ascert.model.numerics.formats import FLOATS, Bits, as_bits, decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, bit_width

# An answer that another state of CTRL would give, whichever call shows it.
SWITCHED = "switched"
TELLING = (SWITCHED, "negated", "end-of-range")  # few bugs give these by chance
_SWITCHES = ("saturate", "keep_nan", "function")
_NUMBERS = re.compile(r"\b(0x)?[\da-f]*\d[\da-f]*\b")


def manner(trial: Trial, row: Row) -> set[str]:
    """All the descriptions that fit the first wrong unit of the row."""
    examined = trial.examined
    if examined.has_died:
        return {_NUMBERS.sub("", examined.failure_at(0, 0).problem.in_("en"))}
    reply, call = examined.attempt.replies[row.step], examined.calls.get(trial.step)
    if trial.symptom != "data":
        error = reply.error
        said = [error.kind, error.param, _NUMBERS.sub("", error.message or "")] if error else []
        return set(filter(None, said))
    expected = examined.outcomes[row.step].expected
    if isinstance(expected, RegisterBits):
        return {SWITCHED, "read"}
    if isinstance(expected, Elements):
        return set(_of_element(expected, row.place, examined.given(row.step, row.place)))
    return set(_of_memory(trial, row, call, bytes.fromhex(reply.data or "")))


def _of_element(expected: Elements, at: int, got: Bits) -> Iterator[str]:
    operation, right = expected.operation, expected.bits[at : at + 1]
    one = Elements(operation, tuple(each[at : at + 1] for each in expected.operands), right)
    fitting = [
        (about, value)
        for _, about, value in other_settings(operation)
        if not with_setting(about, value, one).wrong(got.tobytes()).size
    ]
    for about, value in fitting:
        yield f"{about}={value}"
        yield from [SWITCHED] if about in _SWITCHES else ()
    number, wanted = (float(decode(each, operation.result_type)[0]) for each in (got, right))
    if abs(int(got[0]) - int(right[0])) == 1 and math.isfinite(number - wanted):
        yield "next"
    elif number == -wanted:
        yield "negated"
    elif not fitting:
        yield _size_of(number, operation.result_type)


def _size_of(number: float, dtype: DType) -> str:
    if number == 0 or not math.isfinite(number):
        return str(abs(number))
    if dtype in FLOATS:
        is_at_end = abs(number) == FLOATS[dtype].max
    else:  # an integer's ends are within 1 of a power of two
        is_at_end = any(0 <= 2.0 ** (bit_width(dtype) - x) - abs(number) <= 1 for x in (0, 1))
    return "end-of-range" if is_at_end else "other"


def _of_memory(trial: Trial, row: Row, call: Call | None, data: bytes) -> Iterator[str]:
    read = trial.examined.case.steps[row.step]
    assert isinstance(read, st.Read)
    transfer = call.outcome.transfer if call else None
    place = transfer.destination.locate(read.addr + row.place) if transfer else None
    got = np.frombuffer(data, np.uint8)[row.places]
    if transfer and place and (combined := transfer.combined):
        region, dtype = transfer.destination, combined.operation.result_type
        block = int(np.ravel_multi_index(place[0], [count for count, _ in region.dims] or [1]))
        at, within = divmod(block * region.length + place[1], SIZE[dtype])
        element = data[max(0, row.place - within) :][: SIZE[dtype]].ljust(SIZE[dtype], b"\0")
        old, new = (each[at : at + 1].tobytes() for each in combined.operands)
        if element in (old, new):
            yield from ["unwritten"] if element == old else [SWITCHED, "overwritten"]
        else:
            yield from _of_element(combined, at, as_bits(element, dtype))
    elif (got == _background(trial, read, row)).all():
        yield "unwritten"
    else:
        yield "constant" if got.size > 1 and (got == got[0]).all() else "other"
    if "part=fill" in row.terms:
        yield "fill"
    if any(each.wrong and OUTSIDE in each.terms for each in trial.rows):
        yield "strays"


def _background(trial: Trial, read: st.Read, row: Row) -> np.ndarray:
    """What the back door had put at the wrong places; -1 if nothing."""
    found = np.full(row.places.size, -1)
    for step in trial.examined.case.steps[: trial.step]:
        if isinstance(step, st.Write | st.Fill) and step.mem == read.mem:
            size = step.size if isinstance(step, st.Fill) else len(step.data) // 2
            if -read.size < read.addr - step.addr < size:
                offsets = row.places + (read.addr - step.addr)
                own = (offsets >= 0) & (offsets < size)
                found[own] = (
                    step.byte
                    if isinstance(step, st.Fill)
                    else np.frombuffer(bytes.fromhex(step.data), np.uint8)[offsets[own]]
                )
    return found
