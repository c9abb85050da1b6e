"""The cube's saturation mode over time, and what the cube and other calls must not share."""

from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from ascert.conformance.cases.builder import AWAY_FROM_DEFAULTS, CaseBuilder, CaseScript
from ascert.conformance.cases.cube_copies import store
from ascert.conformance.cases.cube_products import small_product
from ascert.conformance.cases.field_effects import add_restore_cases
from ascert.conformance.programs.bit_patterns import bits_of, hex_of, repeating
from ascert.conformance.programs.calls import cast_call
from ascert.conformance.programs.cube_operands import ORDINARY, mixed_floats, pairings
from ascert.model.features.history import REPEATS
from ascert.model.fixpipe import CONVERTED_TYPES, CUBE
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.dtypes import short_name
from ascert.spec.fields import FLOAT_SATURATION
from ascert.spec.paths import INBOUND, OUTBOUND

Action = Callable[[CaseScript], None]
_MODES = ("saturate", "keep")
_OTHER_BITS = (fields.GLOBAL, fields.NAN_SATURATION, fields.CAST_SATURATION, fields.HIFLOAT8)
_SPECIALS = [np.inf, -np.inf, np.nan, 1e38, -70000, 1.5, -np.nan, 0]


def add_cases(builder: CaseBuilder) -> None:
    if CUBE not in builder.extensions:
        return
    products = {
        f"product-{short_name(each.types[0])}": _adding(small_product(each))
        for each in pairings(builder.spec)
        if each.read == each.types and len(set(each.types)) == 1
    }
    copies: dict[str, Action] = {
        f"to-{short_name(dtype)}": partial(store, dtype=dtype, floats=mixed_floats(dtype))
        for dtype in CONVERTED_TYPES
    }
    rules = dict.fromkeys(products, "mmad.saturation")
    rules |= dict.fromkeys(copies, "copy-out.saturation")
    for name, use in (products | copies).items():
        add_restore_cases(builder, f"mmad/cube/{name}", FLOAT_SATURATION, use)
        _modes(builder, name, rules[name], use)
    uses = {"product-bfloat16": products["product-bfloat16"], **copies}
    others = _other_calls(builder) | {"product-half": products["product-half"]} | uses
    for (name, use), (other, call) in product(uses.items(), others.items()):
        if other != name and (s := builder.case(f"mmad/cube/{name}/with/{other}", rules[name])):
            _in_turn(s, use, call)
    for name, use in uses.items():
        _long_histories(builder, name, rules[name], use)
        _other_state(builder, name, use, takes_atomics=name in products)


def _adding(*steps: st.Step) -> Action:
    return lambda s: s.add(*steps)


def _modes(builder: CaseBuilder, name: str, rule: str, use: Action) -> None:
    """Makes the same call in each mode, which shows a cache of results that ignores the mode."""
    orders = {"in-turn": (0, 1, 0), "unwritten": (None, 1, 0, 1)}
    for order, codes in orders.items():
        if s := builder.case(f"mmad/cube/{name}/modes/{order}", rule):
            for code in codes:
                if code is not None:
                    s.set(FLOAT_SATURATION, code)
                use(s)
    if s := builder.case(f"state/cube/{name}/under-loop", rule):
        s.loop_each_path()
        for mode in _MODES:
            s.set(FLOAT_SATURATION, mode)
            use(s)


def _in_turn(s: CaseScript, use: Action, other: Action) -> None:
    """Alternates two calls as the mode changes. One may consume the change, or leave its own."""
    s.set(FLOAT_SATURATION, "keep")
    use(s)
    for mode in _MODES:
        s.set(FLOAT_SATURATION, mode)
        other(s)
        use(s)
        other(s)


