# Asking a user's function for a guess. Any thread may do so, and takes the GIL for it.


cdef Py_ssize_t ask_policy(Table* table, PyObject* policy, uint64_t seed) noexcept nogil:
    """The view is counted afresh, without the mines that the game has proved, so that the chances
    equal those of `probabilities` to the last bit, and a policy breaks ties as it would there.
    """
    cdef const ViewCounter* position = &table.player.position
    cdef const Survey* survey = &position.survey
    cdef ViewCounter* fresh = &table.player.trial
    cdef Worker* worker = position.budget.worker
    write_view(table)
    cdef View view = View(cells_of(table), survey.rows, survey.cols, survey.cols, 1)
    cdef int code = count_view(fresh, view, table.referee.total, position.budget.allowance, worker)
    code = code or find_chances(fresh) or (INTERRUPTED if should_stop(worker) else 0)
    if code:
        return code
    with gil:
        try:
            return call_policy(table, <object>policy, seed)
        except BaseException as error:
            return keep_error(worker, error)


cdef Py_ssize_t call_policy(const Table* table, object policy, uint64_t seed) except -1:
    cdef const ViewCounter* counter = &table.player.trial
    cdef const Survey* survey = &counter.survey
    cdef cnp.npy_intp[2] shape = [survey.rows, survey.cols]
    cdef cnp.ndarray chances = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_FLOAT64)
    write_chances(counter, <double*>cnp.PyArray_DATA(chances), survey.cols)
    try:
        move = policy(view_array(table), chances)
    finally:
        check_for_fork(counter.budget.worker)
    try:
        at = read_cell(move, "a move", survey.rows, survey.cols)
        if not has(survey.hidden, at.row * survey.stride + at.col):
            raise ValueError(f"row {at.row}, col {at.col} is open already")
    except (TypeError, ValueError, IndexError) as error:
        raise type(error)(
            f"the policy returned {show(move)} in the game with seed {seed}: {error}"
        ) from None
    return at.row * survey.stride + at.col


cdef int keep_error(Worker* worker, object error) noexcept:
    """Ctrl-C and the like count as a failure of the first game, which stops all the others."""
    if not isinstance(error, Exception):
        worker.item = 0
    try:
        (<dict>(<Tournament*>worker.crew.job.task).errors)[worker.item] = error
    except MemoryError:
        return NO_MEMORY
    return PYTHON_RAISED


cdef void write_view(Table* table) noexcept nogil:
    cdef const Survey* survey = &table.player.position.survey
    memset(cells_of(table), HIDDEN, survey.rows * survey.cols)
    write_open_cells(survey, cells_of(table))


cdef cnp.ndarray view_array(const Table* table):
    """After `write_view`."""
    cdef const Survey* survey = &table.player.position.survey
    cdef cnp.npy_intp[2] shape = [survey.rows, survey.cols]
    cdef cnp.ndarray view = cnp.PyArray_SimpleNew(2, shape, cnp.NPY_UINT8)
    memcpy(cnp.PyArray_DATA(view), cells_of(table), survey.rows * survey.cols)
    return view
