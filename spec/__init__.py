"""The rules and messages as data, the steps of a program, and vendor pages."""
