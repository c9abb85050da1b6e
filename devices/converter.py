"""Makes a device of bare conversion functions, on arrays or on one number at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NoReturn, TypeVar

import numpy as np
from numpy.typing import NDArray

from ascert.spec import fields
from ascert.spec.convert import unknown_name
from ascert.spec.dtypes import SIZE, DType, array_type, bit_width, has_four_bits, is_integer
from ascert.spec.language import UserError, languages, say
from ascert.spec.loader import load_spec
from ascert.spec.protocol import MAIN_PRODUCT

Function = TypeVar("Function", bound=Callable[[Any], Any])
Step = dict[str, Any]


class Converter:
    """A device that has only Cast, and whose CTRL is fixed.

    If it `saturates`, overflow gives the end of the range and NaN gives 0, unless it `keeps_nan`
    in the 8-bit floats. Otherwise overflow gives Inf or NaN, and an integer keeps its low bits.
    """

    def __init__(self, name: str, *, saturates: bool, keeps_nan: bool = False) -> None:
        self._name, self._spec = name, load_spec()
        self._casts: dict[tuple[DType, DType, str], _Cast] = {}
        chosen = {
            fields.GLOBAL: "global",
            fields.FLOAT_SATURATION: "saturate" if saturates else "keep",
            fields.CAST_SATURATION: "saturate" if saturates else "wrap",
            fields.NAN_SATURATION: "keep" if keeps_nan else "zero",
        }
        self._ctrl = sum(
            (field.code_of(chosen[key]) if key in chosen else field.default) << field.bits[0]
            for key, field in self._spec.fields.items()
        )

    def cast(
        self,
        src: DType,
        dst: DType,
        mode: str = "UNKNOWN",
        *,
        scalar: bool = False,
        takes_bits: bool = False,
        gives_bits: bool = False,
    ) -> Callable[[Function], Function]:
        """A decorator for the function that does this conversion, in this round mode."""
        pairs = self._spec.casts
        _check(src, [source for source, _ in pairs], "src")
        _check(dst, [result for source, result in pairs if source == src], f"{src} → dst")
        _check(mode, list(pairs[src, dst][0]), f"{src} → {dst}, mode")
        if (src, dst, mode) in self._casts:
            raise UserError("converter.twice", cast=f"{src} → {dst}, {mode}")

        def enter(function: Function) -> Function:
            self._casts[src, dst, mode] = _Cast(function, dst, scalar, takes_bits, gives_bits)
            return function

        return enter

    def hello(self) -> dict[str, Any]:
        if not self._casts:
            raise UserError("converter.empty")
        types = [dtype for src, dst, _ in self._casts for dtype in (src, dst)]
        return {
            "name": self._name,
            "product": MAIN_PRODUCT,
            "ops": ["Cast"],
            "checks": False,
            "casts": [[src, dst, [mode]] for src, dst, mode in self._casts],
            "extensions": ["four-bit"] if has_four_bits(*types) else [],
            "fixedCtrl": self._ctrl,
        }

    def run(self, steps: list[Step]) -> list[dict[str, Any]]:
        replies = []
        for step in steps:
            values = np.frombuffer(bytearray.fromhex(step["src"]), array_type(step["srcType"]))
            replies.append({"data": self.run_arrays([step | {"src": values}]).tobytes().hex()})
        return replies

    def run_arrays(self, steps: list[Step]) -> NDArray[Any]:
        (step,) = steps
        return self._casts[step["srcType"], step["dstType"], step["roundMode"]].apply(step["src"])


@dataclass(frozen=True)
class _Cast:
    function: Callable[[Any], Any]
    dst: DType
    scalar: bool
    takes_bits: bool
    gives_bits: bool

    @np.errstate(all="ignore")
    def apply(self, values: NDArray[Any]) -> NDArray[Any]:
        """The results' bits."""
        given = values.view(f"u{values.itemsize}") if self.takes_bits else values
        results = np.asarray(
            list(map(self.function, given.tolist())) if self.scalar else self.function(given)
        )
        if results.shape != values.shape or results.dtype.kind in "OSUc":
            _refuse("converter.shape", count=values.size, found=f"{results.dtype}{results.shape}")
        bits = self._encoded(results).view(f"u{SIZE[self.dst]}")
        # NumPy's int8 fills the high half of a 4-bit element's byte with its sign.
        return bits & (1 << bit_width(self.dst)) - 1 if has_four_bits(self.dst) else bits

    def _encoded(self, results: NDArray[Any]) -> NDArray[Any]:
        """Nothing is rounded, clamped or wrapped here, since that is the work under test."""
        kind, unsigned = array_type(self.dst), np.dtype(f"u{SIZE[self.dst]}")
        is_foreign_code = results.itemsize == SIZE[self.dst] == 1 and results.dtype.isbuiltin != 1
        if results.dtype in (kind, unsigned) or is_foreign_code:
            return results
        if self.gives_bits:
            kind = unsigned
        elif kind == unsigned and not is_integer(self.dst):
            _refuse("converter.needs-bits", dtype=self.dst)
        held = results.astype(kind)
        back = held.astype(np.float64 if results.dtype.kind == "f" else np.int64)
        is_exact = (back == results) | (np.isnan(back) & np.isnan(results))
        if not is_exact.all():
            _refuse("converter.inexact", value=results[~is_exact][0], dtype=self.dst)
        return held


def _check(name: str, valid: list[Any], where: str) -> None:
    if name not in valid:
        raise UserError("input.in", unknown_name(name, valid), where=f"Converter.cast: {where}")


def _refuse(key: str, /, **values: object) -> NoReturn:
    """The device's log has no chosen language, so both go in."""
    raise ValueError(" ".join(say(key, lang, **values) for lang in languages("both")))
