"""Has glibc give freed memory back to the system, which a daemon that runs for weeks cannot leave to it.

Other C libraries have neither call.
"""

import ctypes

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3

_libc = ctypes.CDLL(None)


def return_large_blocks_at_once() -> None:
    """Left alone, glibc learns to keep them, in each thread's arena."""
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        _libc.mallopt(_M_TRIM_THRESHOLD, 2**21)


def return_free_pages() -> None:
    """Those between blocks in use, which it never returns by itself."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
