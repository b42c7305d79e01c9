"""The search in a strip, by vector passes over whole rows, for large and solid openings."""
