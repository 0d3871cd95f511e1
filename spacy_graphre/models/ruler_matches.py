"""Remembers which of an attribute ruler's rules fit a token, which takes as long as parsing it."""

from typing import Any

from spacy.matcher import Matcher
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc

_COLUMNS: Any = ["ORTH", "TAG", "POS", "DEP", "MORPH"]
_DECIDED_BY_COLUMNS = {*_COLUMNS, "TEXT", "LOWER", "IS_SPACE"}
_MOST_TOKENS = 100_000


class RememberedMatches:
    """Stands in for `ruler.match`, and gives the same list.

    Nearly all rules are about one token. A Doc in which a longer one may start goes to the ruler.
    """

    def __init__(self, ruler: AttributeRuler) -> None:
        self._ruler = ruler
        self._rules_read: tuple[Matcher, int] | None = None

    def __call__(self, doc: Doc) -> list[tuple[int, int, int, int]]:
        if self._rules_read != (self._ruler.matcher, len(self._ruler.attrs)):
            self._read_rules()
        matches = self._match_first_tokens(doc) if self._can_remember else None
        if matches is None or any(rule in self._longer for rule, *_ in matches):
            return AttributeRuler.match(self._ruler, doc)
        return sorted(matches)

    def _read_rules(self) -> None:
        self._rules_read = self._ruler.matcher, len(self._ruler.attrs)
        rules: list[Any] = [rule["patterns"] for rule in self._ruler.patterns]
        keys = {key for patterns in rules for pattern in patterns for key in pattern[0]}
        self._can_remember = bool(rules) and keys <= _DECIDED_BY_COLUMNS
        self._longer = {i for i, patterns in enumerate(rules) if any(p[1:] for p in patterns)}
        self._first_tokens = Matcher(self._ruler.vocab)
        for i, patterns in enumerate(rules):
            self._first_tokens.add(str(i), [pattern[:1] for pattern in patterns])
        self._known: dict[tuple[int, ...], list[tuple[int, int]]] = {}

    def _match_first_tokens(self, doc: Doc) -> list[tuple[int, int, int, int]]:
        if len(self._known) > _MOST_TOKENS:
            self._known = {}
        known, matches = self._known, []
        for i, token in enumerate(map(tuple, doc.to_array(_COLUMNS).tolist())):
            if token not in known:
                found = self._first_tokens(doc[i : i + 1], allow_missing=True)
                strings = self._ruler.vocab.strings
                known[token] = [(int(strings[key]), key) for key, *_ in found]
            matches += [(*rule, i, i + 1) for rule in known[token]]
        return matches
