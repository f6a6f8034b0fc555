"""Fits the lexical model: one class-balanced logistic regression for each label."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from policy_analysis.encoder import Encoder
from policy_analysis.polisis.lexical import LexicalModel, Vocabulary, terms
from policy_analysis.polisis.training.corpus import LabelledSegment
from policy_analysis.polisis.training.targets import label_targets

_TERMS = 7000
_CERTAIN = 5  # the logit of a label that the corpus always, or never, gives


def fit_lexical(
    labels: Sequence[str], segments: Sequence[LabelledSegment], encoder: Encoder
) -> LexicalModel:
    texts = [encoder.tokenize(segment.text) for segment in segments]
    vocabulary = _commonest(texts)
    columns, values = zip(*map(vocabulary.features, texts), strict=True)
    features = csr_matrix(
        (np.concatenate(values), np.concatenate(columns), np.cumsum([0, *map(len, columns)])),
        shape=(len(texts), len(vocabulary.terms)),
    )
    weights = np.zeros((len(vocabulary.terms), len(labels)), np.float32)
    biases = np.zeros(len(labels), np.float32)
    for column, targets in enumerate(np.array([label_targets(one, labels) for one in segments]).T):
        judged = ~np.isnan(targets)
        truth = targets[judged] > 0.5
        if truth.all() or not truth.any():
            biases[column] = _CERTAIN if truth.any() else -_CERTAIN
            continue
        model = LogisticRegression(
            C=10, class_weight="balanced", solver="liblinear", dual=True, random_state=0
        ).fit(features[judged], truth)
        weights[:, column], biases[column] = model.coef_[0], model.intercept_[0]
    scales = np.abs(weights).max(axis=0) / 127 + 1e-12
    whole = np.round(weights / scales).astype(np.int8)
    return LexicalModel(vocabulary.terms, vocabulary.rarity, whole, scales, biases)


def _commonest(texts: Sequence[Sequence[int]]) -> Vocabulary:
    each_once = np.concatenate([np.unique(terms(ids)) for ids in texts])
    found, counts = np.unique(each_once, return_counts=True)
    kept = np.sort(np.argsort(-counts, kind="stable")[:_TERMS])
    return Vocabulary(found[kept], 1 + np.log(len(texts) / counts[kept]).astype(np.float32))
