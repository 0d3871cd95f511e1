from typing import NamedTuple

N_EVALUATIONS = 5


class Schedule(NamedTuple):
    """The `[vars]` of a config that depend on how much data there is."""

    batch_size: int
    steps: int
    warmup_steps: int
    eval_frequency: int
    mask_rate: float
    swapped_copies: int


def choose_schedule(n_docs: int, n_sentences: float, steps: int | None = None) -> Schedule:
    """Steps grow as the root of the data: 64 epochs of 50 sentences, 4 epochs of 50,000."""
    sentences_per_batch = 8 if n_sentences < 2000 else 16
    batch_size = max(round(sentences_per_batch * n_docs / n_sentences), 1)
    steps = steps or max(round(400 * (n_sentences / 50) ** 0.5), 300)
    # spaCy keeps only models that it has scored, so the last step must be an evaluation.
    frequency = -(-steps // N_EVALUATIONS)
    # Over the many epochs of a small corpus, the encoder would learn its names by heart.
    noise = (0.1, 4) if n_sentences < 2000 else (0.0, 0)
    warmup = -(-steps * 6 // 100)
    return Schedule(batch_size, frequency * N_EVALUATIONS, warmup, frequency, *noise)
