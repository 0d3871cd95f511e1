from itertools import combinations

import numpy as np
import spacy
import torch
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc

from spacy_graphre.graph.batching import group_by_length
from spacy_graphre.graph.candidates import candidate_pairs, place_given
from spacy_graphre.graph.pruning import PathPruner
from spacy_graphre.graph.trees import join_roots
from spacy_graphre.graph.windows import Windows

VOCAB = spacy.blank("en").vocab
sentences = st.lists(
    st.lists(st.sampled_from(["w", "w", "w", "\n"]), min_size=1, max_size=14), max_size=6
)


def make_doc(sents):
    starts = [i == 0 for sent in sents for i in range(len(sent))]
    return Doc(VOCAB, words=[word for sent in sents for word in sent], sent_starts=starts)


@given(st.lists(sentences, max_size=3), st.integers(1, 3), st.integers(2, 12))
def test_windows_drop_nothing_and_stay_in_bounds(texts, reach, max_words):
    docs = [make_doc(text) for text in texts]
    windows = Windows(docs, reach, max_words)
    covered = {w for s, e in zip(windows.starts, windows.ends, strict=True) for w in range(s, e)}
    assert len(covered) == sum(not token.is_space for doc in docs for token in doc)
    assert (windows.ends - windows.starts <= max_words).all()
    assert (windows.doc_of(windows.starts) == windows.doc_of(windows.ends - 1)).all()
    for doc, spans in zip(docs, windows.spans(), strict=True):
        assert {token.i for span in spans for token in span} == set(range(len(doc)))
        assert all(len({t.sent.start for t in span if not t.is_space}) <= reach for span in spans)


@given(st.lists(sentences, max_size=2), st.integers(1, 3), st.integers(2, 12))
def test_each_pair_that_shares_a_window_is_a_candidate_exactly_once(texts, reach, max_words):
    windows = Windows([make_doc(text) for text in texts], reach, max_words)
    words, group = np.arange(len(windows.tokens)), np.arange(len(windows))
    placed = place_given(windows, group, np.stack([words, words + 1, words * 0], axis=1))
    found = placed.given[candidate_pairs(windows, group, placed, reflexive=False)].tolist()
    bounds = zip(windows.starts, windows.ends, strict=True)
    assert sorted(map(tuple, found)) == sorted(
        {p for b in bounds for p in combinations(range(*b), 2)}
    )


def test_reach_counts_sentences():
    windows = Windows([make_doc([["w"] * n for n in (2, 3, 1, 2)])], reach=2, max_words=99)
    assert list(zip(windows.starts, windows.ends, strict=True)) == [(0, 5), (2, 6), (5, 8)]


def test_a_word_under_whitespace_hangs_from_the_word_above():
    doc = Doc(VOCAB, words=["a", "\n", " ", "b"], heads=[0, 0, 1, 2], deps=["ROOT"] + ["dep"] * 3)
    assert Windows([doc], 1, 9).heads.tolist() == [0, 0]


@st.composite
def forests(draw):
    order = draw(st.permutations(range(draw(st.integers(1, 14)))))
    heads = [0] * len(order)
    for i, word in enumerate(order):
        heads[word] = order[draw(st.integers(max(0, i - 3), i))]
    spans = [sorted(draw(st.tuples(*[st.integers(0, len(order) - 1)] * 2))) for _ in range(2)]
    return heads, [set(range(first, last + 1)) for first, last in spans]


def prune_by_brute_force(heads, arguments, distance):
    roots = [i for i, head in enumerate(heads) if head == i]
    heads = [roots[0] if i in roots else head for i, head in enumerate(heads)]

    def climb(word):
        return [word] if heads[word] == word else [word, *climb(heads[word])]

    chains = [climb(word) for word in arguments[0] | arguments[1]]
    lowest = next(word for word in chains[0] if all(word in chain for chain in chains))
    path = {word for chain in chains for word in chain[: chain.index(lowest) + 1]}
    return [bool(path & set(climb(word)[: distance + 1])) for word in range(len(heads))]


@given(forests(), st.integers(0, 3))
def test_pruning_matches_brute_force(forest, distance):
    heads, arguments = forest
    n, padded = len(heads), len(heads) + 2
    tree = join_roots(torch.tensor([[*heads, n, n + 1]]), torch.arange(padded)[None] < n)
    words = torch.tensor([[i in argument for i in range(padded)] for argument in arguments])
    kept = PathPruner(tree, torch.tensor([0, 0]), words, distance)(*torch.tensor([[0], [1]]))
    assert kept[0].tolist() == [*prune_by_brute_force(heads, arguments, distance), False, False]


@given(st.lists(st.integers(1, 60)), st.integers(1, 200))
def test_groups_hold_everything_once_within_the_budget(lengths, budget):
    groups = list(group_by_length(lengths, budget, max_padding=48))
    assert sorted(i for group in groups for i in group) == list(range(len(lengths)))
    assert all(len(g) == 1 or len(g) * max(lengths[i] for i in g) <= budget for g in groups)
