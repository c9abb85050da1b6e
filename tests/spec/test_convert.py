from pathlib import Path
from typing import Annotated, Literal

import msgspec
import pytest

from ascert.spec.convert import convert, decode_versioned
from ascert.spec.language import UserError


class Circle(msgspec.Struct, tag="circle", tag_field="kind", forbid_unknown_fields=True):
    radius: Annotated[int, msgspec.Meta(ge=1, le=9)]


class Label(msgspec.Struct, tag="label", tag_field="kind", rename={"text": "says"}):
    text: Annotated[str, msgspec.Meta(pattern="^a")]


class Drawing(msgspec.Struct):
    version: int = 1
    shapes: list[Circle | Label] = []
    size: tuple[int, str] | None = None
    pens: dict[int, Literal["red", "blue"]] = {}
    sides: dict[Literal["left", "right"], tuple[bool, ...]] = {}


GOOD = {"kind": "circle", "radius": 1}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([], "expected `object`, found []."),
        ({"ignored": 1, "version": True}, "version: expected `int`, found True."),
        ({"shapes": [GOOD, {}]}, "shapes[1]: `kind` is missing."),
        ({"shapes": [{"kind": "circel"}]}, "shapes[0].kind: `circel` is unknown. Did you mean `ci"),
        ({"shapes": [{"kind": []}]}, "shapes[0].kind: expected `str`, found []."),
        ({"shapes": [{"kind": "label"}]}, "shapes[0]: `says` is missing."),
        ({"shapes": [{"kind": "label", "says": "b"}]}, "shapes[0].says: 'b' does not have the"),
        ({"shapes": [GOOD | {"radius": 0}]}, "shapes[0].radius: 0 must be >= 1."),
        ({"shapes": [GOOD | {"radius": 10}]}, "shapes[0].radius: 10 must be <= 9."),
        ({"shapes": [GOOD | {"a - at `$.b`": 1}]}, "shapes[0]: `a - at `$.b`` is unknown."),
        ({"size": "big"}, "size: expected `array | null`, found 'big'."),
        ({"size": [1, 2]}, "size[1]: expected `str`, found 2."),
        ({"size": [1]}, "size: [1] does not have the required form."),
        ({"pens": {"1": "red", "2": "x"}}, "pens.2: `x` is unknown. Valid: blue, red."),
        ({"pens": {"one": "red"}}, "pens: expected `int`, found 'one'."),
        ({"sides": {"lfet": []}}, "sides: `lfet` is unknown. Did you mean `left`?"),
        ({"sides": {"left": [True, 0]}}, "sides.left[1]: expected `bool`, found 0."),
    ],
)
def test_an_error_names_the_place_and_the_cause(data, message):
    with pytest.raises(UserError) as raised:
        convert(data, Drawing, "f")
    assert str(raised.value).startswith(f"f: {message}")


def decode(content):
    return decode_versioned(content, Drawing, Path("f"), ("version", 1), "run.not-a-report")


def test_a_stored_file_of_the_known_version_is_decoded():
    assert decode(b'{"version": 1, "pens": {"3": "red"}}') == Drawing(pens={3: "red"})


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"version": 2, "shapes": "of a later form"}', "has format version 2"),
        (b'{"version": "1"}', "damaged at `$.version`"),
        (b'{"version": 1, "shapes": [{"kind": "circle"}]}', "damaged at `$.shapes[0]`"),
        (b'{"version": 1, "size": [1, "\xff"]}', "damaged at `$`"),
        (b'{"version": 1, "shapes": [', "damaged at `$`"),
        (b'{"a":' + b"[" * 100_000, "damaged at `$`"),
        (b"{}", "damaged at `$`"),
    ],
    ids=range(7),
)
def test_any_other_stored_file_is_refused_with_the_reason(content, message):
    with pytest.raises(UserError) as raised:
        decode(content)
    assert message in str(raised.value)
