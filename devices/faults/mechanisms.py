"""Base classes and witness builders for faults that show only under a narrow condition."""

import numpy as np

from ascert.devices.simple.core import Reply, Step
from ascert.devices.simple.formats import STORAGE, Array, elements_of, to_float
from ascert.devices.simple.layouts import BlockLayout
from ascert.devices.simple.loops import OFF

from .kinds import Faulty
from .steps import IN, Steps, call, encode, flat, mmad

REGISTER = 256  # Bytes in a vector register.
Starts = list[tuple[int, int]]


class InFlight(Faulty):
    """Remembers the copy under way, for the stages that are not handed it."""

    def power_on(self) -> None:
        super().power_on()
        self.step: Step = {}
        self.layout, self.loop = BlockLayout(1, 0, 0, 0), OFF

    def copy(self, step: Step, layout: BlockLayout) -> Reply:
        self.step, self.layout, self.loop = step, layout, self.loop_for(step)
        return super().copy(step, layout)

    def copy_out(self, step: Step) -> Reply:
        self.step, self.layout, self.loop = step, BlockLayout(1, 0, 0, 0), OFF
        return super().copy_out(step)


class WrongFill(Faulty):
    """Loads rightly, and then changes each padded block in UB (in Compact mode, each iteration)."""

    def patch(self, step: Step, layout: BlockLayout, gm: int, ub: int) -> None:
        raise NotImplementedError

    def load(self, step: Step, layout: BlockLayout, starts: Starts) -> Reply:
        reply = super().load(step, layout, starts)
        if (layout.left or layout.right or layout.tail) and self.applies(step):
            for src, dst in starts:
                for n in range(1 if step["mode"] == "Compact" else layout.blocks):
                    self.patch(step, layout, src + n * layout.gm_pitch, dst + n * layout.ub_pitch)
        return reply


class WrongArithmetic(Faulty):
    """Spoils the result of the Add, Sub or Mul steps that it applies to."""

    op: str | tuple[str, ...] = ("Add", "Sub", "Mul")

    def spoil(self, step: Step, left: Array, right: Array, result: Array) -> Array:
        raise NotImplementedError

    def vector_result(self, step: Step) -> Array:
        result = super().vector_result(step)
        if not self.applies(step) or not result.size:
            return result
        left, right = (elements_of(step[key], step["dtype"]) for key in ("src0", "src1"))
        return self.spoil(step, left, right, result.copy()).astype(result.dtype)


class WrongMmad(Faulty):
    """Forms the product in its own way, from matrices of doubles."""

    op = "Mmad"

    def multiply(self, step: Step, a: Array, b: Array) -> Array:
        return np.asarray(a @ b)

    def mmad(self, step: Step) -> Reply:
        a_type, b_type = self.mmad_types(step)
        a = matrix(step["a"], a_type, step["m"], step["k"])
        b = matrix(step["b"], b_type, step["k"], step["n"])
        if self.applies(step) and a.size and b.size:
            product = self.multiply(step, a, b).astype(np.int32 if a_type == "int8_t" else "f4")
            if np.isfinite(product).all():
                return {"data": product.tobytes().hex()}
        return super().mmad(step)


def matrix(data: str, dtype: str, rows: int, columns: int) -> Array:
    return to_float(elements_of(data, dtype), dtype).astype(np.float64).reshape(rows, columns)


def exponent(values: Array) -> Array:
    """One more than the place of each leading bit."""
    places: Array = np.frexp(values)[1]
    return places


def chopped(values: Array, width: int) -> Array:
    """The leading `width` bits of each value."""
    fraction, place = np.frexp(values)
    result: Array = np.ldexp(np.trunc(fraction * 2.0**width), place - width)
    return result


def ramp(mem: str, addr: int, size: int) -> Step:
    """Write bytes that repeat every 251."""
    data = (bytes(range(1, 252)) * (size // 251 + 1))[:size]
    return call("write", mem=mem, addr=addr, data=data.hex())


def fill(mem: str, addr: int, size: int, byte: int) -> Step:
    return call("fill", mem=mem, addr=addr, size=size, byte=byte)


def read(mem: str, addr: int, size: int) -> Step:
    return call("read", mem=mem, addr=addr, size=size)


def spanning(path: str, size: int, *steps: Steps) -> list[Step]:
    """Like `moved`, with one window of `size` bytes on each side."""
    source, target = ("GM", "UB") if path == IN else ("UB", "GM")
    return flat(ramp(source, 0, size), fill(target, 0, size, 0), *steps, read(target, 0, size))


def lanes(op: str, dtype: str, left: list[float], right: list[float], times: int = 1) -> Step:
    src0, src1 = encode(dtype, *left) * times, encode(dtype, *right) * times
    return call(op, dtype=dtype, src0=src0, src1=src1)


def repeated(step: Step, times: int) -> Step:
    """A Cast with its operand repeated."""
    return step | {"src": step["src"] * times}


def dot(dtype: str, a: list[float], b: list[float]) -> Step:
    """An Mmad of one row by one column."""
    return mmad(dtype, dtype, 0, 0) | {"k": len(a), "a": encode(dtype, *a), "b": encode(dtype, *b)}


def matmul(dtype: str, m: int, k: int, n: int, a: list[float], b: list[float]) -> Step:
    """An Mmad whose matrices repeat the given elements."""
    digits = 2 * STORAGE[dtype].itemsize
    left = (encode(dtype, *a) * (m * k))[: m * k * digits]
    right = (encode(dtype, *b) * (k * n))[: k * n * digits]
    return call("Mmad", aType=dtype, bType=dtype, m=m, n=n, k=k, a=left, b=right)
