# A *trial* is a copy of a position in which something is supposed, and which is then counted.


cdef int begin_trial(Player* player) noexcept nogil:
    cdef int code = spend(&player.trial.budget, PRICE_OF_COPY * player.position.survey.words)
    return code or copy_survey(&player.trial.survey, &player.position.survey)


cdef int count_trial(Player* player, double log_before, double* chance) noexcept nogil:
    """Find the chance that what was supposed is true, and if it may be, the cells' chances."""
    cdef int code = count(&player.trial, player.mines) or find_chances(&player.trial)
    chance[0] = 0 if code else exp(log_layouts(&player.trial) - log_before)
    return 0 if code == CONTRADICTION else code


cdef int note_trial_chances(Player* player) noexcept nogil:
    cdef int code = spend(&player.trial.budget, 64 * player.trial.survey.words * sizeof(double))
    return code or note_chances(&player.trial, &player.trial_chances)


cdef Click begin_click(const Player* player, Py_ssize_t place) noexcept nogil:
    cdef uint32_t around = undecided_neighbors(&player.position.survey, place)
    cdef int most = count_bits(around)
    cdef double expected = 0, safety = 1 - chances_of(player)[place]
    while around:
        expected += chances_of(player)[take_place(&player.position.survey, place, &around)]
    cdef int below = <int>expected
    return Click(place, expected, below, below + 1, most, log_layouts(&player.position), 0, safety)


cdef int try_next_number(Player* player, Click* click, double negligible) noexcept nogil:
    """Count the position after the likeliest number that is left. Returns 1, or an error code, or
    0 once the chance of all that are left is negligible.
    """
    cdef const Survey* survey = &player.position.survey
    cdef int code, number
    while click.untried > negligible and (click.below >= 0 or click.above <= click.most):
        if click.above > click.most or (
            click.below >= 0 and 2 * click.expected <= click.below + click.above + ROUNDING
        ):
            number, click.below = click.below, click.below - 1
        else:
            number, click.above = click.above, click.above + 1
        number += count_bits(vicinity(survey, survey.mines, click.place))
        code = begin_trial(player)
        if code:
            return code
        suppose_number(&player.trial.survey, click.place, number)
        code = count_trial(player, click.log_before, &click.chance)
        click.untried -= click.chance
        if code or click.chance:
            return code or 1
    return 0
