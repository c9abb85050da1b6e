"""Many invalid calls in one program, each after a valid call that it differs from in one argument.

They find a check that is skipped for a call that looks like an earlier one, and they cost a step
each. A device that stops at its first refusal is tested by the cases that hold one invalid call.
"""

from collections.abc import Iterator
from itertools import product

from msgspec.structs import replace

from ascert.conformance.cases.builder import CaseBuilder
from ascert.conformance.programs.boundaries import further_paths, is_unchecked
from ascert.conformance.programs.calls import (
    ONE_TYPE_OF_EACH_SIZE,
    STYLES,
    Style,
    one_loop,
    types_without_padding,
)
from ascert.conformance.programs.ctrl_calls import SETTERS, malformed_pairs
from ascert.model.constraints import Constraint, constraints
from ascert.model.ctrl import layout_of
from ascert.model.features.limits import KEY_BITS, limit_marks
from ascert.model.features.registers import near_misses
from ascert.spec import steps as st
from ascert.spec.dtypes import CORE_DTYPES, SIZE
from ascert.spec.paths import PATHS, Direction


def add_cases(builder: CaseBuilder) -> None:
    for (slug, path), part in product(builder.slugs.items(), ("edges", "bits")):
        _settings(builder, f"loop/{slug}/refusals/{part}", path, path, part)
        for style in STYLES:
            if (style, part) != ("data-copy", "bits"):  # its fields have no bits to spare
                _copies(builder, f"copy/{slug}/{style}/refusals/{part}", path, style, part)
    for code, like in further_paths(builder.spec, "SetLoopModePara").items():
        _settings(builder, f"loop/type/set/{code}/refusals", code, like, "edges")
    for slug, path in builder.slugs.items():
        _by_context(builder, f"loop/{slug}/refusals", path)
    _ctrl(builder)


def _marked(limit: Constraint, base: st.Step, part: str) -> Iterator[tuple[str, int]]:
    """A label and a value for each mark of the limit, with the call's own low bits if possible."""
    own = getattr(base, limit.param) or 0
    for label, values in limit_marks(limit, st.op_name(base), limit.low_for(base)).items():
        is_inner_bit = label.startswith("bit-") and int(label[4:]) not in KEY_BITS
        if is_inner_bit == (part == "bits"):
            if label.startswith(("bit-", "off-by")):
                yield label, values[0] + own
            else:
                yield label, values[-1] if label in ("max", "widest") else values[0]


