"""Groups failures by cause, and shrinks their programs."""
