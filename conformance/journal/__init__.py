"""The record of a run, written as its results arrive."""
