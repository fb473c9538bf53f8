"""Keeping a server that runs all day as small as the data that it holds.

Linux's C library gives threads heaps of their own, and keeps what is freed in each for later. Every job has new
threads, so after some jobs most of the server's memory would be such leftovers. Other systems see to that.
"""

import ctypes
import gc
import platform

import pyarrow as pa

from asc.semantics import hub

M_ARENA_MAX = -8  # From malloc.h.

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def share_one_heap() -> None:
    """Let what one thread has freed serve all the others."""
    if _GLIBC:
        _GLIBC.mallopt(M_ARENA_MAX, 1)
        pa.set_memory_pool(pa.system_memory_pool())


def unload_models() -> None:
    """A model is loaded again when it is next needed, which takes some seconds."""
    for loader in (hub.tokenizer, hub.network, hub.sentence_model):
        loader.cache_clear()
    gc.collect()
    give_back()


def give_back() -> None:
    """Return freed memory to the system."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)
