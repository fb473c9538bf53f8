"""Keeping a server that runs all day as small as the data that it holds.

Linux's C library gives threads heaps of their own, and keeps what is freed in each for later. Every job has new
threads, so after some jobs most of the server's memory would be such leftovers. Elsewhere nothing needs doing.
"""

import ctypes
import platform

import pyarrow as pa

M_ARENA_MAX = -8  # From malloc.h.

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Let what one thread has freed serve all the others."""
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def give_back() -> None:
    """Return freed memory to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
