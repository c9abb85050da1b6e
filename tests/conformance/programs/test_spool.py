import errno
import hashlib
import os

import pytest

from ascert.conformance.journal.planned import Planned
from ascert.conformance.programs.case import Case
from ascert.conformance.programs.case_list import CaseList
from ascert.conformance.programs.spool import Pieces, Spool, digest_of, pieces_of
from ascert.spec import steps as st

PARTS = [bytes([number]) * size for number, size in enumerate([700_000, 0, 900_000, 5, 2_000_000])]


def test_what_is_kept_comes_back_whole_and_most_of_it_is_on_disk():
    spool = Spool()
    kept = Pieces(map(spool.keep, PARTS))
    assert [bytes(each) for each in kept] == PARTS
    assert os.fstat(spool.descriptor).st_size > 2_000_000
    assert b"".join(pieces_of(kept)) == bytes(kept) == b"".join(PARTS)
    assert digest_of(kept) == hashlib.sha256(b"".join(PARTS)).hexdigest()


def no_room(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


@pytest.mark.parametrize("write", [no_room, lambda *_: 1])
def test_a_full_disk_loses_nothing(monkeypatch, write):
    monkeypatch.setattr(os, "pwrite", write)
    assert [bytes(each) for each in map(Spool().keep, PARTS)] == PARTS


@pytest.mark.parametrize("count", [0, 1, 3])
def test_a_plan_is_one_line_that_reads_back(count):
    cases = [Case(f'a/"\n{n}', "r", [st.Write("GM", 0, "ab" * 400_000)]) for n in range(count)]
    probe = Case("probe/\n", "open.x", [st.InitSocState()])
    line = bytes(Planned([probe], CaseList.of(cases), ["open.x"], "d", {}).line())
    assert line.count(b"\n") == 1
    assert list(Planned.from_line(line).in_order()) == [probe, *cases]
