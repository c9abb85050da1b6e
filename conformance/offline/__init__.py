"""Exports cases, and judges replies that were recorded elsewhere."""
