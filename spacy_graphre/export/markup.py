import re
from functools import cache
from typing import Any

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def printable(text: str) -> str:
    """XML has no way to write most control characters."""
    return _NOT_IN_XML.sub("\ufffd", text)


def fill(template: str, **values: Any) -> str:
    """Every value is escaped."""
    return printable(_environment().get_template(template).render(values))


@cache
def _environment() -> Any:
    from jinja2 import Environment, PackageLoader

    loader = PackageLoader(__package__)
    return Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