def _other_calls(builder: CaseBuilder) -> dict[str, Action]:
    def cast(s: CaseScript, sat_mode: st.SatMode) -> None:
        """A Cast with its own round mode and saturation mode."""
        s.set(fields.GLOBAL, "instruction")
        s.add(cast_call("float", "half", "ROUND", sat_mode, bits_of(_SPECIALS, "float")))

    def other_bits(s: CaseScript) -> None:
        for key in _OTHER_BITS:
            s.set(key, 1 - s.spec.fields[key].default)
            s.set(key, s.spec.fields[key].default)

    def atomic(s: CaseScript) -> None:
        s.add(st.SetAtomicAdd("float"))
        s.copy_out(copy_out(ORDINARY), 0, repeating([1], "float"))
        s.add(st.DisableDmaAtomic())

    def copy_out(values: object) -> st.CopyOut:
        data = repeating(values, "float")(2 * builder.block)
        return st.CopyOut("L0C", "float", builder.gm, data.hex())

    large, ones = hex_of([60000, -np.inf], "half"), hex_of(np.resize(ORDINARY, 6), "bfloat16_t")
    return {
        "plain-copy-out": lambda s: s.copy_out(copy_out(_SPECIALS), 0),
        "atomic-copy-out": atomic,
        "exact-product": _adding(st.Mmad("bfloat16_t", "bfloat16_t", 3, 3, 2, ones, ones)),
        "integer-product": _adding(st.Mmad("int8_t", "int8_t", 2, 2, 1, "7f80", "807f")),
        "add": _adding(st.Add("half", large, large)),
        "float-mul": _adding(st.Mul("float", *[hex_of(_SPECIALS, "float")] * 2)),
        "cast-sat": partial(cast, sat_mode="SAT"),
        "cast-no-sat": partial(cast, sat_mode="NO_SAT"),
        "init": lambda s: s.init(),
        "get": lambda s: s.get(FLOAT_SATURATION),
        "flush": _adding(st.DataCacheCleanAndInvalid()),
        "reset-global": _adding(st.ResetCtrlSpr(*builder.spec.fields[fields.GLOBAL].bits)),
        "other-bits": other_bits,
        "refused-set": _adding(st.SetCtrlSpr(47, 49, 2), st.ResetCtrlSpr(48, 49)),
    }


def _long_histories(builder: CaseBuilder, name: str, rule: str, use: Action) -> None:
    if s := builder.case(f"mmad/cube/{name}/writes-between", rule):
        # Each run of writes changes the mode, and may make a version counter wrap.
        for turn, count in enumerate((1, 2, 3, 4, 16)):
            for left in reversed(range(count)):
                s.set(FLOAT_SATURATION, (turn + left) % 2)
            use(s)
    if s := builder.case(f"mmad/cube/{name}/repeats", rule):
        for number in range(REPEATS[0] + 4):
            if number % 3 != 1:
                s.set(FLOAT_SATURATION, number % 3 // 2)
            use(s)


def _other_state(builder: CaseBuilder, name: str, use: Action, takes_atomics: bool) -> None:
    for among, away in AWAY_FROM_DEFAULTS.items():
        if s := builder.case(f"mmad/cube/{name}/ctrl-after/{among}", "ctrl.set"):
            s.set_all(away)
            if not takes_atomics:
                s.set(fields.ATOMIC_TYPE, "disabled")
            use(s)
            s.get()
    if s := builder.case(f"state/cube/{name}/loop-after", "loop.persists"):
        s.loop_each_path()
        use(s)
        s.copy_on_each_path(builder.loop_reach)
    if s := builder.case(f"state/cube/{name}/among-copies", "memory.back-door"):
        s.set(FLOAT_SATURATION, "saturate")
        s.add(st.SetPadValue("float", 0x7F800000), st.Write("UB", 0, s.visible_bytes(256).hex()))
        use(s)
        s.add(st.Read("UB", 0, 256))
        s.copy_on(INBOUND, dtype="float", length=8, leftPadding=1)
        s.copy_on(OUTBOUND, dtype="float", new=repeating(_SPECIALS, "float"))
        use(s)
