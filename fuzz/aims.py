"""The aims: the situations that generated programs try to reach, each taken in turn.

An aim is only an intention. What a program really reaches is measured as coverage.
"""

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import product
from operator import methodcaller as move

from ascert.conformance.programs.choices import SeededChoices
from ascert.conformance.programs.ctrl_calls import non_default_code
from ascert.fuzz import history, refusals
from ascert.fuzz.capabilities import Capabilities
from ascert.fuzz.contested import contested_calls
from ascert.fuzz.corners import corner_aims
from ascert.fuzz.cube import cube_moves
from ascert.fuzz.draws import in_any_order
from ascert.fuzz.generator import Aim, Move, ProgramGenerator
from ascert.fuzz.invalid import invalid_calls_of
from ascert.fuzz.offers import store_pairs
from ascert.fuzz.transfers import LOOP_KINDS
from ascert.spec import fields
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE
from ascert.spec.paths import PATHS

_AIMED_ELEMENTS = 400
_TURNS = 3  # invalid calls in one aim, since another call costs less than another program


@lru_cache(maxsize=8)
def aims(caps: Capabilities) -> list[Aim]:
    """Every aim that suits the device, shuffled once so that a short campaign tries every area."""
    found = [*_transfer_aims(caps), *_compute_aims(caps), *corner_aims(caps)]
    if "SetCtrlSpr" in caps.ops:
        found += [*_atomic_aims(caps), *_field_aims(caps)]
    if caps.hello.checks:
        for call in (*invalid_calls_of(caps), *contested_calls(caps)):
            found.append(Aim(f"{call.rule}/{call.label}", [partial(refusals.send, call)] * _TURNS))
    found = [aim for aim in found if _is_wanted(caps, aim)]
    found.sort(key=lambda aim: SeededChoices(aim.name).data(8))
    # What a user has amended is what a short campaign should try first.
    return sorted(found, key=lambda aim: aim.name.partition("/")[0] not in caps.spec.amended)


@lru_cache(maxsize=8)
def light_aims(caps: Capabilities) -> list[Aim]:
    """The aims that are small enough for Hypothesis, which limits the choices in one example."""
    return [aim for aim in aims(caps) if not aim.is_bulky]


def _is_wanted(caps: Capabilities, aim: Aim) -> bool:
    """A narrowed campaign takes only the aims whose moves make a call of its areas."""
    if not caps.reach:
        return True
    generator = ProgramGenerator(caps, SeededChoices(aim.name))
    for each in aim.moves:
        generator.make(each)
        if any(map(caps.reach.aims_at, generator.script.steps[len(caps.fixed_setting) :])):
            return True
    return False


def _in_each_state(field_ids: list[str], moves: list[Move], generator: ProgramGenerator) -> None:
    """Makes the moves under each combination of these fields' codes, if the device can set them."""
    field_ids = field_ids if "SetCtrlSpr" in generator.caps.ops else []
    states = list(product(*(generator.spec.fields[key].codes for key in field_ids)))
    generator.make(ProgramGenerator.set_switches)
    for codes in in_any_order(generator.choices, states):
        for field_id, code in zip(field_ids, codes, strict=True):
            generator.make(move("set_field", field_id, code))
        for each in moves:
            generator.make(each)


def _aim_in_each_state(name: str, field_ids: list[str], *moves: Move) -> Aim:
    return Aim(name, [partial(_in_each_state, field_ids, list(moves))])


def _transfer_aims(caps: Capabilities) -> Iterator[Aim]:
    for path, style in product(caps.paths, caps.styles):
        for dtype in caps.copy_types[style]:
            copy = move("copy", path, style, dtype)
            yield Aim(f"copy/{path}/{style}/{dtype}", [copy])
            pads = PATHS[path].has_default_fill and style == "normal"
            if pads and "SetPadValue" in caps.ops and dtype in caps.pad_types:
                yield Aim(f"pad.set-value/{dtype}", [move("set_pad_value", dtype), copy, copy] * 2)
        yield Aim(f"copy/{path}/{style}/many-blocks", [move("copy_many_blocks", path, style)], True)
        if "SetLoopModePara" not in caps.ops:
            continue
        copy = move("copy", path, style)
        for number, kind in enumerate([*LOOP_KINDS, "far", "far"]):
            name = f"loop/{path}/{style}/{kind}/{number}"
            yield Aim(name, [move("set_loop", path, kind), copy, copy])
        if caps.hello.checks and "ResetLoopModePara" in caps.ops:
            name = f"{caps.size_rule[path]}/{path}/{style}/loop"
            yield Aim(name, [partial(refusals.loop_out_of_buffer, path)] * _TURNS)
        if PATHS[path].extension and "InitSocState" in caps.ops:  # an open point on this path
            yield Aim(
                f"loop/{path}/{style}/init", [move("set_loop", path, "near"), move("init"), copy]
            )
        if style == caps.styles[0]:
            yield Aim(f"loop/{path}/longest", [move("set_loop", path, "longest"), copy], True)


