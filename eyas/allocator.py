"""Has glibc give freed memory back to the system, which a daemon that runs for weeks cannot leave to it.

Other C libraries have neither call.
"""

import ctypes

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8

_libc = ctypes.CDLL(None)


def tune() -> None:
    """Before any thread starts. Left alone, glibc learns to keep large blocks, and in an arena for each thread."""
    if hasattr(_libc, "mallopt"):
        _libc.mallopt(_M_ARENA_MAX, 1)
        _libc.mallopt(_M_MMAP_THRESHOLD, 2**20)
        # What a long history's turn frees is needed again by the next, and would cost it a page fault every 4 KiB.
        _libc.mallopt(_M_TRIM_THRESHOLD, 16 * 2**20)


def return_free_pages() -> None:
    """Also those between blocks in use, which it never returns by itself."""
    if hasattr(_libc, "malloc_trim"):
        _libc.malloc_trim(0)
