"""Losses over the last dimension. A logit of -inf marks a choice that does not exist."""

import torch
from torch import Tensor
from torch.nn.functional import pad


def _log_one_plus_sum_exp(logits: Tensor) -> Tensor:
    return pad(logits, (1, 0)).logsumexp(dim=-1)


def multilabel_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """log(1 + Σ_negative e^s) + log(1 + Σ_positive e^-s) (ZLPR, Su et al. 2022).

    Unlike a sum of binary losses, it is not swamped when nearly all labels are negative.
    """
    negatives = logits.masked_fill(targets, float("-inf"))
    positives = (-logits).masked_fill(~targets, float("-inf"))
    return _log_one_plus_sum_exp(negatives) + _log_one_plus_sum_exp(positives)


def exclusive_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy of a softmax with a further choice, "none", whose logit is 0.

    Several targets, as for the two directions of a symmetric label, share the probability.
    """
    chosen = torch.where(targets, logits, 0.0).sum(dim=-1) / targets.sum(dim=-1).clamp(min=1)
    return _log_one_plus_sum_exp(logits) - chosen


def exclusive_probabilities(logits: Tensor) -> Tensor:
    return (logits - _log_one_plus_sum_exp(logits)[..., None]).exp()
