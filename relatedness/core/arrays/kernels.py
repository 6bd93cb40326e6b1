"""How functions are compiled, and how their work is spread over the cores."""

import ctypes
import os
import platform
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Ids = NDArray[np.int32]
Keys = NDArray[np.uint64]
Mask = NDArray[np.bool_]
Offsets = NDArray[np.int64]
Scores = NDArray[np.float64]

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# M_TRIM_THRESHOLD, M_TOP_PAD and M_MMAP_THRESHOLD
MALLOC_OPTIONS = {-1: 256 << 20, -2: 64 << 20, -3: 32 << 20}

# In a kernel, `int` leaves a byte a byte.
as_int = cast(Callable[[Any], int], np.int64)
_compile: Any = partial(numba.njit, cache=True, nogil=True, error_model="numpy")


def _skip_blas_check() -> None:
    """To load its first kernel, numba imports scipy.linalg, only to see how it would compile np.convolve."""
    if (blas := "scipy.linalg.cython_blas") not in sys.modules:
        sys.modules[blas] = None  # type: ignore[assignment]
        try:
            import_module("numba.np.arraymath")
        finally:
            del sys.modules[blas]


_skip_blas_check()


def kernel(function: Function) -> Function:
    """Compile with numba. Kernels release the GIL, since threads are what a forked worker can use."""
    return _compile(function)


def leaf(function: Function) -> Function:
    """A kernel that makes no array and returns none. It skips numba's costly reference counting."""
    return _compile(function, _nrt=False, forceinline=True)


def keep_freed_memory() -> None:
    """For work that makes large arrays again and again: glibc would have the system clear each anew."""
    if platform.libc_ver()[0] == "glibc":
        for option, size in MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, size)


def on_all_cores(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """Like `map`, in threads, and reading only a few items ahead so that memory stays bounded."""
    with ThreadPoolExecutor(CORES) as pool:
        running: deque[Future[Outcome]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > CORES:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
