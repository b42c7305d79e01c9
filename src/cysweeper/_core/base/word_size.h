/* A layout, game, batch or view has at most 2**CELL_BITS cells. Sizes and indices are Py_ssize_t,
   in which 16 bytes for each cell must still fit. */
#include <stdint.h>

#define CELL_BITS (SIZE_MAX > 0xFFFFFFFF ? 33 : 26)
