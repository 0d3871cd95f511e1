"""The `graph_relex` pipeline component. spaCy imports this for every pipeline, so no torch here."""

import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, validate_examples, validate_get_examples
from spacy.util import filter_spans
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from .errors import GraphreError
from .gold import DOC_ENTS, Gold, read_example_gold, read_gold, to_mentions
from .graph.batching import batch_by_size
from .graph.windows import Windows, check_window_settings
from .models.mention_table import MentionTable
from .models.rules import Rules, Signatures, check_threshold
from .models.targets import build_targets
from .models.task import Prediction, Task
from .pipeline import FACTORY
from .training.calibration import Calibration
from .training.inventory import Inventory, extend_inventory, take_inventory
from .triples import Mention, StoredTriple, is_annotated, read_triples, write_triples

FORMAT_VERSION = 1
# spaCy batches by count, so this is what bounds memory when the Docs are long.
_TOKENS_PER_PASS = 16384

DEFAULT_CONFIG: dict[str, Any] = {
    "model": {
        "@architectures": "spacy-graphre.MADCGCN.v1",
        "tok2vec": {
            "@architectures": "spacy.HashEmbedCNN.v2",
            "width": 96,
            "depth": 4,
            "embed_size": 2000,
            "window_size": 1,
            "maxout_pieces": 3,
            "subword_features": True,
            "pretrained_vectors": None,
        },
    },
    "entities": None,
    "spans_key": None,
    "annotate_ents": False,
    "reach": 1,
    "max_words": 128,
    "threshold": 0.5,
    "label_thresholds": {},
    "entity_threshold": 0.5,
    "signatures": "learnt",
    "symmetric": [],
    "scorer": {"@scorers": "spacy-graphre.scorer.v1"},
}


@Language.factory(
    FACTORY,
    assigns=["doc._.triples", "doc.spans"],
    default_config=DEFAULT_CONFIG,
    default_score_weights={
        "triples_f": 1.0,
        "triples_p": 0.0,
        "triples_r": 0.0,
        "triples_per_type": None,
    },
)
def make_graph_relex(
    nlp: Language,
    name: str,
    model: Model,
    entities: str | None,
    spans_key: str | None,
    annotate_ents: bool,
    reach: int,
    max_words: int,
    threshold: float,
    label_thresholds: dict[str, float],
    entity_threshold: float,
    signatures: str | list[Any],
    symmetric: list[str],
    scorer: Callable | None,
) -> "GraphRelex":  # noqa: UP037  (spaCy reads this before the class exists)
    settings = {key: value for key, value in locals().items() if key != "nlp"}
    return GraphRelex(nlp.vocab, **settings)


class DocPrediction(NamedTuple):
    mentions: list[Mention]
    triples: list[StoredTriple]


