"""A shared library as a device. It runs in the host process, so its crash costs one case."""

import contextlib
import ctypes as c
import faulthandler
from typing import Any, NoReturn, get_args

from ascert.devices.c import abi
from ascert.devices.c.abi import Status
from ascert.spec import steps as st
from ascert.spec.dtypes import SIZE, DType, array_type
from ascert.spec.language import UserError, languages, say
from ascert.spec.paths import Direction
from ascert.spec.protocol import MAIN_PRODUCT

Step = dict[str, Any]

# An output buffer is filled with this before the call. It differs from byte to byte, and is no
# zero, NaN, infinity or end of a range in any type, so it cannot pass for a right result.
_UNWRITTEN = bytes(0x21 + 29 * index % 79 for index in range(79))
_UNWRITTEN_VALUE = int.from_bytes(_UNWRITTEN[:8])
_GUARD = _UNWRITTEN * 4  # follows each output: longer than a vector register
_LINE_BUFFERED = 1


class LibraryDevice:
    def __init__(self, path: str) -> None:
        _keep_the_log_useful()
        try:
            library = c.CDLL(path)
        except OSError as error:
            detail = str(error).removeprefix(f"{path}: ")
            raise UserError("library.cannot-load", path=path, detail=detail) from None
        hello = _entry_point(library, "ascert_hello", c.POINTER(abi.Description), path)()
        if not hello:
            raise UserError("library.no-description", path=path)
        if (found := hello.contents.abi) != abi.ABI_VERSION:
            raise UserError("library.version", path=path, found=found, known=abi.ABI_VERSION)
        self._power_on = _entry_point(library, "ascert_power_on", None, path)
        self._steps = {
            name: (function, abi.step_struct(name))
            for name in abi.ENTRY_POINTS
            if (function := getattr(library, f"ascert_{name}", None))
        }
        if not self._steps:
            raise UserError("library.no-steps", path=path)
        ops = dict.fromkeys(abi.ENTRY_POINTS[name].op.name for name in self._steps)
        self._hello = _describe(hello.contents, path) | {"ops": list(ops)}
        if hasattr(library, "ascert_extensions"):  # `ascert_device` has no room for a new member
            names = _entry_point(library, "ascert_extensions", c.c_char_p, path)() or b""
            self._hello["extensions"] = _text(names).replace(",", " ").split()
        if hasattr(library, "ascert_fixed_ctrl"):
            self._hello["fixedCtrl"] = _entry_point(library, "ascert_fixed_ctrl", c.c_int64, path)()

    def hello(self) -> dict[str, Any]:
        return self._hello

    def run(self, steps: list[Step]) -> list[dict[str, Any]] | dict[str, Any]:
        self._power_on()
        answers = []
        for step in steps:
            status, answer = self._call(step)
            if status == Status.SKIPPED:
                return answer
            answers.append(answer)
            if status == Status.STOPPED:
                break
        return answers

    def run_arrays(self, steps: list[Step]) -> Any:
        """The library reads the last step's arrays, and writes its result, in place."""
        import numpy as np

        last: Step = {
            name: np.require(value, requirements=["C", "A", "W"]).view(np.uint8)
            if isinstance(value, np.ndarray)
            else value
            for name, value in steps[-1].items()
        }
        answers = self.run([*steps[:-1], last])
        if isinstance(answers, dict):
            return answers
        if refusals := [answer for answer in answers if "error" in answer]:
            return {"steps": refusals}
        result_type = last[st.OPS[last["op"]].result_type]
        return np.frombuffer(answers[-1]["data"], array_type(result_type))

    def _call(self, step: Step) -> tuple[int, dict[str, Any]]:
        fields = step.copy()
        op, entry_point = fields.pop("op"), abi.entry_point_for(step)
        if entry_point not in self._steps:
            return Status.SKIPPED, {"msg": "skip", "reason": f"ascert_{entry_point}"}
        function, (struct, enumerators, buffers) = self._steps[entry_point]
        for name, codes in enumerators.items():
            fields[name] = codes.get(fields[name], fields[name])  # a bad enumerator is a number
        inputs = {}  # keeps each buffer alive through the call
        for name in buffers:
            given = fields[name]
            inputs[name] = data = bytearray.fromhex(given) if isinstance(given, str) else given
            fields[name] = abi.Bytes(_address(data), len(data))
        reply, output = abi.Reply(None, 0, _UNWRITTEN_VALUE), None
        if st.OPS[op].reply == "data":
            size = _output_size(st.OPS[op], step, inputs)
            output = _guarded_buffer(size)
            reply.data, reply.size = _address(output), size
        if struct:
            status = function(c.byref(struct(**fields)), c.byref(reply))
        else:
            status = function(c.byref(reply))

        answer: dict[str, Any] = {"warning": _text(reply.warning)} if reply.warning else {}
        if output is not None:
            if not output.endswith(_GUARD):
                _die("library.overrun", op=op, size=size)
            del output[size:]
        if status == Status.SKIPPED:
            return status, {"msg": "skip", "reason": _text(reply.message)}
        if status:
            answer["error"] = _refusal(op, status, reply)
        elif output is not None:
            answer["data"] = output
        elif reply.value != _UNWRITTEN_VALUE and st.OPS[op].reply == "value":
            answer["value"] = reply.value
        return status, answer


