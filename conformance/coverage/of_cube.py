"""The bins of the extension `cube`: products that overflow, and copies that convert."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point, Subject
from ascert.conformance.coverage.of_numbers import BIT, KEPT
from ascert.conformance.programs.cube_operands import Pairing, pairings, special_floats
from ascert.model.features import elements
from ascert.model.features.addresses import CARRY_BITS
from ascert.model.features.cube import FAR, NAN_PAYLOADS, ROW_COUNTS
from ascert.model.features.lanes import SATURATING, SIGNS
from ascert.model.features.matrices import TILE
from ascert.model.fixpipe import CONVERTED_TYPES, CUBE
from ascert.model.numerics.formats import FLOATS
from ascert.spec import fields
from ascert.spec.dtypes import short_name
from ascert.spec.rulebook import Spec

_STORED = [short_name(dtype) for dtype in CONVERTED_TYPES]
_ROUNDING, _LAYOUT = "copy-out.rounding", "copy-out.conversion"


class _ModeCrosses:
    """Makes crosses that take in both saturation modes, with each bin under its mode's rule."""

    def __init__(self, spec: Spec, call: str, subject: Subject, own: Axes) -> None:
        self._call, self._subject, self._own = call, subject, own
        self._field = spec.fields[fields.FLOAT_SATURATION]

    def __call__(self, name: str, axes: Axes, rule: str = "") -> Cross:
        axes = {**self._own, self._field.label: BIT, **axes}
        return Cross(name, rule or self._rule, self._subject, axes)

    def _rule(self, point: Point) -> str:
        saturates = int(point[self._field.label]) == self._field.code_of("saturate")
        return f"{self._call}.{'saturation' if saturates else 'overflow'}"


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    if CUBE not in extensions:
        return
    label = spec.fields[fields.HIFLOAT8].label
    for pairing in pairings(spec):
        own: Axes = {"operand-types": [pairing.name]}
        own |= {label: [pairing.code]} if pairing.read != pairing.types else {}
        cross = _ModeCrosses(spec, "mmad", "overflowing-matrix", own)
        yield from (*_products(cross, pairing), _unrelated(spec, cross, {}))
    any_product = _ModeCrosses(spec, "mmad", "overflowing-matrix", {})
    copies = _ModeCrosses(spec, "copy-out", "converting-copy", {"stored-type": _STORED})
    yield from (
        *_values(copies),
        *_layouts(copies),
        _unrelated(spec, copies, {"value": SATURATING}),
    )
    for cross in (any_product, copies):
        yield from _histories(spec, cross)
    yield copies("after-store", {"last-stored-type": (*_STORED, "float")}, _LAYOUT)
    plain = _ModeCrosses(spec, "copy-out", "copy-out", {"atomics": ["off"]})
    axes = {"last-stored-type": _STORED, "unconverted": ("+inf", "-inf", "nan")}
    yield plain("unconverted", axes, "copy-out.operands")


def _unrelated(spec: Spec, cross: _ModeCrosses, axes: Axes) -> Cross:
    others = (fields.GLOBAL, fields.NAN_SATURATION, fields.CAST_SATURATION)
    return cross("unrelated-switch", {spec.fields[key].label: BIT for key in others} | axes)


def _histories(spec: Spec, cross: _ModeCrosses) -> Iterator[Cross]:
    label = spec.fields[fields.FLOAT_SATURATION].label
    yield cross("in-loop", {"looped": ["yes"]})
    yield cross("mode-changed", {"differs-from-last": [label]})
    calls = ["SetCtrlSpr", "GetCtrlSpr", "ResetCtrlSpr", "InitSocState", "refused-ResetCtrlSpr"]
    calls += ["DisableDmaAtomic", "CopyOut", "Cast", "elementwise", "Mmad"]
    yield cross("after", {"last-call": calls})
    yield cross("repeats", {"repeats": ["past-16"]})


def _products(cross: _ModeCrosses, pairing: Pairing) -> Iterator[Cross]:
    by_side = (("inf-by-normal", "inf-by-least"), ("normal-by-inf", "least-by-inf"))
    kinds = [kind for side in pairing.sides for kind in by_side[side]]
    kinds += ["inf-by-inf"] if len(pairing.sides) == 2 else []
    kinds += ["at-threshold", "by-carry", "far-past"] if pairing.can_overflow else []
    signed = map(":".join, product(kinds, map("".join, product(SIGNS, SIGNS))))
    yield cross("product", {"product-beyond": list(signed)})
    beside = ["zero", "ordinary", "just-below" if pairing.can_overflow else "past-operand-range"]
    yield cross("beside", {"product-beside": beside})
    wheres = [*map(":".join, product(("first", "inner", "last"), ("whole", "ragged")))]
    wheres += [f"past-{at}" for at in FAR if at <= pairing.farthest]
    places = [f"{('row', 'column')[side]}:{where}" for side in pairing.sides for where in wheres]
    whole = ["scalar", "everywhere:whole", "everywhere:ragged"]
    yield cross("place", {"has-inf": ["yes"], "beyond-at": [*whole, *places]})
    if pairing.can_overflow:
        far = [f"{name}:past-{pairing.farthest}" for name in ("row", "column")]
        places = ["scalar", "one-element", "everywhere:ragged", *far]
        yield cross("place", {"has-inf": ["no"], "beyond-at": places})
        yield cross("product", {"product-beyond": ("past-2^192:++", "past-2^192:-+")})


def _values(cross: _ModeCrosses) -> Iterator[Cross]:
    yield cross("value", {"value": SATURATING[:2], "sign": SIGNS})
    yield cross("threshold", {"past-max": ("below-half", "half-or-more"), "sign": SIGNS})
    yield cross("nan", {"nan-payload": NAN_PAYLOADS})
    yield cross("zero", {"value": ["zero"], "sign": SIGNS}, _ROUNDING)
    yield cross("rounding", {"dropped": elements.DROPPED, "kept": KEPT, "sign": SIGNS}, _ROUNDING)
    yield cross("carry-out", {"rounds-to-power": ["yes"], "sign": SIGNS}, _ROUNDING)
    # Bfloat16_t drops at least as many.
    dropped = FLOATS["float"].fraction_bits - FLOATS["half"].fraction_bits
    sticky = {"lone-bit": range(2, dropped + 1), "dropped-half": ("no", "yes")}
    yield cross("sticky", sticky, _ROUNDING)
    yield cross("alone", {"alone": special_floats("half")})
    yield cross("lane", {"tile-column": range(TILE), "value": SATURATING})


def _layouts(cross: _ModeCrosses) -> Iterator[Cross]:
    yield cross("rows", {"stored-rows": ROW_COUNTS}, _LAYOUT)
    yield cross("long", {"place": elements.PLACES[1:3], "value": ("ordinary", *SATURATING)})
    longest = {"saturates": ["yes"], "place": elements.PLACES[3:4], "value": SATURATING}
    yield Cross("longest", "copy-out.saturation", "converting-copy", longest)
    axes = {"stored-type": _STORED, "store": [f"carry-{bit}" for bit in CARRY_BITS["gm"]]}
    yield Cross("carry", _LAYOUT, "converting-copy", axes)
