"""A complete config for `spacy train`, chosen from the language, the data and the hardware."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config
from thinc.compat import has_cupy_gpu

from ..alignment import teachers_of, unannotated_copy
from ..errors import GraphreError
from ..gold import DOC_ENTS, read_gold, to_mentions
from ..pipeline import FACTORY, entity_makers, relex_names
from ..training.configs import merge_configs
from .annotations import read_annotations
from .loading import blank, find_parser, load_pipeline
from .output import require_new, write_whole
from .reach import ReachSurvey, sample_docs, sentence_splitter, survey_reach
from .schedule import choose_schedule

# By whether the text is English, and whether there is a GPU.
ENCODERS = {
    (True, False): "sentence-transformers/all-MiniLM-L6-v2",
    (True, True): "FacebookAI/roberta-base",
    (False, False): "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    (False, True): "FacebookAI/xlm-roberta-base",
}
# For English on a CPU. It was trained on entailment, and learns more from a teacher's noisy labels.
STUDENT_ENCODER = "cross-encoder/nli-MiniLM2-L6-H768"
_PARSING = ("tok2vec", "tagger", "morphologizer", "attribute_ruler", "parser")
# The share of the triples' arguments that a base pipeline must find for its entities to be used.
_ENOUGH_ARGUMENTS = 0.8


@dataclass(frozen=True)
class Choices:
    """What the user has decided. The rest is chosen."""

    encoder: str | None = None
    base: str | None = None
    entities: str | None = None  # "find", "ents" or the name of a span group.
    symmetric: Sequence[str] = ()
    steps: int | None = None
    gpu_id: int = 0 if has_cupy_gpu else -1


@dataclass
class Plan:
    config: Config
    survey: ReachSurvey
    reasons: list[str] = field(default_factory=list)


def init_config(
    target: Path | str,
    data: Path | str | None = None,
    choices: Choices = Choices(),  # noqa: B008  (frozen)
    *,
    lang: str | None = None,
    overwrite: bool = False,
) -> Plan:
    """With no data, the schedule suits a thousand single sentences."""
    require_new(Path(target), overwrite, *([Path(data)] if data else []))
    base = load_pipeline(choices.base) if choices.base else None
    if data is None:
        plan = configure(base or blank(lang or "en"), [], choices)
    else:
        nlp, docs, _ = read_annotations(data, lang=base or lang)
        plan = configure(nlp, docs, choices)
    write_whole(Path(target), plan.config.to_bytes(interpolate=False))
    return plan


def configure(nlp: Language, docs: Sequence[Doc], choices: Choices) -> Plan:
    """nlp: the base pipeline if `choices` names one, else a blank one of the language."""
    needs_sentencizer = bool(choices.base) and not _provides(nlp, "SENT_START")
    splitter = nlp if choices.base and not needs_sentencizer else sentence_splitter(type(nlp)())
    survey = survey_reach(splitter, docs) if docs else ReachSurvey({1: 1.0, 5: 1.0}, 1.0)
    n_sentences = sum(map(len, docs)) / survey.words_per_sentence if docs else 1000
    schedule = choose_schedule(len(docs) or 1000, n_sentences, choices.steps)

    if choices.base and relex_names(nlp):
        if choices.encoder or choices.entities or choices.symmetric:
            raise GraphreError(
                f"{choices.base} has a trained graph_relex, which fixes the encoder, entities and "
                "symmetric labels. Leave those options out."
            )
        plan = Plan(continuation(choices.base, nlp), survey, [f"Training {choices.base} further."])
    else:
        plan = _fresh_plan(nlp, docs, choices, survey)
    plan.config["vars"] |= schedule._asdict()
    plan.reasons.append(f"{schedule.steps} steps of {schedule.batch_size} text(s).")
    return plan


def continuation(name: str, nlp: Language) -> Config:
    """Train the `graph_relex` of a pipeline further, with its encoder and all that shares it."""
    trained = set(relex_names(nlp))
    for upstream, pipe in nlp.pipeline:
        listeners = getattr(pipe, "listening_components", ())
        if trained.intersection(listeners):
            trained |= {upstream, *listeners}
    config = merge_configs(["base"])
    _take_components(config, name, nlp, nlp.component_names, own={})
    _tune_only_as(config, nlp)
    config["training"]["frozen_components"] = [n for n in nlp.component_names if n not in trained]
    config["initialize"]["after_init"] = {
        "@callbacks": "spacy-graphre.extend.v1",
        "path": "${paths.train}",
    }
    return config


def _fresh_plan(nlp: Language, docs: Sequence[Doc], choices: Choices, survey: ReachSurvey) -> Plan:
    entities, reason = _choose_entities(nlp, docs, choices)
    plan = Plan(merge_configs(["base", "pagcn"] if entities else ["base"]), survey, [reason])
    config, lang = plan.config, nlp.lang or ""
    taught = any(map(teachers_of, docs))
    encoder = choices.encoder or ENCODERS[lang == "en", choices.gpu_id >= 0]
    if taught and not choices.encoder and lang == "en" and choices.gpu_id < 0:
        encoder = STUDENT_ENCODER
        config["vars"]["precision"] = "int8"
    config["nlp"]["lang"] = lang
    config["vars"] |= {"encoder": encoder, "reach": survey.reach}
    plan.reasons.append(f"Language {lang}, encoder {encoder}, reach {survey.reach} sentence(s).")

    own = {name: config["components"][name] for name in ("transformer", FACTORY, "doc_cleaner")}
    own["transformer"]["model"]["lr_scale"] = _encoder_rate(encoder)
    own["transformer"]["model"]["mark_entities"] = entities == DOC_ENTS and taught
    own[FACTORY] |= {"entities": entities, "symmetric": list(choices.symmetric)}
    model = own[FACTORY]["model"]
    if choices.base:
        # A pipe of our own would overwrite the base's doc._.trf_data, and the cleaner its tensor.
        model["tok2vec"] = {
            "@architectures": "spacy-graphre.EncoderTok2Vec.v1",
            "encoder": own["transformer"]["model"],
            "pooling": model["tok2vec"]["pooling"],
        }
        own = {FACTORY: own[FACTORY]}
        _tune_only_as(config, nlp)

    source = choices.base or find_parser(lang)
    upstream = nlp if choices.base or not source else load_pipeline(source)
    names = [name for name in upstream.component_names if choices.base or name in _PARSING]
    if not _provides(upstream, "SENT_START"):
        own = {"sentencizer": {"factory": "sentencizer"}} | own
    if not _provides(upstream, "POS"):
        model["pos_width"] = 0
    if not _provides(upstream, "DEP"):
        model["n_gcn_layers" if entities else "n_bigcn_layers"] = 0
        plan.reasons.append(
            f"{choices.base} has no parser, so the model is parser-free."
            if choices.base
            else f"No parser for {lang!r} is installed, so the model is parser-free. If spaCy has "
            f"one (https://spacy.io/models/{lang}), `python -m spacy download` it to use it."
        )
    _take_components(config, source, upstream, names, own)
    config["training"]["frozen_components"] = names + ["sentencizer"] * ("sentencizer" in own)
    return plan


def _take_components(
    config: Config, source: str | None, nlp: Language, names: list[str], own: dict[str, Any]
) -> None:
    """Make the pipeline these components of `source`, on its tokenizer, followed by `own`."""
    del config["vars"]["parser"]
    config["components"] = {name: {"source": source} for name in names} | own
    config["nlp"] |= {
        "lang": nlp.lang,
        "pipeline": list(config["components"]),
        "disabled": [name for name in nlp.disabled if name in names],
        "tokenizer": dict(nlp.config.interpolate()["nlp"]["tokenizer"]),
    }
    others = [
        score for name in names for score in nlp.get_pipe_meta(name).default_score_weights or ()
    ]
    weights = config["training"]["score_weights"]
    config["training"]["score_weights"] = dict.fromkeys(others) | weights
    config["training"]["logger"] = {"@loggers": "spacy-graphre.checkpoints.v1"}
    if source:
        copy = {"@callbacks": "spacy.copy_from_base_model.v1", "tokenizer": source, "vocab": source}
        config["initialize"] = {"before_init": copy}


def _tune_only_as(config: Config, base: Language) -> None:
    """Tuning rounds differently, and a base's output must stay the same to the last bit."""
    if config["nlp"]["after_pipeline_creation"] != base.config["nlp"]["after_pipeline_creation"]:
        del config["nlp"]["after_pipeline_creation"]