def _settings(
    builder: CaseBuilder, name: str, path: Direction | int, like: Direction, part: str
) -> None:
    if not (s := builder.case(name, "call.error-report")):
        return
    base, reset = replace(builder.small_loop(like), type=path), st.ResetLoopModePara(path)
    limits = constraints(builder.spec, "SetLoopModePara", like)
    s.add(base, reset)
    for limit in limits:
        for label, value in _marked(limit, base, part):
            if label == "max" and limit.param in PATHS[like].buffer_fields.loop_strides:
                value -= value % builder.unit
            s.add(replace(base, **{limit.param: value}))
            if value <= max(each.high for each in limit.variants()) and limit.multiple == 1:
                s.add(reset)  # some reading takes it
    if part == "edges":  # a check of their sum, or of their XOR, sees nothing wrong with these
        strides = PATHS[like].buffer_fields.loop_strides
        s.add(replace(base, **dict.fromkeys(strides, builder.unit // 2)))
        s.add(replace(base, **dict.fromkeys(strides, 1 << 63)))
        # Two faults of different kinds: the report must be of one or the other, not of a mixture.
        for too_large in ("loop1Size", "loop2Size", *PATHS[like].gm_fields.loop_strides):
            high = st.c_range("SetLoopModePara", too_large)[1]
            s.add(replace(base, **{too_large: high, strides[len(s.steps) % 2]: builder.unit + 1}))


def _copies(builder: CaseBuilder, name: str, path: Direction, style: Style, part: str) -> None:
    if not (s := builder.case(name, "call.error-report")):
        return
    seen: set[tuple[object, ...]] = set()
    for dtype in ONE_TYPE_OF_EACH_SIZE:
        base = builder.copy(path, style, dtype=dtype, length=SIZE[dtype], isPad=True)
        calls = []
        for limit in constraints(builder.spec, st.op_name(base), path, dtype):
            key = limit.rule.id, limit.param, limit.high, limit.multiple
            if key not in seen and not is_unchecked(style, limit):
                seen.add(key)
                # A count at its limit moves many blocks, and has cases of its own.
                marked = _marked(limit, base, part)
                calls += [
                    replace(base, **{limit.param: value})
                    for label, value in marked
                    if limit.param != "blockCount"
                ]
        if calls and part == "edges" and isinstance(base, st.DataCopyPad) and SIZE[dtype] > 1:
            # Only the total is whole.
            calls.append(replace(base, blockCount=2, blockLen=SIZE[dtype] // 2))
        s.add(*([base, *calls] if calls else ()))
    if part == "edges" and style != "data-copy":
        base = builder.copy(path, style, length=6, isPad=True)
        foreign = types_without_padding(builder.spec)
        s.add(base, *[replace(base, dtype=dtype) for dtype in ("float", *foreign)])


def _by_context(builder: CaseBuilder, prefix: str, path: Direction) -> None:
    """Arguments that are valid at first, and then invalid on another path or under loop mode."""
    unit, row = builder.unit, PATHS[path]
    if s := builder.case(f"{prefix}/other-path", "call.error-report"):
        for gm_stride in (unit + 1, 1 << 30):
            setting = one_loop(path, 0, 2, unit, gm_stride)
            s.add(
                setting, st.ResetLoopModePara(path), *[replace(setting, type=x) for x in row.others]
            )
    for style in () if row.settled_only else STYLES:
        if s := builder.case(f"{prefix}/start/{style}", "loop.start.aligned"):
            copy = builder.copy(path, style, gm=builder.gm + 1, isPad=True)
            s.copy(copy)
            s.loop(one_loop(path, 0, 2, unit, unit))
            s.add(copy)
            s.reset_loop(path)
            s.copy(copy)


def _ctrl(builder: CaseBuilder) -> None:
    layout, spec = layout_of(builder.spec), builder.spec
    fields = list(layout.whole)
    near = [
        pair for field in spec.fields.values() for pair in near_misses(field, layout.width).values()
    ]
    near += [
        (fields[0][0], fields[1][1]),
        (0, layout.width - 1),
        *malformed_pairs(layout.width, fields),
    ]
    singles = [(bit, bit) for bit in range(layout.width)]
    for (kind, pairs), op in product({"near": near, "single": singles}.items(), ("set", "reset")):
        if s := builder.case(f"ctrl/refusals/{op}/{kind}-bits", "ctrl.bits"):
            s.set_all(away_from_defaults=op == "reset")
            for pair in dict.fromkeys(pairs):
                if pair not in layout.whole and pair not in layout.partial:
                    s.add(st.SetCtrlSpr(*pair, 1) if op == "set" else st.ResetCtrlSpr(*pair))
            s.add(st.GetCtrlSpr(0, layout.width - 1))
    if s := builder.case("ctrl/refusals/setters", "atomic.types"):
        takes = spec.dtypes("SetAtomicAdd")
        for name, setter in SETTERS.items():
            s.set_atomics(takes[0], "max" if name == "min" else "min")
            s.add(*[setter(dtype) for dtype in CORE_DTYPES if dtype not in takes])
            s.add(st.GetCtrlSpr(0, layout.width - 1))
    if s := builder.case("ctrl/refusals/values", "ctrl.value"):
        narrow = [field for field in spec.fields.values() if field.width == 1]
        values = (2, 3, (1 << 8) + 1, (1 << 31) + 1, (1 << 32) + 1, 1 << 62, -1, -255)
        calls = [
            st.SetCtrlSpr(*narrow[-1 - at % len(narrow)].bits, x) for at, x in enumerate(values)
        ]
        for field in spec.fields.values():
            calls += [
                st.SetCtrlSpr(*field.bits, x)
                for x in range(1 << field.width)
                if x not in field.codes
            ]
        for call in calls:  # a device may take the value, and only InitSocState undoes all of that
            s.add(call, st.GetCtrlSpr(0, layout.width - 1), st.InitSocState())
