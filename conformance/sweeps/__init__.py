"""Judges every input of a conversion or an operation."""
