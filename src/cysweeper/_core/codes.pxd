# Constants shared by the core and the public capi.pxd.

cdef enum:
    # Cells, as in `Cell`. 1 to 8 are open cells with that many mines round them.
    BLANK = 0
    MINE = 9
    HIDDEN = 10
    FLAG = 11
    EXPLODED = 12
    KNOWN_MINE = 13
    KNOWN_SAFE = 14
    LAST_CODE = KNOWN_SAFE

cdef enum:
    # What work without the GIL returns in place of a result. A board is then unchanged.
    NO_MEMORY = -1
    OUTSIDE = -2
    INVALID = -3
    CONTRADICTION = -4
    OVER_BUDGET = -5
    INTERRUPTED = -6
