"""The extra bins of a Cast with a 4-bit type, beside those that every Cast has."""

from collections.abc import Collection, Iterator

from ascert.conformance.coverage.cross import Axes, Cross
from ascert.conformance.coverage.of_numbers import BIT
from ascert.conformance.programs.calls import sat_modes
from ascert.conformance.programs.computations import LEFT_BEHIND
from ascert.conformance.programs.four_bit import (
    EXTENSION,
    PAIR_COUNTS,
    RULE,
    SWITCHES,
    chains,
    four_bit_casts,
    neighbours_of,
)
from ascert.conformance.programs.operations import Operation
from ascert.model.features.elements import DROPPED, PLACES
from ascert.model.features.history import EPOCHS, REPEATS
from ascert.model.features.lanes import SIGNS, VALUES, VECTOR_BYTES
from ascert.model.features.nibbles import LIKENESSES, NIBBLES
from ascert.spec.dtypes import NIBBLE, SIZE, has_four_bits, is_integer
from ascert.spec.fields import GLOBAL
from ascert.spec.paths import INBOUND, OUTBOUND
from ascert.spec.rulebook import Spec

_LANES = range(VECTOR_BYTES // SIZE["half"])
# A call of over 255 vectors takes an eighth of the extension's budget, so only one Cast has it.
_LONGEST = ("bfloat16-to-e2m1",)


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    if EXTENSION not in extensions:
        return
    for cast in (each.operation for each in four_bit_casts(spec) if each.operation):
        yield from _widening(cast) if has_four_bits(cast.source) else _narrowing(spec, cast)
        yield from _either_way(spec, cast)
    yield Cross("longest", RULE, "cast", {"operation": _LONGEST, "place": PLACES[-1:]})
    yield from _beside_others(spec)


def _widening(cast: Operation) -> Iterator[Cross]:
    rule, own = "cast.four-bit.exact", {"operation": [cast.name]}
    axes = {**own, "pair-count": [1], "nibble": NIBBLES, "input-code": range(NIBBLE + 1)}
    yield Cross("one-pair", rule, "cast", axes)
    yield Cross("lane", rule, "cast", {**own, "lane": _LANES, "sign": SIGNS})
    yield Cross("far", rule, "cast", {**own, "place": ["past-2^12"]})


def _narrowing(spec: Spec, cast: Operation) -> Iterator[Cross]:
    modes, takes_sat_mode = spec.casts[cast.source, cast.result]
    own: Axes = {"operation": [cast.name]}
    states = {**own, "saturates": ("no", "yes")} if takes_sat_mode else own
    classes = [value for value in VALUES if cast.can_give(value)]
    axes: Axes = {**states, "nibble": NIBBLES, "value": classes, "partner": classes}
    yield Cross("partner", RULE, "cast", axes)
    signed = {"value": ("ordinary", "overflow"), "sign": SIGNS}
    axes = {**states, "nibble": NIBBLES, **signed, "partner-sign": SIGNS}
    yield Cross("partner-sign", RULE, "cast", axes)
    yield Cross("lane", RULE, "cast", {**own, "lane": _LANES, **signed})
    yield Cross("far", RULE, "cast", {**own, "round-mode": modes, "place": ["past-2^10"]})
    if takes_sat_mode:  # each binade from 16 on, where wrapping and clamping are far apart
        exponents = range(5, 16) if is_integer(cast.source) else range(19, 31)
        axes = {**states, "round-mode": modes, "exponent": exponents, "sign": SIGNS}
        yield Cross("far-out", "cast.int4.overflow", "cast", axes)
    if modes != ("UNKNOWN",):
        rule = "cast.four-bit.round"
        steps = {"round-mode": modes, "code-below": range(NIBBLE // 2), "sign": SIGNS}
        yield Cross("each-step", rule, "cast", {**own, **steps, "dropped": DROPPED})
        yield Cross(
            "tie", rule, "cast", {**states, **steps, "nibble": NIBBLES, "dropped": ["half"]}
        )


def _either_way(spec: Spec, cast: Operation) -> Iterator[Cross]:
    own: Axes = {"operation": [cast.name]}
    sats = sat_modes(spec, cast.source, cast.result)
    yield Cross("pair-count", RULE, "cast", {**own, "pair-count": PAIR_COUNTS})
    switches = {spec.fields[key].label: BIT for key in SWITCHES}
    modes = {"round-mode": spec.casts[cast.source, cast.result][0], "sat-mode": sats}
    yield Cross("every-state", RULE, "cast", {**own, **modes, **switches})
    yield Cross("packed-byte", "cast.four-bit.exact", "cast", {**own, "packed-byte": range(256)})
    yield Cross("likeness", RULE, "cast", {**own, "likeness": LIKENESSES})
    yield Cross("repeated", RULE, "cast", {**own, "repeats": [f"past-{REPEATS[2]}"]})
    kept = [f"{x.label}:{how}" for x in spec.fields.values() for how in ("default", "changed")]
    yield Cross("keeps", RULE, "cast", {**own, "sat-mode": sats, "keeps": kept})
    kept = ["pad-value", *(f"loop:{path}:on" for path in (INBOUND, OUTBOUND))]
    yield Cross("keeps", RULE, "cast", {**own, "keeps": kept})
    restores = ["InitSocState", *(["ResetCtrlSpr"] if len(sats) > 1 else [])]
    yield Cross("restored", RULE, "cast", {**own, "last-call": restores})
    if len(sats) > 1:
        yield Cross("epoch", RULE, "cast", {**own, "calls-between": EPOCHS[:1]})


def _beside_others(spec: Spec) -> Iterator[Cross]:
    casts = four_bit_casts(spec)
    pairs = [(cast.name, other.name) for cast in casts for other in neighbours_of(spec, cast)]
    pairs = list(dict.fromkeys(pairs + [pair[::-1] for pair in pairs]))
    yield Cross("in-turn", RULE, "read", {"last-computation computation": pairs})
    rows = [(a.name, b.name, b.op.vectors[0]) for a, takers in chains(spec) for b in takers]
    yield Cross("forwarded", RULE, "read", {"last-computation computation forwarded": rows})
    axes: Axes = {"computation": [cast.name for cast in casts]}
    axes |= {"last-round-mode last-sat-mode": LEFT_BEHIND, spec.fields[GLOBAL].label: [0]}
    yield Cross("after-cast", RULE, "read", axes)
