"""Executors that spread a run over processes or machines."""
