"""Whole games in compiled code: `simulate` and `compare`."""
