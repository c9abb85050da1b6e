"""A campaign in this process, for the tests of the fuzzer."""

from ascert.conformance.certification import connect
from ascert.conformance.journal.entries import Origin
from ascert.conformance.results import Scope
from ascert.conformance.running.runner import Request
from ascert.fuzz.campaign import Budget, fuzz
from ascert.fuzz.corpus import Corpus
from ascert.spec.loader import load_spec

SPEC = load_spec()


def search(
    device, programs, seconds=600, seed=1, corpus=None, hypothesis_examples=0, spec=SPEC, **options
):
    """Gives the journal. `options` are those of a `Budget`."""
    request = Request("fuzz", spec, Scope(), Origin(), seed=seed)
    budget = Budget(seconds, programs, hypothesis_examples=hypothesis_examples, **options)
    with connect(device, spec) as executor:
        return fuzz(executor, request, budget, corpus=corpus)


def corpus_of(files):
    corpus = Corpus()
    for rank, file in enumerate(files):
        corpus.keep(file, rank)
    return corpus
