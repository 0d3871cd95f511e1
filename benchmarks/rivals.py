"""What the pipelines are compared with. Each keeps its own default settings."""

from collections.abc import Callable

import spacy
import torch
from spacy.language import Language
from spacy.util import minibatch
from transformers import AutoModel, AutoTokenizer

LISTENER_NER = {
    "@architectures": "spacy.TransitionBasedParser.v2",
    "state_type": "ner",
    "extra_state_tokens": False,
    "hidden_width": 64,
    "maxout_pieces": 2,
    "use_upper": False,
    "tok2vec": {
        "@architectures": "spacy-transformers.TransformerListener.v1",
        "pooling": {"@layers": "reduce_mean.v1"},
    },
}


def stock_transformer(encoder: str) -> Language:
    nlp = spacy.blank("en")
    nlp.add_pipe("transformer", config={"model": {"name": encoder}})
    nlp.batch_size = 128  # As `spacy init config` sets it for transformers.
    nlp.initialize()
    return nlp


def plain_hugging_face(encoder: str) -> Callable[[list[str]], None]:
    """The encoder alone, in float32 on sorted batches: the least that research code pays."""
    tokenizer, model = AutoTokenizer.from_pretrained(encoder), AutoModel.from_pretrained(encoder)

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        for ids in minibatch(sorted(tokenizer(texts)["input_ids"], key=len), 32):
            model(**tokenizer.pad({"input_ids": ids}, return_tensors="pt"))

    return run
