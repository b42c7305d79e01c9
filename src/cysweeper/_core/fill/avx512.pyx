"""The fill with AVX-512. Import it only where the processor has that."""

include "flood.pxi"
