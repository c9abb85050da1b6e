"""Every Cast, vector op and matrix product on each type, and the pairs to run in sequence."""

from collections.abc import Collection, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ascert.conformance.programs.operations import Operation, arithmetic_of, casts_of
from ascert.spec import steps as st
from ascert.spec.dtypes import DType, short_name
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule

# Cast arguments that differ from a later op's own behaviour, so that a leak of them shows.
LEFT_BEHIND: tuple[tuple[st.RoundMode, st.SatMode], ...] = (("FLOOR", "NO_SAT"), ("CEIL", "SAT"))
_SHARED_TYPES = [(dtype, dtype) for dtype in ("int16_t", "half", "float")]
_RARE = 2  # a round mode is rare if at most so many type pairs have it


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
    """Every computation of the core."""
    found = casts_in(spec, ())
    for each in (each for each in arithmetic_of(spec) if not each.is_atomic):
        name, op = f"{each.name}:{short_name(each.source)}", st.OPS[each.name]
        found.append(Computation(name, op, (each.source,) * len(op.vectors), each.result, each))
    for a, b, result in spec.rule("mmad.product", OperandsRule).operands:
        name = f"{short_name(a)}-by-{short_name(b)}"
        found.append(Computation(name, st.OPS["Mmad"], (a, b), result))
    return found


def sharing_a_type(spec: Spec) -> Iterator[tuple[Computation, Computation]]:
    """Ordered pairs that have a type in common, and so may use the same unit of a device."""
    pairs = product(computations_of(spec), repeat=2)
    return ((first, second) for first, second in pairs if first.types & second.types)


def takers_of(spec: Spec, first: Computation) -> Iterator[tuple[Computation, str]]:
    """Each computation that can take the result of `first`, with the name of that operand.

    Mmad takes only the result of another Mmad, since its sums are exact only for simple numbers.
    """
    for second in computations_of(spec):
        if second.operation or not first.operation:
            operands = zip(second.op.vectors, second.sources, strict=True)
            yield from ((second, name) for name, dtype in operands if dtype == first.result)


def sharing_operands(spec: Spec) -> Iterator[tuple[Computation, Computation]]:
    """Ordered pairs of binary ops of one family on one type, which may share an operand cache."""
    twos = [each for each in computations_of(spec) if each.sources in _SHARED_TYPES]
    for first, second in product(twos, repeat=2):
        if (first.sources, first.op.family) == (second.sources, second.op.family):
            yield first, second


def after_rare_modes(spec: Spec) -> Iterator[tuple[Computation, st.RoundMode, list[Computation]]]:
    """Each Cast that has a rare round mode, with that mode and the other Casts from its type."""
    casts = [each for each in computations_of(spec) if each.op.family == "cast"]
    for first in casts:
        others = [each for each in casts if each.sources == first.sources and each != first]
        for mode in modes_of(spec, first):
            if sum(mode in modes_of(spec, each) for each in casts) <= _RARE:
                yield first, mode, others


def modes_of(spec: Spec, cast: Computation) -> Sequence[st.RoundMode]:
    return spec.casts[cast.sources[0], cast.result][0]
