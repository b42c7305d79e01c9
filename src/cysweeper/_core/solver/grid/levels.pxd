# The four levels of logic, which docs/logic.md describes, and deciding what one of them can.

from cysweeper._core.base.checks cimport as_choice
from cysweeper._core.codes cimport CONTRADICTION
from cysweeper._core.solver.budget cimport Budget, spend_freely
from cysweeper._core.solver.counter.counter cimport ANY_TOTAL
from cysweeper._core.solver.grid.pairs cimport (
    CENTER, Clue, Pair, clue_at, settle_pair, wait_for_pairs, weigh_clues
)
from cysweeper._core.solver.grid.survey cimport (
    Survey, Walk, advance, dequeue, settle_word, walk_over
)
from cysweeper._core.solver.grid.view_counter cimport ViewCounter, apply_proofs, count, find_chances


cdef enum Logic:  # from the weakest to the strongest
    SINGLE, PAIRS, NUMBERS, TOTAL

cdef enum:
    PRICE_OF_WORD = 16  # for each look at the numbers of one


cdef inline tuple logic_names():
    return "single", "pairs", "numbers", "total"


cdef inline Logic read_logic(object name) except *:
    return <Logic>as_choice(name, "logic", logic_names())


cdef inline int decide_at_level(ViewCounter* counter, Logic logic, Py_ssize_t mines) noexcept nogil:
    """Decide in the counter's survey all that a level can. Returns 0 or an error code."""
    if logic <= PAIRS:
        return decide_locally(&counter.survey, logic, &counter.budget)
    cdef int code = count(counter, mines if logic == TOTAL else ANY_TOTAL) or find_chances(counter)
    if not code:
        apply_proofs(counter)
    return code


cdef inline int decide_locally(Survey* survey, Logic logic, Budget* budget) noexcept nogil:
    """SINGLE or PAIRS. A word is looked at again only after a change near it, so this is linear."""
    cdef Pair pair
    cdef Py_ssize_t word
    cdef int code = 0
    while not code and (survey.head != survey.tail or (logic == PAIRS and survey.top)):
        if survey.head != survey.tail:
            word = dequeue(survey)
            settle_word(survey, word, True)
            wait_for_pairs(survey, word)
        elif settle_pair(survey, &pair) and pair.verdict.impossible:
            survey.fault = pair.place
            return CONTRADICTION
        code = spend_freely(budget, PRICE_OF_WORD)
    cdef Walk walk = walk_over(survey, survey.sources)
    while not code and advance(&walk):
        if weigh_clues(clue_at(survey, walk.place, CENTER), Clue(0, 0)).impossible:
            survey.fault, code = walk.place, CONTRADICTION
    return code
