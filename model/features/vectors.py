"""Features of a Cast, of vector arithmetic and of an atomic write, each taken as a whole."""

import numpy as np

from ascert.model.expected import Elements
from ascert.model.features.call import Call, feature
from ascert.model.features.lanes import ORDINARY, SIGNS, VALUES, lanes_of
from ascert.model.numerics.formats import decode
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, count_multiple, is_integer, short_name

CONSTANTS = {"zeros": 0, "ones": 1, "minus-ones": -1, "twos": 2, "halves": 0.5}
# The classes of a last vector, for single elements and for those that come in pairs.
TAILS = {1: ("full", "one", "all-but-one"), 2: ("full", "one-pair", "all-but-one-pair")}
OPERAND_NAMES = ("left", "right", "addend")


def conversion_name(source: DType, result: DType) -> str:
    """The class of a Cast, such as `float-to-narrower-integer`."""
    kinds = ["integer" if is_integer(dtype) else "float" for dtype in (source, result)]
    change = {-1: "narrower", 0: "same-size", 1: "wider"}[np.sign(SIZE[result] - SIZE[source])]
    return f"{kinds[0]}-to-{change}-{kinds[1]}"


def class_name(dtype: DType) -> str:
    """The class of a type in arithmetic. Only `half` is a float that saturates."""
    return "integer" if is_integer(dtype) else "half" if dtype == "half" else "other-float"


@feature()
def operation(call: Call) -> str:
    """The op, an atomic function, or the two types of a Cast."""
    if isinstance(call.step, st.Cast):
        return f"{short_name(call.step.srcType)}-to-{short_name(call.step.dstType)}"
    return f"atomic-{lanes_of(call).function}" if call.outcome.transfer else call.op.name


@feature()
def round_mode(call: Call) -> str:
    return str(call.step.roundMode)


@feature()
def sat_mode(call: Call) -> str:
    return str(call.step.satMode)


@feature()
def source_type(call: Call) -> str:
    return short_name(lanes_of(call).source)


@feature()
def conversion(call: Call) -> str:
    return conversion_name(call.step.srcType, call.step.dstType)


@feature()
def type_class(call: Call) -> str:
    return class_name(call.step.dtype)


@feature()
def saturates(call: Call) -> str:
    transfer = call.outcome.transfer
    elements = transfer.elements if transfer else call.outcome.expected
    assert isinstance(elements, Elements)
    return "yes" if getattr(elements.operation, "saturate", False) else "no"


@feature()
def elements(call: Call) -> str:
    return next((f"past-2^{bit}" for bit in (16, 15) if lanes_of(call).size > 1 << bit), "fewer")


@feature()
def tail(call: Call) -> str:
    """How many elements its last vector holds."""
    lanes = lanes_of(call)
    multiple = count_multiple(lanes.source, lanes.result)
    names = dict(zip((0, multiple, lanes.per_vector - multiple), TAILS[multiple], strict=True))
    return names.get(lanes.size % lanes.per_vector, "some") if lanes.size > 1 else "single"


@feature()
def alone(call: Call) -> str:
    """In a call of more than one vector, the class of its only special element.

    A fast path that screens its input for special values may overlook one kind, or one position.
    """
    lanes = lanes_of(call)
    if lanes.size <= lanes.per_vector:
        return "short"
    (special,) = np.nonzero(lanes["value"] != ORDINARY)
    if special.size != 1:
        return "several" if special.size else "none"
    sign = lanes["sign"][special[0]]
    return (SIGNS[sign] if sign >= 0 else "") + VALUES[lanes["value"][special[0]]]


@feature("several")
def registers(call: Call) -> set[str]:
    """The whole vectors that hold one class only, or exactly one special element."""
    lanes = lanes_of(call)
    in_whole_vectors = lanes.size - lanes.size % lanes.per_vector
    whole = lanes["value"][:in_whole_vectors].reshape(-1, lanes.per_vector)
    special = whole != ORDINARY
    is_lone = special.sum(axis=1) == 1
    pure, lone = whole[(whole == whole[:, :1]).all(axis=1), 0], whole[is_lone][special[is_lone]]
    return {
        f"{how}-{VALUES[at]}"
        for how, found in {"only": pure, "one": lone}.items()
        for at in found.tolist()
    }


@feature("several")
def uniform(call: Call) -> list[str]:
    """The operands that are constant or equal to another, which a fast path may look for."""
    lanes = lanes_of(call)
    found = []
    for name, bits in zip(OPERAND_NAMES, lanes.operands, strict=False):
        if lanes.size >= lanes.per_vector and (bits == bits[0]).all():
            number = float(decode(bits[:1], lanes.source)[0])
            kind = next((key for key, each in CONSTANTS.items() if each == number), "constant")
            found.append(f"{name}:{kind}")
    if len(lanes.operands) > 1 and not found and (lanes.operands[0] == lanes.operands[1]).all():
        found.append("equal")
    factors, addends = lanes.operands[:2], lanes.operands[2:]
    if any((addend == factor).all() for addend in addends for factor in factors):
        found.append("addend-equal")
    return found
