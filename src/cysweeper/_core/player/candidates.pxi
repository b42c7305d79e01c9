# A short list of cells, in order of their scores.

cdef double ROUNDING = 1e-9


cdef inline void add_candidate(Shortlist* shortlist, Candidate candidate) noexcept nogil:
    """Of equal scores the earlier stays ahead. The last drops off a full list."""
    cdef int i = shortlist.size
    shortlist.size = min(i + 1, MOST_CANDIDATES)
    while i and candidate.score > shortlist.best[i - 1].score + ROUNDING:
        if i < MOST_CANDIDATES:
            shortlist.best[i] = shortlist.best[i - 1]
        i -= 1
    if i < MOST_CANDIDATES:
        shortlist.best[i] = candidate
