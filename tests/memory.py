"""Measuring what a call allocates, and making one of its allocations fail."""

import sys
import tracemalloc

import pytest


def peak_memory(call):
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def fail_allocation(nth, call, *arguments):
    """Returns whether the call raised MemoryError, and its result."""
    allocator = pytest.importorskip("_testcapi")
    if sys.version_info >= (3, 12):
        pytest.skip("CPython itself frees a nested function's code twice if making it fails")
    result, raised = None, False
    allocator.set_nomemory(nth, nth + 1)
    try:
        result = call(*arguments)
    except MemoryError:
        raised = True
    finally:
        allocator.remove_mem_hooks()
    return raised, result
