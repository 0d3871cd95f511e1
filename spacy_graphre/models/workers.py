"""Readies the processes of `nlp.pipe(n_process=...)`, however they are started."""

import os
import pickle
from functools import partial
from multiprocessing.context import get_spawning_popen
from typing import Any, SupportsIndex

import torch

from ..nn.onednn import size_kernel_caches
from .msgpack_hooks import remember_msgpack_hooks

# A forked worker would wait for ever on its parent's thread pool.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=partial(torch.set_num_threads, 1))


class SentToWorkers:
    """For a shim: a new process gets a plain copy of its weights.

    torch would share each tensor through a file descriptor, and a fork server takes only 256.
    """

    def __reduce_ex__(self, protocol: SupportsIndex) -> Any:
        if get_spawning_popen() is None:
            return super().__reduce_ex__(protocol)
        return _arrive, (type(self), pickle.dumps(self.__getstate__()))


def _arrive(cls: type, state: bytes) -> object:
    # Otherwise each worker starts a thread for every core.
    torch.set_num_threads(1)
    size_kernel_caches(for_training=False)
    remember_msgpack_hooks()
    shim: object = object.__new__(cls)
    vars(shim).update(pickle.loads(state))
    return shim
