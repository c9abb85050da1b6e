"""The operands of an operation, and long calls that are put together from them."""

from functools import cache, cached_property
from itertools import product
from math import gcd

import numpy as np

from ascert.conformance.programs.arithmetic_operands import operand_pairs
from ascert.conformance.programs.bit_patterns import shuffled, spread
from ascert.conformance.programs.cast_inputs import cast_inputs
from ascert.conformance.programs.choices import Choices, SeededChoices
from ascert.conformance.programs.hard_pairs import hard_pairs
from ascert.conformance.programs.operations import Operation
from ascert.model.features.elements import DROPPED
from ascert.model.features.lanes import NAN, ORDINARY, OVERFLOW, SIGNS, VALUES, Codes, Lanes
from ascert.model.numerics.formats import Bits, has_nan
from ascert.spec.dtypes import bit_width, is_integer

TAIL = 27  # elements in a ragged last vector, which the widest type has room for
_QUIET_VECTORS, _MOST_OVERFLOWS = 17, 17
_SPACING = 23  # a prime, so that elements so far apart visit each lane in turn
_ROUNDING = [("value", "dropped", "kept", "sign"), ("lone-bit", "dropped-half", "kept", "sign")]
_ESSENTIAL = {  # by whether the source is an integer
    True: [*_ROUNDING, ("exponent", "dropped", "sign")],
    False: [*_ROUNDING, ("exponent", "significand"), ("underflow", "significand", "dropped")],
}


