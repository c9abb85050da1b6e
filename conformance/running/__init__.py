"""Takes a device through a plan."""
