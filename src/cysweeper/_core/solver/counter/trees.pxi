# Ordering a costly component as a tree, which is a tree decomposition of its groups.
#
# Once some groups are taken, the rest may fall into pieces that share no number. In one line of
# steps their states would multiply; counted apart, they only add. So the steps may hold a side
# branch: FORK, the steps of one piece, RESUME, and then those of the others.
#
# The tree is an elimination tree, from the greedy minimum-fill rule. Groups that share a number are
# linked. Eliminating a group links all its neighbours to one another, and the next to go is one
# that adds the fewest links. Its parent is the first of those neighbours to follow it. Where the
# count will be long, hill climbing on a small handicap for each group looks for a better tree.


cdef enum:
    MOST_TREES = 256
    MOST_NODES = 1 << 18  # in all the trees that are tried for one component
    STATES_FOR_TREE = 128  # for each group: one more tree is tried for each so many of the estimate
    ONE_CHANGE_IN = 10  # so many groups get a new handicap for the next tree
    HOPELESS = 4  # times the line's cost: the search seldom gains so much
    MOST_LINKS = 96  # a tree that needs more is far too wide to count
    PRICE_OF_NODE = 576
    PRICE_OF_CROWDING = 4096  # for each node of each tree
    NO_NODE = -1
    UNKNOWN_FILL = -1

# A group, in the graph and then in the tree.
cdef struct Node:
    Py_ssize_t group
    int links[MOST_LINKS]  # once it is eliminated, the ancestors on which its states depend
    int n_links
    int fill  # how many links its elimination would add, raised by its handicap
    int handicap  # in 64ths
    int best_handicap  # in the best tree so far
    bint marked
    int rank  # its turn in the elimination, or NO_NODE before it
    int ranked  # the node whose rank is this node's index
    int parent
    int longest  # the child with the most steps, which needs no fork
    int eighths  # the logarithm of its states, as in `estimate_states`
    Py_ssize_t length  # the steps of its subtree
    Py_ssize_t next_step  # where its next side branch goes
    Py_ssize_t stop_step


