"""Results in, documents out; nothing is judged here."""
