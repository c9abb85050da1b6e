"""What every unit of the simulator shares: steps, refusals, the product and the open points."""

from typing import Any

Step = dict[str, Any]
Reply = dict[str, Any]

PRODUCTS = (
    "ascend950",
    "atlas-a3",
    "atlas-a2",
    "atlas-200i-500-a2",
    "atlas-inference-aicore",
    "atlas-inference-vector",
    "atlas-training",
)

# Where the vendor's sources are silent or disagree, a device may take any one of these readings.
# A real simulator simply has one; this one can take each, and takes the first by default.
READINGS = {
    "open.power-on-48": ("zero", "one"),
    "open.partial-field": ("refused", "accepted"),
    "open.oversize-value": ("refused", "masked", "spills"),
    "open.reserved-code": ("stored", "refused"),
    "open.reset-45": ("accepted", "refused"),
    "open.a2-a3": ("unsupported", "bit-48-only"),
    "open.disable-atomic": ("untouched", "cleared"),
    "open.atomic-from-l1": ("applied", "refused", "ignored"),
    "open.half-bit-60-clear": ("bit-48", "never", "always"),
    "open.cast-without-trait": ("gated", "bit-48", "never"),
    "open.directed-overflow": ("infinity", "ieee"),
    "open.bit-50-with-trait": ("zero", "applies"),
    "open.hybrid-exact": ("stays", "moves-up"),
    "open.e8m0-inf": ("max", "nan"),
    "open.e8m0-nan": ("zero", "nan"),
    "open.e8m0-code-0": ("zero", "tiny"),
    "open.e8m0-code-ff": ("nan", "zero"),
    "open.half-int16-overflow": ("wraps", "clamps"),
    "open.atomic-int-overflow": ("wraps", "clamps", "bit-53"),
    "open.atomic-bfloat16": ("ieee", "as-half"),
    "open.second-set": ("replaces", "refused"),
    "open.gm-start": ("refused", "copied"),
    "open.pad-value-or-first": ("pad-value", "first-element"),
    "open.loop2-size": ("21-bits", "22-bits"),
    "open.l1-path": ("refused", "accepted"),
    "open.pad-count": ("to-4095", "to-65535"),
    "open.mul-overflow": ("saturates", "never"),
    "open.atomic-subnormals": ("kept", "flushed"),
    "open.hifloat8-saturation": ("max", "infinity"),
    "open.hybrid-top": ("threshold", "nearest"),
    "open.loop-padding": ("applied", "refused"),
    "open.pad-8-bit-floats": ("refused", "copied"),
    "open.negative-gm-gap": ("refused", "steps-back"),
    "open.abs-neg-min": ("stays", "clamps"),
    "open.l1-init": ("keeps", "resets"),
}

# Each edition of the vendor's pages, with the readings in which it departs from the defaults.
EDITIONS: dict[str, dict[str, str]] = {
    "original": {},
    "2026-11": {
        "open.loop2-size": "22-bits",
        "open.l1-path": "accepted",
        "open.pad-count": "to-65535",
        "open.a2-a3": "bit-48-only",
    },
}


class Refused(Exception):
    """The call breaks a rule. Raised before anything has changed."""

    def __init__(self, kind: str, param: str | None, message: str) -> None:
        super().__init__(message)
        self.error = {"kind": kind, "message": message}
        if param:
            self.error["param"] = param


class Core:
    def __init__(
        self,
        readings: dict[str, str] | None = None,
        product: str = "ascend950",
        *,
        edition: str = "original",
    ) -> None:
        """`readings` win over those of the edition."""
        if product not in PRODUCTS:
            raise ValueError(f"unknown product {product!r}; choose from {', '.join(PRODUCTS)}")
        if edition not in EDITIONS:
            raise ValueError(f"unknown edition {edition!r}; choose from {', '.join(EDITIONS)}")
        self.product = product
        self.readings = {point: choices[0] for point, choices in READINGS.items()}
        for point, reading in (EDITIONS[edition] | (readings or {})).items():
            if reading not in READINGS.get(point, ()):
                raise ValueError(f"{reading!r} is not a reading of the open point {point!r}")
            self.readings[point] = reading
        self.power_on()

    def power_on(self) -> None:
        """Each unit extends this to create its own state."""

    def check_product(self, step: Step) -> None:
        if self.product != "ascend950":
            raise Refused("unsupported", None, f"{self.product} has no {step['op']}")

    def check_range(self, step: Step, param: str, low: int, stop: int) -> None:
        if not low <= step[param] < stop:
            raise Refused("range", param, f"{param} = {step[param]} is outside [{low}, {stop})")

    def check_multiple(self, step: Step, param: str, unit: int) -> None:
        if step[param] % unit:
            message = f"{param} = {step[param]} is not a multiple of {unit}"
            raise Refused("alignment", param, message)
