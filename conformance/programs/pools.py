"""The operands of an operation, and long calls that are put together from them."""

from functools import cache
from itertools import product

import numpy as np

from ascert.conformance.programs.arithmetic_operands import operand_pairs, pairs_for
from ascert.conformance.programs.bit_patterns import shuffled, spread
from ascert.conformance.programs.cast_inputs import cast_inputs
from ascert.conformance.programs.choices import Choices, SeededChoices
from ascert.conformance.programs.hard_pairs import hard_pairs
from ascert.conformance.programs.operations import Operation
from ascert.model.features.lanes import DROPPED, SIGNS, VALUES, Codes, Lanes
from ascert.model.numerics.formats import Bits
from ascert.spec.dtypes import SIZE, is_integer

TAIL = 27  # elements in a ragged last vector, which the widest type has room for
ORDINARY, _OVERFLOW = VALUES.index("ordinary"), VALUES.index("overflow")
_SPACING = 23  # a prime, so that elements so far apart visit each lane in turn


class Pool:
    """Its methods give *places*: indices into `operands`, picked by the class of their result."""

    def __init__(self, operation: Operation) -> None:
        src, self.operation = operation.source, operation
        self.operands: list[Bits]
        self.hard = np.arange(0)  # the places that every long call holds
        if operation.has_pairs:
            hard = hard_pairs(operation.function, src)
            self.operands = list(map(np.concatenate, zip(hard, operand_pairs(src), strict=True)))
            self.hard = np.arange(hard[0].size)
        elif operation.function:
            self.operands = list(pairs_for(operation.name, src))
        else:
            self.operands = [cast_inputs(src, operation.result)]
        lanes = Lanes(operation.function, src, operation.result, self.operands, None)
        self.per_vector, self.values, self._signs = lanes.per_vector, lanes["value"], lanes["sign"]
        self._sizes = np.abs(lanes.exact)
        is_tie = (lanes["dropped"] == DROPPED.index("half")) & (self.values == ORDINARY)
        self._ties = [
            np.flatnonzero(is_tie & (lanes["kept"] == kept) & (self._signs == sign))
            for kept, sign in product((0, 1), repeat=2)
        ]
        self._classes = [at for at, name in enumerate(VALUES) if operation.can_give(name)]
        self._by_class = {at: np.flatnonzero(self.values == at) for at in self._classes}

    def at(self, places: Codes) -> list[Bits]:
        return [bits[places] for bits in self.operands]

    def some(self, seed: object, count: int, value: str = "", sign: str = "") -> Codes:
        """In no order, and all different as far as there are enough."""
        fits = self.values == VALUES.index(value) if value else np.isin(self.values, self._classes)
        if sign:
            fits &= self._signs == SIGNS.index(sign)
        return np.resize(shuffled(seed, np.flatnonzero(fits)), count)

    def drawn(self, choices: Choices, count: int, only_ordinary: bool) -> Codes:
        """Otherwise half are ordinary, and every other class is as likely as the next."""
        classes = [ORDINARY] if only_ordinary else self._classes + [ORDINARY] * len(self._classes)
        members = (self._by_class[choices.pick(classes)] for _ in range(count))
        return np.array([places[choices.below(places.size)] for places in members])

    def alone(self, seed: object, count: int, value: str, sign: str, place: int) -> Codes:
        """Ordinary elements, but for one."""
        places = self.some((seed, value, sign), count, "ordinary")
        places[place] = self.some(seed, 1, value, sign)[0]
        return places

    def mixed(self, seed: object, whole: int) -> Codes:
        """So many elements, then a ragged tail that holds every class and every kind of tie."""
        places = self.some(seed, whole + TAIL)
        for number, value in enumerate(self._classes):  # so that rare classes reach every lane
            every = places[number::_SPACING]
            every[:] = self.some(seed, every.size, VALUES[value])
        end = min(places.size, 2 * TAIL)
        places[-end:] = self._in_order(seed, np.resize([*self._classes, ORDINARY], end).tolist())
        for number, ties in enumerate(ties for ties in self._ties if ties.size):
            places[-3 - 5 * number] = shuffled(seed, ties)[0]
        return places

    def everything(self, seed: object, whole: int) -> Codes:
        """At least so many elements, with all that a call's length has no bearing on."""
        neighbours = [value for pair in product(self._classes, repeat=2) for value in pair]
        hard = self.hard[np.isin(self.values[self.hard], self._classes)]
        head = np.concatenate([*self._registers(seed), self._in_order(seed, neighbours), hard])
        lanes = self.per_vector
        rest = max(whole + lanes - head.size, -head.size % lanes + 4 * lanes)
        return np.append(head, self.mixed(seed, rest))

    def _in_order(self, seed: object, classes: list[int]) -> Codes:
        picks = {at: iter(self.some(seed, len(classes), VALUES[at])) for at in set(classes)}
        return np.array([next(picks[at]) for at in classes])

    def _registers(self, seed: object) -> list[Codes]:
        """Whole vectors of one class, or of ordinary elements with one other."""
        lanes, choices, found = self.per_vector, SeededChoices(seed), []
        for value, sign in self.operation.results():
            if value != "ordinary":
                found.append(self.alone(seed, lanes, value, sign, choices.below(lanes)))
            if value in ("ordinary", "overflow"):
                found.append(self.some(seed, lanes, value, sign))
            elif sign != "-":
                found.append(self.some(seed, lanes, value))
        found += [
            np.resize(shuffled(seed, places), lanes) for places in self._narrow() if places.size
        ]
        # The results on either side of the end of the range, where rounding decides on overflow.
        beyond, within = (np.flatnonzero(self.values == each) for each in (_OVERFLOW, ORDINARY))
        if beyond.size:
            largest = within[np.argsort(-self._sizes[within], kind="stable")][:lanes]
            edge = beyond[self._sizes[beyond] < 2.0 ** np.frexp(self._sizes[largest[0]])[1]]
            found += [
                np.resize(np.append(spread(edge, 16), largest), lanes),
                np.resize(largest, lanes),
            ]
        return found

    def _narrow(self) -> list[Codes]:
        """Sets of operands that a narrower datapath would seem to hold, and would take."""
        src = self.operation.source
        half_width = 4 * SIZE[src]
        joined = np.bitwise_or.reduce(self.operands)
        if is_integer(src):  # the low half alone is used, with its top bit
            masks = [joined >> half_width - 1 == 1]
        else:  # the low half is clear, or the sign is
            masks = [joined << half_width == 0, joined >> 2 * half_width - 1 == 0]
        return [np.flatnonzero(mask & np.isin(self.values, self._classes)) for mask in masks]


pool_of = cache(Pool)