class Pool:
    """The operands that are worth trying for one operation, sorted by the class of their result.

    The methods return *places*, which are indices into `operands`. `at` turns them into operands.
    """

    def __init__(self, operation: Operation) -> None:
        src, self.operation = operation.source, operation
        self.operands: list[Bits]
        self.hard = np.arange(0)  # the places that every long call holds
        if operation.has_pairs:
            hard = hard_pairs(operation.function, src)
            self.operands = list(map(np.concatenate, zip(hard, operand_pairs(src), strict=True)))
            self.hard = np.arange(hard[0].size)
        else:
            self.operands = [cast_inputs(src, operation.result)]
        lanes = self._lanes()
        self.per_vector = lanes.per_vector
        self.values, self._signs = lanes["value"].astype(np.int8), lanes["sign"].astype(np.int8)
        self._sizes = np.abs(lanes.exact)
        is_tie = (lanes["dropped"] == DROPPED.index("half")) & (self.values == ORDINARY)
        self._ties = [
            np.flatnonzero(is_tie & (lanes["kept"] == kept) & (self._signs == sign))
            for kept, sign in product((0, 1), repeat=2)
        ]
        self._classes = [at for at, name in enumerate(VALUES) if operation.can_give(name)]
        self._matches: dict[tuple[str, str], Codes] = {}
        self._results = operation.results()

    def _lanes(self) -> Lanes:
        """These are not cached, since they are large and a pool lasts for the whole run."""
        function, source = self.operation.function, self.operation.source
        return Lanes(function, source, self.operation.result, self.operands, None)

    def at(self, places: Codes) -> list[Bits]:
        return [bits[places] for bits in self.operands]

    def some(self, seed: object, count: int, value: str = "", sign: str = "") -> Codes:
        """`count` places with this class and sign, scattered, and distinct if there are enough."""
        places, choices = self._matching(value, sign), SeededChoices(seed)
        size = max(places.size, 1)
        # A step near the golden section scatters them, and costs less than a shuffle of them all.
        step = size * 5 // 8 + choices.below(size // 16 + 1)
        while gcd(step, size) != 1:
            step += 1
        return places[(choices.below(size) + step * np.arange(count)) % size]

    def _matching(self, value: str, sign: str) -> Codes:
        if (value, sign) not in self._matches:
            fits = np.isin(self.values, [VALUES.index(value)] if value else self._classes)
            fits &= self._signs == SIGNS.index(sign) if sign else True
            self._matches[value, sign] = np.flatnonzero(fits).astype(np.int32)
        return self._matches[value, sign]

    @cached_property
    def essential(self) -> Codes:
        """A few inputs of a Cast that still hit its value bins: the first and the last for each."""
        found, lanes = [], self._lanes()
        for names in _ESSENTIAL[is_integer(self.operation.source)]:
            keys = sum(
                lanes[name].astype(np.int64) << 9 * place for place, name in enumerate(names)
            )
            found.append(np.unique(keys, return_index=True)[1])
            found.append(self.values.size - 1 - np.unique(np.flip(keys), return_index=True)[1])
        for ties in self._ties:  # and a tie of each kind at every exponent
            found.append(ties[np.unique(lanes["exponent"][ties], return_index=True)[1]])
        return np.unique(np.concatenate(found))

    def one_of_each(self, choices: Choices, nan: bool) -> Codes:
        """One of each class and sign, and a few more ordinary ones, in an order that varies."""
        wanted = [each for each in self._results if nan or each[0] not in ("inf", "nan")]
        groups = [self._matching(*each) for each in wanted + [("ordinary", "")] * 4]
        places = [each[choices.below(each.size)] for each in groups]
        return np.roll(places, choices.below(len(places)))

    def alone(self, seed: object, count: int, value: str, sign: str, place: int) -> Codes:
        """`count` ordinary elements, except that the one at `place` has this class and sign."""
        places = self.some((seed, value, sign), count, "ordinary")
        places[place] = self.some(seed, 1, value, sign)[0]
        return places

    def mixed(self, seed: object, whole: int) -> Codes:
        """`whole` elements, and then a ragged tail that holds every class and every kind of tie."""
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
        """At least `whole` elements, with every hard pair, neighbour and uniform vector."""
        classes = {*self._classes, NAN} if has_nan(self.operation.source) else self._classes
        neighbours = [value for pair in product(sorted(classes), repeat=2) for value in pair]
        hard = self.hard[np.isin(self.values[self.hard], self._classes)]
        head = np.concatenate([*self._registers(seed), self._in_order(seed, neighbours), hard])
        lanes = self.per_vector
        rest = max(whole + lanes - head.size, -head.size % lanes + 4 * lanes)
        body, start = self.mixed(seed, rest), -head.size % lanes
        if OVERFLOW in self._classes:
            self._pace_overflows(
                seed, body[start : start + (rest - start) // lanes * lanes - 2 * lanes]
            )
        return np.append(head, body)

    def _pace_overflows(self, seed: object, places: Codes) -> None:
        """Fills `places` with many vectors that do not overflow, and then ever more overflows.

        The quiet run may put a clamp to sleep, and the rest may fill a queue.
        """
        vectors = places.reshape(-1, self.per_vector)
        quiet = max(_QUIET_VECTORS, len(vectors) // 2 - _MOST_OVERFLOWS)
        if len(vectors) > quiet:
            paced = vectors[: quiet + _MOST_OVERFLOWS]
            paced[:] = self.some((seed, "quiet"), paced.size, "ordinary").reshape(paced.shape)
            for count, vector in enumerate(paced[quiet:], 1):
                lanes = shuffled((seed, count), np.arange(vector.size))[:count]
                vector[lanes] = self.some((seed, count), count, "overflow")

    def _in_order(self, seed: object, classes: list[int]) -> Codes:
        picks = {at: iter(self.some(seed, len(classes), VALUES[at])) for at in set(classes)}
        return np.array([next(picks[at]) for at in classes])

    def _registers(self, seed: object) -> list[Codes]:
        """Whole vectors of one class, or of ordinary elements with one other."""
        lanes, choices, found = self.per_vector, SeededChoices(seed), []
        for value, sign in self._results:
            if value != "ordinary":
                found.append(self.alone(seed, lanes, value, sign, choices.below(lanes)))
            if value in ("ordinary", "overflow"):
                found.append(self.some(seed, lanes, value, sign))
            elif sign != "-":
                found.append(self.some(seed, lanes, value))
        return found + self.screened(seed)

    def screened(self, seed: object) -> list[Codes]:
        """Whole vectors that a fast path, which screens all lanes at once, may mistake for easy."""
        lanes, choices = self.per_vector, SeededChoices(seed)
        found = [np.resize(shuffled(seed, each), lanes) for each in self._narrow() if each.size]
        # The results on either side of the end of the range, where rounding decides on overflow.
        beyond, within = (np.flatnonzero(self.values == each) for each in (OVERFLOW, ORDINARY))
        if beyond.size:
            largest = within[np.argsort(-self._sizes[within], kind="stable")][:lanes]
            edge = beyond[self._sizes[beyond] < 2.0 ** np.frexp(self._sizes[largest[0]])[1]]
            found += [
                np.resize(np.append(spread(edge, 16), largest), lanes),
                np.resize(largest, lanes),
            ]
            # A screen of magnitudes may overlook the greatest, among ones that are far from it.
            modest = within[self._sizes[within] < self._sizes[largest[0]] / 2]
            found.append(np.resize(shuffled(seed, modest), lanes))
            found[-1][choices.below(lanes)] = beyond[self._sizes[beyond].argmax()]
            # The least overflow of each sign, which a screen that adds them up takes for none.
            found.append(np.resize(shuffled((seed, "least"), modest), lanes))
            for lane, sign in enumerate(np.unique(self._signs[beyond])):
                own = beyond[self._signs[beyond] == sign]
                found[-1][lane] = own[self._sizes[own].argmin()]
        return found

    def _narrow(self) -> list[Codes]:
        """Sets of operands that seem to fit a narrower datapath, which a device may then choose."""
        src = self.operation.source
        half_width = bit_width(src) // 2
        joined = np.bitwise_or.reduce(self.operands)
        if is_integer(src):  # the low half alone is used, with its top bit
            masks = [joined >> half_width - 1 == 1]
        else:  # the low half is clear, or the sign is
            masks = [joined << half_width == 0, joined >> 2 * half_width - 1 == 0]
        return [np.flatnonzero(mask & np.isin(self.values, self._classes)) for mask in masks]


pool_of = cache(Pool)
