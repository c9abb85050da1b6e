"""The route to silicon: programs become an Ascend C project, and its output becomes replies."""
