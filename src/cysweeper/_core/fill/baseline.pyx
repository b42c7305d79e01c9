"""The fill with the vectors that every processor of its kind has: SSE2 or NEON."""

include "flood.pxi"
