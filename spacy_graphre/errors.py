import importlib
from types import ModuleType


class GraphreError(ValueError):
    """A problem that the user can fix. The message says what is wrong, where, and what to do."""


def require(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError:
        raise GraphreError(
            f"This needs {module}. Install it: pip install 'spacy-graphre[{extra}]'"
        ) from None
