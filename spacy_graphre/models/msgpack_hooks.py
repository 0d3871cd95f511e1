"""srsly searches every entry point for msgpack hooks on each call: most of `Doc.to_bytes`."""

from functools import lru_cache, partial
from typing import Any

from catalogue import REGISTRY, Registry
from srsly.msgpack import msgpack_decoders, msgpack_encoders


def remember_msgpack_hooks() -> None:
    """The hooks in force stay the same, those registered later included."""
    for hooks in (msgpack_encoders, msgpack_decoders):
        vars(hooks)["get_all"] = partial(_current, hooks)


def _current(hooks: Registry) -> dict[str, Any]:
    found = _search(hooks, len(REGISTRY))
    return {name: REGISTRY.get((*hooks.namespace, name), found[name]) for name in found}


@lru_cache(maxsize=2)
def _search(hooks: Registry, n_registered: int) -> dict[str, Any]:
    return Registry.get_all(hooks)
