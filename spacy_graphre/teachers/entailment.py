"""A natural language inference model, asked whether the text entails each relation's sentences."""

from collections.abc import Sequence
from itertools import chain

import torch
from spacy.language import Language
from spacy.util import registry
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from ..errors import GraphreError
from ..graph.batching import group_by_length
from ..nn.precision import has_bfloat16
from .questions import Question, Teacher
from .renaming import Renamer
from .schema import Schema

MODEL = "facebook/bart-large-mnli"
_MAX_PIECES, _PIECES_PER_PASS, _MAX_PADDING = 512, 1024, 32


@registry.misc("spacy-graphre.entailment.v1")
def create_entailment(
    schema: Schema, nlp: Language, model: str | None = None, n_renamings: int = 2
) -> Teacher:
    for label in (label for label, relation in schema.relations.items() if not relation.says):
        raise GraphreError(
            f'The relation {label} needs a sentence, such as says: "{{head}} works for {{tail}}."'
        )
    return Entailment(schema, model or MODEL, n_renamings)


class Entailment:
    def __init__(self, schema: Schema, name: str, n_renamings: int) -> None:
        self.schema = schema
        self.relations = schema.relations
        self.n_renamings = n_renamings
        device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        try:
            self.tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self.model = AutoModelForSequenceClassification.from_pretrained(
                name,
                dtype=torch.bfloat16 if has_bfloat16(device) else torch.float32,
                trust_remote_code=False,
                use_safetensors=True,
            ).to(device)
        except (OSError, ValueError) as error:
            raise GraphreError(f"Cannot load the entailment model {name}. {error}") from None
        self.model.config.use_cache = False
        labels = {label.lower(): i for i, label in self.model.config.id2label.items()}
        if "entailment" not in labels:
            raise GraphreError(f"{name} has no class 'entailment'. Name a model trained on NLI.")
        self.entailed = labels["entailment"]

    def __call__(self, questions: Sequence[Question]) -> list[float]:
        keys = [
            (_tidy(q.context.text), _tidy(q.head.text), q.label, _tidy(q.tail.text))
            for q in questions
        ]
        # Any text entails that a place lies in itself.
        claims = {
            (text, head, label, tail): self.relations[label].statements(head, tail)
            for text, head, label, tail in keys
            if head.casefold() != tail.casefold()
        }
        scores = self._score(sorted({(key[0], claim) for key in claims for claim in claims[key]}))
        best = {key: max(scores[key[0], claim] for claim in claims[key]) for key in claims}

        def answer(text: str, head: str, label: str, tail: str) -> float:
            # These models often accept a statement with its arguments swapped, though less surely.
            score = best.get((text, head, label, tail), 0.0)
            swapped = best.get((text, tail, label, head), 0.0)
            return score if score >= swapped or self.relations[label].symmetric else 0.0

        return self._confirm(questions, [answer(*key) for key in keys])

    def _confirm(self, questions: Sequence[Question], scores: list[float]) -> list[float]:
        """Ask again with other names, since the model also says yes to what it knows of these."""
        rename = Renamer(questions)
        renamed_scores: dict[int, float] = {}
        false_below, true_from = self.schema.false_below, self.schema.true_from
        needed = {
            i: true_from if score >= true_from else false_below
            for i, score in enumerate(scores)
            if score >= false_below
        }
        for _ in range(self.n_renamings):
            claims = {}
            for i in needed:
                if renamed := rename(questions[i]):
                    text, head, tail = map(_tidy, renamed)
                    statements = self.relations[questions[i].label].statements(head, tail)
                    claims[i] = [(text, statement) for statement in statements]
            found = self._score(sorted(set(chain.from_iterable(claims.values()))))
            for i, own in claims.items():
                renamed_scores[i] = max(renamed_scores.get(i, 0.0), *map(found.__getitem__, own))
            needed = {i: needed[i] for i in claims if renamed_scores[i] < needed[i]}
        return [min(score, renamed_scores.get(i, 1.0)) for i, score in enumerate(scores)]

    @torch.inference_mode()
    def _score(self, pairs: list[tuple[str, str]]) -> dict[tuple[str, str], float]:
        if not pairs:
            return {}
        encoded = self.tokenizer(
            *map(list, zip(*pairs, strict=True)),
            truncation=True,
            max_length=min(self.tokenizer.model_max_length, _MAX_PIECES),
            # BART's "</s>" in a text would otherwise end it.
            split_special_tokens=True,
        )
        scores: dict[tuple[str, str], float] = {}
        lengths = list(map(len, encoded["input_ids"]))
        for group in group_by_length(lengths, _PIECES_PER_PASS, _MAX_PADDING, step=1):
            rows = {name: [column[i] for i in group] for name, column in encoded.items()}
            batch = self.tokenizer.pad(rows, return_tensors="pt").to(self.model.device)
            entailed = self.model(**batch).logits.float().softmax(dim=1)[:, self.entailed]
            scores |= dict(zip((pairs[i] for i in group), entailed.tolist(), strict=True))
        return scores


def _tidy(text: str) -> str:
    return " ".join(text.split())
