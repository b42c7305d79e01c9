"""Reading positions and layouts. The fill and the rules never depend on this."""
