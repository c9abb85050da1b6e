"""Every bin of a spec, by name."""

from collections.abc import Collection
from functools import lru_cache

from ascert.conformance.coverage import (
    of_arithmetic,
    of_contents,
    of_copies,
    of_cube,
    of_dataflow,
    of_four_bit,
    of_history,
    of_l1,
    of_limits,
    of_matrices,
    of_numbers,
    of_sizes,
    of_vector,
)
from ascert.conformance.coverage.cross import Cross, Values
from ascert.spec.rulebook import Spec

_AREAS = (
    of_limits, of_copies, of_sizes, of_contents, of_history, of_dataflow, of_numbers,
    of_arithmetic, of_matrices, of_four_bit, of_l1, of_cube, of_vector,
)  # fmt: skip


class Bins:
    """Each bin is named `RULE/CROSS/feature=value,...`.

    `left_out` maps each bin that cannot be reached to the message that says why.
    """

    def __init__(self, spec: Spec, extensions: Collection[str]) -> None:
        self.crosses: list[tuple[Cross, dict[str, Values]]] = []
        self.left_out: dict[str, str] = {}
        named = {str(code) for code, name in spec.extension_codes.items() if name in extensions}
        for area in _AREAS:
            for cross in area.crosses(spec, extensions):
                reachable = {}
                for point in cross.points():
                    name = cross.bin_name(point)
                    if rule_of(name) not in spec.rules:  # the rules of an earlier release
                        continue
                    if point.get("path") in named:
                        self.left_out[name] = "coverage.named-path"
                    elif reason := cross.why_unreachable(point):
                        self.left_out[name] = reason
                    else:
                        reachable[name] = tuple(point.values())
                self.crosses.append((cross, reachable))
        self.names = [name for _, reachable in self.crosses for name in reachable]


def bins_of_spec(spec: Spec, extensions: Collection[str] = ()) -> Bins:
    return _bins(spec, spec.extensions_among(extensions))


@lru_cache(maxsize=8)
def _bins(spec: Spec, extensions: tuple[str, ...]) -> Bins:
    return Bins(spec, extensions)


def rule_of(name: str) -> str:
    return name.partition("/")[0]
