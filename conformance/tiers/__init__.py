"""Chooses the tiers and the order of a run, by coverage alone. No seeded fault plays a part."""
