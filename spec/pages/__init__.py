"""The vendor's API pages: read as facts, checked against the rules, compared and drafted from."""
