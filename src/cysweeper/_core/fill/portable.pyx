"""The fill without vector instructions."""

include "flood.pxi"
