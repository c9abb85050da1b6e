"""Every Cast pair, vector op and matrix product on each type, and which of them meet."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ascert.conformance.programs.operations import Operation, arithmetic_of, casts_of
from ascert.spec import steps as st
from ascert.spec.dtypes import DType, short_name
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule

# The arguments of a Cast, each away from what a later op would do by itself.
LEFT_BEHIND: tuple[tuple[st.RoundMode, st.SatMode], ...] = (("FLOOR", "NO_SAT"), ("CEIL", "SAT"))
_SHARED_TYPES = [(dtype, dtype) for dtype in ("int16_t", "half", "float")]
_RARE = 2  # pairs that have the mode


class Computation(NamedTuple):
    """`name` is its value of the feature `computation`. A matrix product has no `operation`."""

    name: str
    op: st.Op
    sources: tuple[DType, ...]
    result: DType
    operation: Operation | None = None

    @property
    def types(self) -> set[DType]:
        return {*self.sources, self.result}


def casts_in(spec: Spec, extensions: Collection[str]) -> list[Computation]:
    casts = casts_of(spec, extensions)
    return [Computation(x.name, st.OPS["Cast"], (x.source,), x.result, x) for x in casts]


def computations_of(spec: Spec) -> list[Computation]:
    """Those of the core."""
    found = casts_in(spec, ())
    for each in (each for each in arithmetic_of(spec) if not each.is_atomic):
        name, op = f"{each.name}:{short_name(each.source)}", st.OPS[each.name]
        found.append(Computation(name, op, (each.source,) * len(op.vectors), each.result, each))
    for a, b, result in spec.rule("mmad.product", OperandsRule).operands:
        name = f"{short_name(a)}-by-{short_name(b)}"
        found.append(Computation(name, st.OPS["Mmad"], (a, b), result))
    return found


def sharing_a_type(spec: Spec) -> Iterator[tuple[Computation, Computation]]:
    """Ordered pairs that may well use the same part of a device."""
    pairs = product(computations_of(spec), repeat=2)
    return ((first, second) for first, second in pairs if first.types & second.types)


def takers_of(spec: Spec, first: Computation) -> Iterator[tuple[Computation, str]]:
    """Each computation that can take its result, with the operand that does.

    The sums of a matrix product are exact only for the plain numbers that another one gives.
    """
    for second in computations_of(spec):
        if second.operation or not first.operation:
            operands = zip(second.op.vectors, second.sources, strict=True)
            yield from ((second, name) for name, dtype in operands if dtype == first.result)


def sharing_operands(spec: Spec) -> Iterator[tuple[Computation, Computation]]:
    """Ordered pairs with two operands of one type. An operand cache does not look at the type."""
    twos = [each for each in computations_of(spec) if each.sources in _SHARED_TYPES]
    for first, second in product(twos, repeat=2):
        if (first.sources, first.op.family) == (second.sources, second.op.family):
            yield first, second


def after_rare_modes(spec: Spec) -> Iterator[tuple[Computation, st.RoundMode, list[Computation]]]:
    """Each Cast with a round mode that few have, and the others from the same type."""
    casts = [each for each in computations_of(spec) if each.op.family == "cast"]
    for first in casts:
        others = [each for each in casts if each.sources == first.sources and each != first]
        for mode in modes_of(spec, first):
            if sum(mode in modes_of(spec, each) for each in casts) <= _RARE:
                yield first, mode, others


def modes_of(spec: Spec, cast: Computation) -> Sequence[st.RoundMode]:
    return spec.casts[cast.sources[0], cast.result][0]