cdef int order_as_tree(Counter* counter, Component* component) noexcept nogil:
    """If a tree promises less work than the component's line of steps, it takes the line's place.
    Its steps are stored after all the others.
    """
    cdef Py_ssize_t size = component.stop_step - component.first_step
    cdef int code = spend(counter.budget, PRICE_OF_NODE * <int64_t>size)
    if code:
        return code
    if not (
        reserve(&counter.scratch, size * (sizeof(Node) // sizeof(Py_ssize_t)), sizeof(Py_ssize_t))
        and reserve(&counter.steps, counter.n_steps + 3 * size, sizeof(Step))
    ):
        return NO_MEMORY
    cdef Node* nodes = <Node*>counter.scratch.data
    cdef Step* line = steps_of(counter) + component.first_step
    cdef Step* tree = steps_of(counter) + counter.n_steps
    cdef Py_ssize_t i, tried, length = 0
    cdef int64_t price = PRICE_OF_CROWDING * (crowding(counter, line, size) - 1) * size
    cdef double cost, tree_cost = INFINITY
    cdef double line_cost = estimate_states(counter, line, size, &component.width)
    for tried in range(min(MOST_TREES, 1 + MOST_NODES // size)):
        if min(line_cost, tree_cost) < <double>STATES_FOR_TREE * size * tried:
            break
        if not link_groups(counter, nodes, line, size):
            break
        draw_handicaps(nodes, size, tried)
        code = spend(counter.budget, price) or eliminate_nodes(counter, nodes, size)
        if code <= 0:
            break
        find_parents(nodes, size)
        cost = estimate_tree(counter, nodes, size)
        if cost <= tree_cost:
            tree_cost = cost
            for i in range(size):
                nodes[i].best_handicap = nodes[i].handicap
            if cost < line_cost:
                length = write_tree(nodes, size, tree)
        if tree_cost > HOPELESS * line_cost:
            break
    if length:
        estimate_states(counter, tree, length, &component.width)  # for the width alone
        component.first_step, component.stop_step = counter.n_steps, counter.n_steps + length
        counter.n_steps += length
    return min(code, 0)


cdef void draw_handicaps(Node* nodes, Py_ssize_t size, Py_ssize_t tried) noexcept nogil:
    cdef Py_ssize_t i
    cdef uint64_t word
    for i in range(size):
        word = splitmix(tried, i + 1)
        if not tried or word % ONE_CHANGE_IN == 0:
            nodes[i].handicap = <int>(word >> 60) * 3
        else:
            nodes[i].handicap = nodes[i].best_handicap


cdef bint link_groups(
    Counter* counter, Node* nodes, const Step* steps, Py_ssize_t size
) noexcept nogil:
    """Make the graph. False if it is too dense."""
    cdef Group* groups = groups_of(counter)
    cdef Py_ssize_t i, j, k
    cdef int[MOST_LINKS] clique
    for i in range(size):
        node = nodes + i
        node.group, groups[steps[i].group].node = steps[i].group, <int>i
        node.n_links, node.fill, node.marked, node.eighths = 0, UNKNOWN_FILL, False, 0
        node.rank, node.longest, node.length = NO_NODE, NO_NODE, 1
    for i in range(size):
        group = groups + nodes[i].group
        for j in range(group.n_numbers):
            number = numbers_of(counter) + group.numbers[j]
            for k in range(min(number.n_groups, MOST_LINKS)):
                clique[k] = groups[number.groups[k]].node
            if not add_links(nodes, nodes + i, clique, number.n_groups):
                return False
    return True


cdef inline void mark_links(Node* nodes, const Node* node, bint marked) noexcept nogil:
    cdef int i
    for i in range(node.n_links):
        nodes[node.links[i]].marked = marked


cdef bint add_links(Node* nodes, Node* node, const int* others, int n) noexcept nogil:
    """Link a node to those of some others that are new to it. False if it has no room for them."""
    cdef int i
    if node.n_links + n > MOST_LINKS:
        return False
    mark_links(nodes, node, True)
    for i in range(n):
        if not nodes[others[i]].marked and nodes + others[i] != node:
            node.links[node.n_links] = others[i]
            node.n_links += 1
    mark_links(nodes, node, False)
    return True


cdef int eliminate_nodes(Counter* counter, Node* nodes, Py_ssize_t size) noexcept nogil:
    """1 once all are ranked; 0 if the graph is too dense; or an error code.

    Each sweep takes the nodes whose fill is at most the least that the sweep before it saw.
    """
    cdef Py_ssize_t i, least, limit = 0
    cdef int code, done = 0
    while done < size:
        least, code = PY_SSIZE_T_MAX, spend(counter.budget, size)
        for i in range(size):
            node = nodes + i
            if code or node.rank != NO_NODE:
                continue
            if node.fill == UNKNOWN_FILL:
                code = spend(counter.budget, node.n_links * node.n_links)
                node.fill = fill_of(nodes, node)
                node.fill += node.fill * node.handicap // 64
            least = min(least, node.fill)
            if node.fill <= limit and not code:
                node.rank, nodes[done].ranked, done = done, <int>i, done + 1
                if not eliminate_node(nodes, node):
                    return 0
        if code:
            return code
        limit = least
    return 1


cdef int fill_of(Node* nodes, const Node* node) noexcept nogil:
    cdef int i, j, linked = 0
    mark_links(nodes, node, True)
    for i in range(node.n_links):
        other = nodes + node.links[i]
        for j in range(other.n_links):
            linked += nodes[other.links[j]].marked
    mark_links(nodes, node, False)
    return (node.n_links * (node.n_links - 1) - linked) // 2


cdef bint eliminate_node(Node* nodes, const Node* node) noexcept nogil:
    """Only its neighbours' fills are worked out again, which is nearly as good as doing all."""
    cdef int i, j
    for i in range(node.n_links):
        other, j = nodes + node.links[i], 0
        while nodes + other.links[j] != node:
            j += 1
        other.n_links -= 1
        other.links[j], other.fill = other.links[other.n_links], UNKNOWN_FILL
        if not add_links(nodes, other, node.links, node.n_links):
            return False
    return True


cdef void find_parents(Node* nodes, Py_ssize_t size) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(size - 1):
        node = nodes + nodes[i].ranked
        node.parent = node.links[0]
        for j in range(node.n_links):
            if nodes[node.links[j]].rank < nodes[node.parent].rank:
                node.parent = node.links[j]
        parent = nodes + node.parent
        parent.length += node.length + 2 * (parent.longest != NO_NODE)
        if parent.longest == NO_NODE or node.length > nodes[parent.longest].length:
            parent.longest = nodes[i].ranked


cdef double estimate_tree(const Counter* counter, Node* nodes, Py_ssize_t size) noexcept nogil:
    """The work, on the scale of `estimate_states`.

    The needs of a node's begun numbers give one estimate of its states, and 2 ** its links another.
    Their mean, with the lower counted twice, predicts best. A longer subtree has more weights for
    each state. Meanwhile `room_left` counts up, from 0 to the `room` that it began with.
    """
    cdef double total = 0
    cdef Py_ssize_t i, j, eighths
    for i in range(size):
        node = nodes + nodes[i].ranked
        group = groups_of(counter) + node.group
        for j in range(group.n_numbers):
            number = numbers_of(counter) + group.numbers[j]
            node.eighths -= log_of_needs(number)
            number.room_left = number.room_left % number.room + group.size
            node.eighths += log_of_needs(number)
        if i < size - 1:
            nodes[node.parent].eighths += node.eighths
        eighths = node.eighths + 8 * node.n_links + min(node.eighths, 8 * node.n_links)
        total += power_of_two(eighths // 3) * (32 + node.length)
    return total / (32 + size)


cdef Py_ssize_t write_tree(Node* nodes, Py_ssize_t size, Step* steps) noexcept nogil:
    """Returns how many steps there are. They are in preorder, with each longest child last. So a
    side branch has under half the steps round it, and none lies deeper than DEEPEST_BRANCH.
    """
    cdef Py_ssize_t i, first
    for i in range(size - 1, -1, -1):
        node, first = nodes + nodes[i].ranked, 0
        if i < size - 1:
            parent = nodes + node.parent
            first = parent.stop_step - node.length
            if nodes + parent.longest != node:
                first = parent.next_step + 1
                steps[first - 1].group, steps[first + node.length].group = FORK, RESUME
                parent.next_step = first + node.length + 1
        steps[first].group = node.group
        node.next_step, node.stop_step = first + 1, first + node.length
    return nodes[nodes[size - 1].ranked].length
