"""The bins of Mmad: types, sizes, sums and structures."""

from collections.abc import Collection, Iterator
from itertools import product

from ascert.conformance.coverage.cross import Axes, Cross, Point
from ascert.conformance.coverage.of_numbers import BIT
from ascert.conformance.programs.structures import narrow_tops
from ascert.model.features.matrices import DIMENSIONS, STRUCTURES, SUMS
from ascert.model.switches import read_as
from ascert.spec.dtypes import SIZE, is_integer, short_name
from ascert.spec.fields import (
    FLOAT_SATURATION,
    GLOBAL,
    HIFLOAT8,
)
from ascert.spec.rulebook import Spec
from ascert.spec.schema import OperandsRule


def crosses(spec: Spec, extensions: Collection[str]) -> Iterator[Cross]:
    field = spec.fields[HIFLOAT8]

    def rule(point: Point) -> str:
        return "mmad.product" if point[field.label] == str(field.default) else HIFLOAT8

    every, distinct = [], {}
    for (a, b, _), code in product(spec.rule("mmad.product", OperandsRule).operands, field.codes):
        row = f"{short_name(a)}-by-{short_name(b)}", str(code)
        every.append(row)
        if code == field.default or read_as(spec, a, b, code) != (a, b):
            distinct[row] = read_as(spec, a, b, code)[0]
    types = f"operand-types {field.label}"

    yield Cross("types", rule, "matrix", {types: every})
    axes: Axes = {"operand-types": dict(every), "keeps": [f"{field.label}:changed"]}
    yield Cross("keeps-by-type", HIFLOAT8, "matrix", axes)
    ctrl = {spec.fields[key].label: BIT for key in (GLOBAL, FLOAT_SATURATION)}
    yield Cross("unrelated-switch", rule, "matrix", {types: distinct, **ctrl})
    sizes = [f"{name}:past-{at}" for name, marks in DIMENSIONS.items() for at in marks]
    sizes = [*map(":".join, product(sizes, ("whole", "ragged"))), "all:ragged"]
    axes = {field.label: field.codes, "dimensions": ["result:past-2^13"]}
    yield Cross("large-result", rule, "matrix", axes)
    longest = [(*row, "k:longest") for row in distinct]
    longest += [
        (*row, f"{name}:longest")
        for row in distinct
        for name in "mn"
        if len(set(row[0].split("-by-"))) == 1
    ]
    yield Cross("longest", rule, "matrix", {f"{types} dimensions": longest})
    axes = {
        "differs-from-last": ("a", "b", field.label),
        "dimensions": ["all:whole"],
        "returns": ["yes"],
    }
    yield Cross("resident", HIFLOAT8, "matrix", {"operand-types": ["e4m3fn-by-e4m3fn"], **axes})
    structures = [*map(":".join, product(("left", "right"), STRUCTURES))]
    plain = [row for row in distinct if row[1] == str(field.default)]
    alike = [row for row in plain if len(set(row[0].split("-by-"))) == 1]
    yield Cross("structure", rule, "matrix", {types: alike, "structure": structures})
    yield Cross("same-bytes", rule, "matrix", {types: distinct, "structure": ["same-bytes"]})
    codes = {types: [row for row, dtype in distinct.items() if SIZE[dtype] == 1]}
    yield Cross(
        "codes", rule, "matrix", codes | {"structure": ("left:most-codes", "right:most-codes")}
    )
    tops = [(*row, f"right:whole-to-{top}") for row in alike for top in narrow_tops(distinct[row])]
    yield Cross("whole-numbers", rule, "matrix", {f"{types} structure": tops})
    parts = (*DIMENSIONS, "first-tile", "last-tile")
    yield Cross("left-over", rule, "matrix", {types: alike, "leaves-out": parts})
    narrow = [row for row in alike if row[0].startswith(("int8", "bfloat16"))]
    yield Cross("large", rule, "matrix", {types: narrow, "dimensions": ["all:four-tiles"]})
    yield Cross("size", rule, "matrix", {types: distinct, "dimensions": sizes})
    rows = [
        (*row, name)
        for (row, dtype), name in product(distinct.items(), SUMS)
        if name != "subnormal" or not is_integer(dtype)
    ]
    yield Cross("sums", rule, "matrix", {f"{types} sums": rows})
