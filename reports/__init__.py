"""Turns results into documents. Nothing is judged here."""