class GraphRelex(TrainablePipe):
    """Sets `doc._.triples`. docs/component.md describes each setting.

    Settings are attributes, not `cfg`, which loading would overwrite. `cfg` holds what was learnt.
    """

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str,
        *,
        entities: str | None,
        spans_key: str | None,
        annotate_ents: bool,
        reach: int,
        max_words: int,
        threshold: float,
        label_thresholds: Mapping[str, float],
        entity_threshold: float,
        signatures: Signatures,
        symmetric: Sequence[str],
        scorer: Callable | None,
    ) -> None:
        check_window_settings(reach, max_words)
        check_threshold("threshold", threshold)
        check_threshold("entity_threshold", entity_threshold)
        for label, value in label_thresholds.items():
            check_threshold(f"The threshold for {label!r}", value)
        self.vocab = vocab
        self.model = model
        self.name = name
        self.entities = entities
        self._spans_key = spans_key
        self.annotate_ents = annotate_ents
        self.reach = reach
        self.max_words = max_words
        self.threshold = threshold
        self.label_thresholds = dict(label_thresholds)
        self.entity_threshold = entity_threshold
        self.signatures = signatures
        self.symmetric = list(symmetric)
        self.scorer = scorer
        self.cfg: dict[str, Any] = {
            "format": FORMAT_VERSION,
            "inventory": Inventory().model_dump(mode="json"),
        }

    @property
    def inventory(self) -> Inventory:
        if self.cfg["format"] != FORMAT_VERSION:
            raise GraphreError(
                f"The component {self.name!r} was saved in format {self.cfg['format']}, by a later "
                "release. Upgrade spacy-graphre."
            )
        return Inventory.model_construct(**self.cfg["inventory"])

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.inventory.labels)

    @property
    def label_data(self) -> dict[str, Any]:
        return self.cfg["inventory"]

    @property
    def calibration(self) -> Calibration:
        return Calibration(*self.cfg.get("calibration", ()))

    @calibration.setter
    def calibration(self, calibration: Calibration) -> None:
        self.cfg["calibration"] = list(calibration)

    @property
    def spans_key(self) -> str:
        """The span group for the mentions that the component finds."""
        return self._spans_key or self.name

    @property
    def entity_source(self) -> str | None:
        """Where entities are given: "ents" or a span group. None if the component finds them."""
        return self.entities or (None if self.model.attrs["finds_entities"] else DOC_ENTS)

    def add_label(self, label: str) -> int:
        if not isinstance(label, str) or not label:
            raise GraphreError(f"A label must be a non-empty string, not {label!r}.")
        if label in self.labels:
            return 0
        if self.model.has_dim("nO"):
            raise GraphreError(
                f"{self.name} is initialised. To add {label!r}, pass examples of it to `extend`."
            )
        self.cfg["inventory"]["labels"].append(label)
        return 1

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: dict[str, Any] | list[str] | None = None,
    ) -> None:
        """labels: the output of `spacy init labels`, or the only labels to learn."""
        validate_get_examples(get_examples, "GraphRelex.initialize")
        if isinstance(labels, dict):
            inventory = Inventory.model_validate(labels)
        else:
            golds = self._read_golds(get_examples())
            if labels is None:
                found = {triple.label for gold in golds for triple in gold.triples}
                added = () if self.model.has_dim("nO") else self.labels
                labels = [*found, *added]
            inventory = take_inventory(golds, self.symmetric, labels)
        if not inventory.labels:
            raise GraphreError(
                f"The training data for {self.name!r} has no triples. Set doc._.triples on the "
                "reference Docs, and save them with DocBin(store_user_data=True), or make the "
                "corpus with `graphre convert`."
            )
        self.cfg["inventory"] = inventory.model_dump(mode="json")
        self.calibration = Calibration()
        self.rules(inventory.entity_types)  # A mistyped setting fails before training, not after.
        self.model.initialize(X=self._plan([Doc(self.vocab, words=["a", "b"])], [[]])[0])

    def extend(self, examples: Iterable[Example]) -> None:
        """Get ready to train further on these examples, which may bring labels and entity types."""
        self._require_initialized()
        added = take_inventory(self._read_golds(examples), self.symmetric)
        inventory = extend_inventory(Inventory.model_validate(self.label_data), added)
        self.cfg["inventory"] = inventory.model_dump(mode="json")
        self.calibration = Calibration()
        self.model.attrs["grow"](self.model, len(inventory.labels), len(inventory.entity_types))

    def predict(self, docs: Iterable[Doc]) -> list[DocPrediction]:
        self._require_initialized()
        passes = batch_by_size(docs, len, _TOKENS_PER_PASS)
        return [prediction for some in passes for prediction in self._predict(some)]

    def _predict(self, docs: list[Doc]) -> list[DocPrediction]:
        results = [DocPrediction([], []) for _ in docs]
        task, table = self._plan(docs, [self._given_mentions(doc) for doc in docs])
        if not len(task.windows):
            return results
        rules = self.rules(table.types)
        task.related_types = rules.related_types
        self._warn_if_types_unknown(table, task)
        prediction: Prediction = self.model.predict(task)
        if task.find_entities:
            table = MentionTable.from_rows(task.windows, prediction.mentions, table.types)
            for doc_index, mention in zip(table.docs, table.mentions, strict=True):
                results[doc_index].mentions.append(mention)
        labels, mentions = self.labels, table.mentions
        for head, label, tail, score in rules.accept(prediction):
            triple = StoredTriple(mentions[head], labels[label], mentions[tail], score, self.name)
            results[table.docs[head]].triples.append(triple)
        return results

    def set_annotations(self, docs: Iterable[Doc], predictions: Iterable[DocPrediction]) -> None:
        """Replace this component's own triples. Those of others, and of the user, stay."""
        for doc, (mentions, triples) in zip(docs, predictions, strict=True):
            write_triples(doc, [t for t in read_triples(doc) if t.source != self.name] + triples)
            if self.entity_source is None:
                spans = [mention.to_span(doc) for mention in mentions]
                doc.spans[self.spans_key] = spans
                if self.annotate_ents:
                    doc.ents = tuple(filter_spans(spans))

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Train on the gold entities, whatever entities the predicted Docs have."""
        examples = list(examples)
        validate_examples(examples, "GraphRelex.update")
        self._require_initialized()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        docs = [example.predicted for example in examples]
        if not any(map(len, docs)):
            return losses
        golds = [
            read_example_gold(example, self.gold_key) if is_annotated(example.reference) else None
            for example in examples
        ]
        task, table = self._plan(docs, list(map(self._training_mentions, docs, golds, strict=True)))
        task.targets = build_targets(task.windows, table, golds, task.inventory, self.symmetric)
        set_dropout_rate(self.model, drop)
        loss, backprop = self.model.begin_update(task)
        backprop(None)
        if sgd:
            self.finish_update(sgd)
        losses[self.name] += loss
        return losses

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        if self.scorer is None:
            return {}
        return self.scorer(
            examples,
            name=self.name,
            spans_key=None if self.entity_source else self.spans_key,
            symmetric=self.symmetric,
            ignored_labels=self.inventory.ignored_labels,
        )

    def rules(self, types: Sequence[str]) -> Rules:
        return Rules(
            self.inventory,
            types,
            signatures=self.signatures,
            symmetric=self.symmetric,
            threshold=self.threshold,
            label_thresholds=self.label_thresholds,
            calibration=self.calibration,
        )

    def score_mentions(self, doc: Doc, extra: Iterable[Mention]) -> tuple[MentionTable, Prediction]:
        """Score all pairs of the Doc's given entities and `extra`, whatever their types."""
        self._require_initialized()
        task, table = self._plan([doc], [sorted({*self._given_mentions(doc), *extra})])
        task.find_entities = False
        return table, self.model.predict(task)

    @property
    def gold_key(self) -> str:
        """Where a reference Doc is first searched for its entities."""
        return self.entity_source or self.spans_key

    def _training_mentions(self, doc: Doc, gold: Gold | None) -> list[Mention]:
        if gold is None or gold.has_entities:
            return gold.entities if gold else []
        return self._given_mentions(doc) if self.entity_source in (DOC_ENTS, *doc.spans) else []

    def _read_golds(self, examples: Iterable[Example]) -> list[Gold]:
        references = (example.reference for example in examples)
        return [read_gold(doc, self.gold_key) for doc in references if is_annotated(doc)]

    def _plan(
        self, docs: list[Doc], mentions: Sequence[Sequence[Mention]]
    ) -> tuple[Task, MentionTable]:
        windows, inventory = Windows(docs, self.reach, self.max_words), self.inventory
        table = MentionTable.from_mentions(windows, mentions, inventory.entity_types)
        finds = self.entity_source is None
        return Task(windows, inventory, table.rows, finds, self.entity_threshold), table

    def _given_mentions(self, doc: Doc) -> list[Mention]:
        source = self.entity_source
        if source is None or all(token.is_space for token in doc):
            return []
        if source == DOC_ENTS and doc.has_annotation("ENT_IOB"):
            return to_mentions(doc.ents)
        if source in doc.spans:
            return to_mentions(doc.spans[source])
        if source == DOC_ENTS:
            return []
        raise GraphreError(
            f"{self.name!r} reads entities from doc.spans[{source!r}], which this Doc lacks. Put "
            "the component that makes them first, or correct the setting `entities`."
        )

    def _warn_if_types_unknown(self, table: MentionTable, task: Task) -> None:
        related = task.related_types
        if len(table.rows) > 1 and related is not None and not related[table.rows[:, 2]].any():
            warnings.warn(
                f"{self.name!r} got entities, but none of a type that its signatures name. It was "
                f"trained on {', '.join(task.inventory.entity_types[1:])}. If your types have "
                'other names, rename them or set signatures = "any".',
                stacklevel=2,
            )

    def _require_initialized(self) -> None:
        if not self.model.has_dim("nO"):
            raise GraphreError(
                f"The component {self.name!r} is untrained. Load a trained pipeline, train one "
                f"with `spacy train`, or call nlp.get_pipe({self.name!r}).initialize(get_examples, "
                "nlp=nlp) and then update it."
            )