def _atomic_aims(caps: Capabilities) -> Iterator[Aim]:
    field = caps.spec.fields[fields.ATOMIC_TYPE]
    deciding = [fields.ATOMIC_OP, fields.FLOAT_SATURATION]
    for path in (path for path in caps.paths if caps.styles and PATHS[path].takes_atomics):
        routes: dict[str, list[Move]] = {
            PATHS[path].buffer.lower(): [move("copy", path), *[partial(store_pairs, path)] * 2]
        }
        if "SetLoopModePara" in caps.ops:
            routes["loop"] = [move("set_loop", path, "near"), move("copy", path)]
        if "CopyOut" in caps.ops:
            routes["copy-out"] = [move("copy_out")]
        for dtype, (name, route) in product(caps.atomic_types, routes.items()):
            enable = move("set_field", field.id, field.code_of(dtype))
            yield _aim_in_each_state(f"atomic/{dtype}/{name}", deciding, enable, *route)


def _compute_aims(caps: Capabilities) -> Iterator[Aim]:
    nan = caps.spec.fields[fields.NAN_SATURATION]
    for src, dst, mode in caps.casts:
        deciding = [fields.GLOBAL, st.OPS["Cast"].saturation_field(dst)]
        if nan.depends_on in deciding and SIZE[dst] == 1:  # also the 8-bit types that it spares
            deciding.append(nan.id)
        cast = move("cast", (src, dst, mode), _AIMED_ELEMENTS)
        yield _aim_in_each_state(f"cast/{src}/{dst}/{mode}", deciding, cast)
    for op, dtype in caps.elementwise:
        deciding = [fields.GLOBAL, st.OPS[op].saturation_field(dtype)]
        compute = move("elementwise", (op, dtype), _AIMED_ELEMENTS)
        yield _aim_in_each_state(f"arith/{op}/{dtype}", deciding, compute)
    for a, b in caps.matrices:
        deciding, mmad = [fields.HIFLOAT8, fields.GLOBAL], move("mmad", (a, b))
        yield _aim_in_each_state(f"mmad/{a}/{b}", deciding, mmad, history.in_other_mode, mmad)
    for name, _, use in cube_moves(caps):
        deciding = [fields.FLOAT_SATURATION, fields.GLOBAL]
        yield _aim_in_each_state(name, deciding, use, history.in_other_mode, use)
        yield Aim(f"{name}/revisited", [move("set_switches"), use, history.revisit])


def _field_aims(caps: Capabilities) -> Iterator[Aim]:
    """Aims that read back each code of a CTRL field, or that change, use and restore a field."""
    casts = [kind for kind in caps.casts if kind[0] == "float" and kind[2] == "RINT"]
    uses = [move("cast", kind, 64) for kind in casts[1::2]]
    for op, dtype in caps.elementwise:
        if st.OPS[op].function == "add" and dtype in ("half", "int16_t"):
            uses.append(move("elementwise", (op, dtype), 64))
    reread = set(caps.spec.fields[fields.HIFLOAT8].dtypes)
    uses += [move("mmad", pair) for pair in caps.matrices if reread.issuperset(pair)]
    if caps.styles:
        uses.append(move("copy"))
    for field in caps.fields:
        yield _aim_in_each_state(field.id, [field.id], move("get_all"))
        change = move("set_field", field.id, non_default_code(field))
        restores = {"ResetCtrlSpr": move("reset_field", field.id), "InitSocState": move("init")}
        for op, restore in restores.items():
            if op in caps.ops:
                yield Aim(f"{field.id}/{op}", [change, *uses, restore, *uses])
