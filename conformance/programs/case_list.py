"""Many cases, kept as JSON in a spool and decoded one at a time."""

from collections.abc import Iterable, Iterator, KeysView, Mapping
from typing import SupportsBytes

import msgspec

from ascert.conformance.programs.case import Case, is_probe
from ascert.conformance.programs.spool import Spool, digest_of

decode_case = msgspec.json.Decoder(Case).decode


def encode_case(case: Case) -> bytes:
    """A copy, since msgspec's own buffer keeps the spare room that it grew by."""
    return bytes(memoryview(msgspec.json.encode(case)))


class CaseList:
    """Each pass over the cases decodes them again, so use `ids` where that is enough."""

    def __init__(self, encoded: dict[str, SupportsBytes]) -> None:
        self.encoded = encoded  # by id

    @classmethod
    def of(cls, cases: Iterable[Case]) -> "CaseList":
        spool = Spool()
        return cls({case.id: spool.keep(encode_case(case)) for case in cases})

    @property
    def ids(self) -> KeysView[str]:
        return self.encoded.keys()

    @property
    def by_id(self) -> Mapping[str, Case]:
        return _ById(self.encoded)

    def only(self, ids: Iterable[str]) -> "CaseList":
        """These cases, in this order."""
        return CaseList({key: self.encoded[key] for key in ids})

    def after_probes(self, probes: list[Case]) -> "CaseList":
        """Everything that is run, as it is run."""
        rest = {key: kept for key, kept in self.encoded.items() if not is_probe(key)}
        return CaseList(CaseList.of(probes).encoded | rest)

    def digest(self) -> str:
        return digest_of(self.encoded.values())

    def __iter__(self) -> Iterator[Case]:
        return (decode_case(bytes(kept)) for kept in self.encoded.values())

    def __len__(self) -> int:
        return len(self.encoded)


class _ById(Mapping[str, Case]):
    def __init__(self, encoded: dict[str, SupportsBytes]) -> None:
        self._encoded = encoded

    def __getitem__(self, case_id: str) -> Case:
        return decode_case(bytes(self._encoded[case_id]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._encoded)

    def __len__(self) -> int:
        return len(self._encoded)
