"""The whole pretrained encoder's sentence vectors, which the network learns to give too."""

from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from policy_analysis.bert.layer import Embeddings, Layer, fastest_precision, padded
from policy_analysis.network.inputs import END, START, Tokenizer
from policy_analysis.network.training.pretrained import Pretrained

_LAYERS = 12
_LONGEST = 126  # tokens, as it was trained
_BATCH = 32


@torch.no_grad()
def teacher_vectors(pretrained: Pretrained, texts: Iterable[str], file: Path) -> dict[str, Tensor]:
    """Centred, so that what all policies have in common does not count. `file` remembers them."""
    known: dict[str, Tensor] = {}
    if file.exists():
        known = dict(zip(*torch.load(file), strict=True))
    tokenizer, embeddings = Tokenizer(pretrained.pieces), Embeddings(pretrained.weights)
    layers = [Layer(pretrained.weights, n).eval() for n in range(_LAYERS)]
    new = sorted(set(texts) - known.keys())
    with fastest_precision():
        for first in range(0, len(new), _BATCH):
            batch = new[first : first + _BATCH]
            ids = padded([[START, *tokenizer.ids(text)[:_LONGEST], END] for text in batch])
            states, lengths = embeddings(ids), list(map(len, ids))
            for layer in layers:
                states = layer(states, lengths)
            known |= zip(batch, (text.mean(0) for text in states.split(lengths)), strict=False)
    vectors = functional.normalize(torch.stack(list(known.values())))
    torch.save((list(known), vectors), file)
    return dict(zip(known, functional.normalize(vectors - vectors.mean(0)), strict=True))
