"""The CTRL register: its accessors and the atomic setters that wrap them."""

from .core import Core, Refused, Reply, Step

DEFAULT = 0x1000000000000008
ATOMIC_TYPE = (6, 8)
ATOMIC_OP = (9, 10)
FIELDS = {ATOMIC_TYPE, ATOMIC_OP, (45, 45), (48, 48), (50, 50), (53, 53), (59, 59), (60, 60)}
ATOMIC_TYPES = {1: "float", 2: "half", 3: "int16_t", 4: "int32_t", 5: "int8_t", 6: "bfloat16_t"}
ATOMIC_OPS = {0: "Add", 1: "Max", 2: "Min"}
TYPE_CODES = {name: code for code, name in ATOMIC_TYPES.items()}
SETTER_CODES = {f"SetAtomic{name}": code for code, name in ATOMIC_OPS.items()}


def ones(start: int, end: int) -> int:
    """The largest value that bits start..end can hold."""
    return (1 << end - start + 1) - 1


def field(register: int, start: int, end: int) -> int:
    return register >> start & ones(start, end)


def with_field(register: int, start: int, end: int, value: int) -> int:
    """As in the vendor's header, excess bits of the value are ORed into the bits above."""
    return (register & ~(ones(start, end) << start) | value << start) % 2**64


class CtrlUnit(Core):
    def power_on(self) -> None:
        super().power_on()
        self.ctrl = DEFAULT
        if self.readings["open.power-on-48"] == "one":
            self.ctrl |= 1 << 48

    def bit(self, number: int) -> bool:
        return bool(self.ctrl >> number & 1)

    def put(self, start: int, end: int, value: int) -> None:
        self.ctrl = with_field(self.ctrl, start, end, value)

    def check_writable(self, step: Step) -> None:
        start, end = pair = step["startBit"], step["endBit"]
        if (
            self.readings["open.a2-a3"] == "bit-48-only"
            and self.product in ("atlas-a2", "atlas-a3")
            and step["op"] == "SetCtrlSpr"
        ):
            writable = pair == (48, 48)
        else:
            self.check_product(step)
            partial = 6 <= start <= end <= 10 and self.readings["open.partial-field"] == "accepted"
            writable = pair in FIELDS or partial
        if not writable:
            raise Refused("bits", "startBit", f"bits {start}..{end} of CTRL cannot be written")

    def set_ctrl_spr(self, step: Step) -> Reply:
        self.check_writable(step)
        start, end, value = step["startBit"], step["endBit"], step["value"]
        if self.readings["open.oversize-value"] == "refused":
            self.check_range(step, "value", 0, ones(start, end) + 1)
        elif self.readings["open.oversize-value"] == "masked":
            value &= ones(start, end)
        ctrl = with_field(self.ctrl, start, end, value)
        if self.readings["open.reserved-code"] == "refused" and (
            field(ctrl, *ATOMIC_TYPE) == 0b111 or field(ctrl, *ATOMIC_OP) == 0b11
        ):
            raise Refused("range", "value", f"value = {value} gives a reserved code")
        self.ctrl = ctrl
        return {}

    def get_ctrl_spr(self, step: Step) -> Reply:
        start, end = step["startBit"], step["endBit"]
        if not 0 <= start <= end <= 63:
            raise Refused("bits", "startBit", f"CTRL has no bits {start}..{end}")
        value = field(self.ctrl, start, end)
        return {"value": value - 2**64 if value >= 2**63 else value}

    def reset_ctrl_spr(self, step: Step) -> Reply:
        self.check_writable(step)
        start, end = step["startBit"], step["endBit"]
        if start == 45 and self.readings["open.reset-45"] == "refused":
            raise Refused("bits", "startBit", "bit 45 of CTRL cannot be reset")
        self.put(start, end, field(DEFAULT, start, end))
        return {}

    def init_soc_state(self, step: Step) -> Reply:
        self.ctrl = DEFAULT | self.ctrl & 1 << 48
        return {}

    def set_atomic(self, step: Step) -> Reply:
        """SetAtomicAdd, Max and Min write both fields; SetAtomicType only the type."""
        if step["dtype"] not in TYPE_CODES:
            raise Refused("unsupported", "dtype", f"there are no atomics on {step['dtype']}")
        self.put(*ATOMIC_TYPE, TYPE_CODES[step["dtype"]])
        if step["op"] in SETTER_CODES:
            self.put(*ATOMIC_OP, SETTER_CODES[step["op"]])
        return {}

    def disable_dma_atomic(self, step: Step) -> Reply:
        self.put(*ATOMIC_TYPE, 0)
        if self.readings["open.disable-atomic"] == "cleared":
            self.put(*ATOMIC_OP, 0)
        return {}

    def atomic(self) -> tuple[str, str] | None:
        """The operation and type that writes to GM undergo. A reserved code counts as off."""
        op = ATOMIC_OPS.get(field(self.ctrl, *ATOMIC_OP))
        dtype = ATOMIC_TYPES.get(field(self.ctrl, *ATOMIC_TYPE))
        return (op, dtype) if op and dtype else None
