"""Keeps the library usable in a child of `fork`, which is how `multiprocessing` starts workers."""

import os
import threading

from . import _core

_parent_used_cuda = False
_cuda_is_lost = False


def require_cuda_not_lost() -> None:
    if _cuda_is_lost:
        raise _core.Error(
            "CUDA cannot be used in a process that was forked after it had started. Make the "
            'workers with multiprocessing.get_context("spawn"), or give them device="cpu"'
        )


def _before_fork() -> None:
    global _parent_used_cuda
    _parent_used_cuda = _core.cuda_has_started()
    # A child has none of the parent's threads, and OpenMP would wait for them for ever.
    _core.release_threads()


def _in_child() -> None:
    global _cuda_is_lost
    _cuda_is_lost = _cuda_is_lost or _parent_used_cuda
    _core.set_main_thread(threading.get_ident())


_core.set_main_thread(threading.main_thread().ident or 0)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
