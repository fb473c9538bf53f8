"""Keeping a process as small as the data that it holds.

Linux's C library gives threads heaps of their own, and keeps what is freed in each for later. After a pass over a
corpus most of a process's memory is such leftovers, and the next step would come on top. Other systems see to that.
"""

import ctypes
import platform

M_ARENA_MAX = -8  # From malloc.h.

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Let what one thread has freed serve all the others. A server needs that, since every job has new threads."""
    import pyarrow as pa

    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def give_back() -> None:
    """Return freed memory to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
