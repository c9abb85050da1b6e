"""The protocol over a process, a Python object or a file of replies."""
