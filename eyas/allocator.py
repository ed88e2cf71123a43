"""Has glibc give freed memory back to the system, which a daemon that runs for weeks cannot leave to it."""

import ctypes


def return_free_pages() -> None:
    """Those between blocks in use, which it never returns by itself. Other C libraries have no such call."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
