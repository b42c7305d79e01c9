/* Sizes and indices are Py_ssize_t throughout, and the limit of 2**33 cells must fit in one. */
#include <stdint.h>

#if SIZE_MAX <= 0xFFFFFFFF
#error "cysweeper needs a 64-bit Python and compiler, but this build is for 32 bits"
#endif
