"""The fill with AVX2. Import it only where the processor has that."""

include "flood.pxi"