def _keep_the_log_useful() -> None:
    """The log of a crash should end with the library's last lines, not with a Python stack."""
    faulthandler.disable()
    process = c.CDLL(None)
    with contextlib.suppress(ValueError):  # a C library that has no symbol of this name
        process.setvbuf(c.c_void_p.in_dll(process, "stdout"), None, _LINE_BUFFERED, c.c_size_t())


def _entry_point(library: c.CDLL, name: str, result: Any, path: str) -> Any:
    if not hasattr(library, name):
        raise UserError("library.no-entry-point", path=path, name=name)
    function = getattr(library, name)
    function.restype = result
    return function


def _describe(device: abi.Description, path: str) -> dict[str, Any]:
    def members(field: str, bits: int, kind: Any) -> list[str]:
        if bits >> len(get_args(kind)):
            raise UserError("library.bad-set", path=path, name=field)
        return [name for code, name in enumerate(get_args(kind)) if bits >> code & 1]

    hello = {"product": MAIN_PRODUCT, "checks": device.checks, "aborts": device.aborts}
    hello["powerOn"] = not device.noPowerOn
    if device.gmBytes:
        hello["gmBytes"] = device.gmBytes
    for field in ("name", "version", "product", "emulated", "build"):
        if text := getattr(device, field):
            hello[field] = _text(text)
    for field, kind in (("dtypes", DType), ("paths", Direction), ("modes", st.PadMode)):
        if bits := getattr(device, field):
            hello[field] = members(field, bits, kind)
    if device.casts:
        hello["casts"] = [
            [
                *members("casts", 1 << cast.srcType, DType),
                *members("casts", 1 << cast.dstType, DType),
                members("casts", cast.roundModes, st.RoundMode),
            ]
            for cast in device.casts[: device.castCount]
        ]
    return hello


def _output_size(op: st.Op, step: Step, inputs: dict[str, Any]) -> int:
    if op.family == "back-door":
        return int(step["size"])
    if op.family == "matrix":
        return int(step["m"] * step["n"]) * SIZE["float"]  # int32_t results are as wide
    name, vector = next(iter(inputs.items()))
    elements = len(vector) // SIZE[step[op.operands[name]]]
    return elements * SIZE[step[op.result_type]]


def _guarded_buffer(size: int) -> bytearray:
    """`size` bytes of junk, and then the guard that shows a write past them."""
    buffer = bytearray(_UNWRITTEN) * ((size + len(_GUARD)) // len(_UNWRITTEN) + 1)
    buffer[size:] = _GUARD
    return buffer


def _refusal(op: str, status: int, reply: abi.Reply) -> dict[str, str]:
    if status not in (Status.REFUSED, Status.STOPPED):
        _die("library.bad-status", op=op, status=status)
    kind = abi.ERROR_KINDS.get(reply.kind, str(reply.kind or ""))
    given = {"kind": kind, "param": _text(reply.param), "message": _text(reply.message)}
    return {name: text for name, text in given.items() if text}


def _address(buffer: Any) -> int:
    return c.addressof((c.c_char * 0).from_buffer(buffer))


def _text(text: bytes) -> str:
    return text.decode(errors="replace")


def _die(key: str, /, **values: object) -> NoReturn:
    """Ends the process, whose memory may be corrupt.

    The host does not know the user's language, so the message is logged in both.
    """
    raise SystemExit("\n".join(say(key, lang, **values) for lang in languages("both")))