def _choose_entities(
    nlp: Language, docs: Sequence[Doc], choices: Choices
) -> tuple[str | None, str]:
    finding = "MA-DCGCN finds the entities too, and puts them in doc.spans['graph_relex']."
    if choices.entities == "find":
        return None, finding
    if choices.entities:
        return choices.entities, f"PA-GCN relates the entities in {choices.entities!r}."
    sample = sample_docs(docs, 10_000)
    golds = [read_gold(doc) for doc in sample]
    if golds and fmean(bool(gold.incomplete) for gold in golds) > 0.5:
        return DOC_ENTS, "The data labels only some pairs, so PA-GCN relates those in doc.ents."
    if choices.base and entity_makers(nlp, DOC_ENTS):
        hits = []
        predicted = nlp.pipe(unannotated_copy(nlp, doc) for doc in sample)
        for gold, doc in zip(golds, predicted, strict=True):
            found = {mention[:3] for mention in to_mentions(doc.ents)}
            hits += [mention[:3] in found for pair in gold.labelled_pairs for mention in pair]
        share = fmean(hits or [1])
        lead = f"{choices.base} finds {share:.0%} of the arguments with their types. " * bool(hits)
        if share >= _ENOUGH_ARGUMENTS:
            return DOC_ENTS, lead + "PA-GCN relates the entities in doc.ents."
        return None, lead + finding
    return None, finding


def _provides(nlp: Language, attribute: str) -> bool:
    return nlp(Doc(nlp.vocab, words=["The", "sun", "rose", "."])).has_annotation(attribute)


def _encoder_rate(name: str) -> float:
    """A factor on the graph model's rate. Wider encoders need smaller steps."""
    from transformers import AutoConfig

    try:
        width = AutoConfig.from_pretrained(name, trust_remote_code=False).hidden_size
    except (OSError, ValueError, AttributeError) as error:
        raise GraphreError(
            f"Cannot load the encoder {name}. Give a Hugging Face model's name or folder. {error}"
        ) from None
    return 0.26 if width <= 512 else 0.08 if width <= 768 else 0.03
