"""The search by tiles, whose cost is in proportion to the opening whatever its shape."""
