# Weighing a guess by what it may show, and by the move that would follow.

from libc.math cimport log
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport qsort

from cysweeper._core.analysis.buffer cimport reserve
from cysweeper._core.analysis.counter cimport find_chances, groups_of
from cysweeper._core.analysis.survey cimport (
    Survey, Tally, decide, near, proved_safe, show_numbers, take_place, undecided, vicinity
)
from cysweeper._core.base.primitives cimport bit, count_bits, lowest_bit
from cysweeper._core.codes cimport NO_MEMORY, OVER_BUDGET


cdef struct Candidate:
    double promise  # its safety, times its bonus
    Py_ssize_t place
    int neighbors  # undecided


cdef Py_ssize_t look_ahead(Player* player, Py_ssize_t mines) noexcept nogil:
    cdef Py_ssize_t i, best = NO_MOVE, n = list_candidates(player)
    if n < 0:
        return n
    cdef const Candidate* candidates = <Candidate*>player.candidates.data
    cdef double score = 0, best_score = 0
    cdef int code
    P[8] = P[24] + (P[25] if player.position.n_undecided < 80 else 0)
    for i in range(min(n, <Py_ssize_t>P[15])):
        if candidates[i].promise * (1 + P[8] + P[12]) <= best_score:
            break
        code = weigh_guess(player, mines, candidates[i].place, best_score, &score)
        if code:
            return best if code == OVER_BUDGET else code
        if score > best_score * (1 + 1e-9):
            best, best_score = candidates[i].place, score
    return best


cdef Py_ssize_t list_candidates(Player* player) noexcept nogil:
    """The cells that are nearly as safe as the safest, best first."""
    cdef const Survey* survey = &player.position.survey
    if not reserve(&player.candidates, player.position.n_undecided, sizeof(Candidate)):
        return NO_MEMORY
    cdef Candidate* candidates = <Candidate*>player.candidates.data
    cdef const double* chances = <double*>player.chances.data
    cdef const double* bonuses = <double*>player.bonuses.data
    cdef double least = P[7] * (1 - lowest_chance(survey, chances))
    cdef Candidate candidate, remote = Candidate(0, -1, 9)
    cdef Py_ssize_t word, place, n = 0
    cdef uint64_t cells, informed
    for word in range(survey.words):
        cells = undecided(survey, word)
        informed = near(survey, survey.frontier, word) if cells else 0
        while cells:
            place = 64 * word + lowest_bit(cells)
            cells &= cells - 1
            candidate.promise, candidate.place = (1 - chances[place]) * bonuses[place], place
            if candidate.promise < least:
                continue
            candidate.neighbors = count_bits(undecided_round(survey, place)) - 1
            # Cells with no neighbour on the frontier differ only in how many neighbours they have.
            if informed >> (place & 63) & 1 or bonuses[place] > 1:
                candidates[n], n = candidate, n + 1
            elif candidate.neighbors < remote.neighbors or (P[30] and candidate.neighbors == remote.neighbors and place % 31 < remote.place % 31):
                remote = candidate
    if remote.place >= 0:
        candidates[n], n = remote, n + 1
    qsort(candidates, n, sizeof(Candidate), by_promise)
    return n


cdef inline uint32_t undecided_round(const Survey* survey, Py_ssize_t place) noexcept nogil:
    return vicinity(survey, survey.maybe, place) & ~vicinity(survey, survey.mines, place)


cdef int by_promise(const void* first, const void* second) noexcept nogil:
    cdef const Candidate* a = <const Candidate*>first
    cdef const Candidate* b = <const Candidate*>second
    # Rounded, so that the last digits of equal chances do not decide.
    cdef long long gain = <long long>(1e9 * (b.promise - P[14] * b.neighbors) + 0.3) - <long long>(1e9 * (a.promise - P[14] * a.neighbors) + 0.3)
    gain = gain or a.neighbors - b.neighbors or (a.place % 31 - b.place % 31 if P[30] else 0) or a.place - b.place
    return (gain > 0) - (gain < 0)


cdef int weigh_guess(
    Player* player, Py_ssize_t mines, Py_ssize_t place, double to_beat, double* score
) noexcept nogil:
    """Sum over the numbers that it may show, likeliest first, unless it cannot beat a score."""
    cdef const Survey* survey = &player.position.survey
    cdef const double* chances = <double*>player.chances.data
    cdef uint32_t around = undecided_round(survey, place) & ~(<uint32_t>1 << 9)
    cdef int least = count_bits(vicinity(survey, survey.mines, place)), most = least + count_bits(around)
    cdef double expected = least, chance = 0, value = 0, total = 0
    cdef double bonus = (<double*>player.bonuses.data)[place], untried = 1 - chances[place]
    while around:
        expected += chances[take_place(survey, place, &around)]
    cdef int code, number, below = <int>expected, above = below + 1, outcomes = 0
    score[0] = 0
    while untried > 1e-9 and (below >= least or above <= most):
        if above > most or (below >= least and expected - below <= above - expected + 0.3):
            number, below = below, below - 1
        else:
            number, above = above, above + 1
        code = try_number(player, mines, place, number, &chance, &value)
        if code:
            return code
        if chance > 0:
            value *= 1 + P[18] * min(2.0, -log(chance / (1 - chances[place]))) - 2 * P[18]
        untried, total, outcomes = untried - chance, total + chance * value, outcomes + (chance > 0)
        if (total + untried * (1 + P[8] + P[12])) * bonus <= to_beat:
            return 0
    if outcomes > 1 or not P[10]:
        score[0] = total * bonus * (1 - P[19] * (most - least))
    return 0


cdef int try_number(
    Player* player, Py_ssize_t mines, Py_ssize_t place, int number, double* chance, double* value
) noexcept nogil:
    cdef Counter* trial = &player.trial
    cdef uint64_t cell = bit(place & 63)
    cdef int code = begin_trial(player)
    if code:
        return code
    decide(&trial.survey, place, False)
    show_numbers(
        &trial.survey,
        place >> 6,
        cell,
        Tally(cell * (number & 1), cell * (number >> 1 & 1), cell * (number >> 2 & 1), cell * (number >> 3)),
    )
    code = count_trial(player, mines, chance)
    if code or not chance[0]:
        return code
    cdef Py_ssize_t word, safe = 0
    for word in range(trial.survey.words):
        safe += count_bits(proved_safe(&trial.survey, word))
    if not trial.n_undecided or safe >= P[13]:
        value[0] = 1 + P[8] + P[12]
        return 0
    code = find_chances(trial)
    if not code:
        value[0] = value_of(trial, safe)
    return code


cdef double value_of(const Counter* trial, Py_ssize_t safe) noexcept nogil:
    cdef double first = 1, second = 1, chance
    cdef Py_ssize_t i, size
    for i in range(trial.n_groups + 1):
        if i < trial.n_groups:
            chance, size = groups_of(trial)[i].chance, groups_of(trial)[i].size
        else:
            chance, size = trial.interior_chance, trial.interior
        if not chance:
            safe += size
        elif size:
            second = min(second, max(first, chance), chance if size > 1 else 1)
            first = min(first, chance)
    if safe >= P[13] or (safe and first == 1):
        return 1 + P[8] + P[12]
    if safe:
        return 1 + P[8] + P[12] * (safe - 1) / (P[13] - 1) - P[11] * first * (P[13] - safe) / (P[13] - 1)
    return 1 - P[16] * (first + P[9] * (min(second, first + 0.3) - first))
