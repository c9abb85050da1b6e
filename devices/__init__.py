"""Ways to reach a device under test."""
