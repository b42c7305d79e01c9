# The four levels of logic, which docs/puzzles.md describes, and deciding what one of them can.

from cysweeper._core.base.checks cimport as_choice
from cysweeper._core.base.primitives cimport lowest_bit
from cysweeper._core.codes cimport CONTRADICTION
from cysweeper._core.solver.budget cimport Budget, spend_freely
from cysweeper._core.solver.counter.counter cimport ANY_TOTAL
from cysweeper._core.solver.grid.pairs cimport (
    CENTER, Clue, Pair, clue_at, place_in_frame, settle_pair, wait_for_pairs, weigh_clues
)
from cysweeper._core.solver.grid.survey cimport (
    Survey, Walk, advance, dequeue, settle_word, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, apply_proofs, count, find_chances


cdef enum Logic:  # from the weakest to the strongest
    SINGLE, PAIRS, NUMBERS, TOTAL

cdef enum:
    PRICE_OF_WORD = 16  # for each look at the numbers of one

# Opens the cells of a word that are proved safe, for a caller who knows the layout.
ctypedef void (*Opener)(void* referee, Survey* survey, Py_ssize_t word) noexcept nogil


cdef inline tuple logic_names():
    return "single", "pairs", "numbers", "total"


cdef inline Logic read_logic(object name) except *:
    return <Logic>as_choice(name, "logic", logic_names())


cdef inline int decide_at_level(ViewCounter* counter, Logic logic, Py_ssize_t mines) noexcept nogil:
    """Decide in the counter's survey all that a level can. Returns 0 or an error code."""
    cdef Survey* survey = &counter.survey
    if logic <= PAIRS:
        return decide_locally(survey, logic, &counter.budget, NULL, NULL) or check_sources(survey)
    cdef int code = count(counter, mines if logic == TOTAL else ANY_TOTAL) or find_chances(counter)
    if not code:
        apply_proofs(counter)
    return code


cdef inline int decide_locally(
    Survey* survey, Logic logic, Budget* budget, Opener open_cells, void* referee
) noexcept nogil:
    """SINGLE or PAIRS. A word is looked at again only after a change near it, so this is linear.
    `open_cells` may be NULL.
    """
    cdef Pair pair
    cdef Py_ssize_t word
    cdef int i, code = 0
    while not code and (survey.head != survey.tail or (logic == PAIRS and survey.top)):
        if survey.head != survey.tail:
            word = dequeue(survey)
            if settle_word(survey, word, True) and open_cells:
                for i in range(survey.n_reach):
                    open_cells(referee, survey, word + survey.reach[i])
            if logic == PAIRS:
                wait_for_pairs(survey, word)
        elif settle_pair(survey, &pair):
            if pair.verdict.impossible:
                survey.fault = pair.place
                return CONTRADICTION
            while open_cells and pair.verdict.safe:
                word = place_in_frame(survey, pair.place, lowest_bit(pair.verdict.safe)) >> 6
                open_cells(referee, survey, word)
                pair.verdict.safe &= pair.verdict.safe - 1
        code = spend_freely(budget, PRICE_OF_WORD)
    return code


cdef inline int check_sources(Survey* survey) noexcept nogil:
    cdef Walk walk = walk_over(survey, survey.sources)
    while advance(&walk):
        if weigh_clues(clue_at(survey, walk.place, CENTER), Clue(0, 0)).impossible:
            survey.fault = walk.place
            return CONTRADICTION
    return 0
