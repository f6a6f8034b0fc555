"""The pretrained encoder that the network starts from, and learns its vectors from."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from safetensors.torch import load_file
from sentencepiece import SentencePieceProcessor
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]
from torch import Tensor

from policy_analysis.hub import PinnedFiles

_WEIGHTS, _PIECES = "model.safetensors", "sentencepiece.bpe.model"
MULTILINGUAL_MINILM = PinnedFiles(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        _WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        _PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
    },
)
_WORDS = "embeddings.word_embeddings.weight"
_SPECIAL_ROWS = [3, 0, 2]  # the embeddings of unknown, start and end; any other piece's is id + 1
# Beside the pieces of our own texts, the commonest of each script stay, for settings' wording.
_KEPT = {"LATIN": 58_000, "CYRILLIC": 7_000, "GREEK": 2_500, "CJK": 4_000, "": 5_500}


@dataclass(frozen=True)
class Pretrained:
    weights: dict[str, Tensor]
    pieces: bytes  # a SentencePiece model

    @property
    def words(self) -> Tensor:
        return self.weights[_WORDS]


def load_pretrained(texts: Iterable[str]) -> Pretrained:
    """With a third of its 250,000 pieces, which include all that `texts` use."""
    folder = MULTILINGUAL_MINILM.download()
    model = ModelProto.FromString((folder / _PIECES).read_bytes())
    processor = SentencePieceProcessor(model_proto=model.SerializeToString())
    kept = {piece for text in texts for piece in processor.encode(text)}
    room = dict(_KEPT)
    for number, piece in enumerate(model.pieces):  # the commonest come first
        script = _script(piece.piece)
        room[script] -= 1
        if room[script] >= 0 or (len(piece.piece) == 1 and script not in ("CJK", "")):
            kept.add(number)
    numbers = sorted(kept - {0, 1, 2})
    pieces = [*model.pieces[:3], *(model.pieces[number] for number in numbers)]
    del model.pieces[:]
    model.pieces.extend(pieces)
    weights = load_file(folder / _WEIGHTS)
    weights[_WORDS] = weights[_WORDS][[*_SPECIAL_ROWS, *(number + 1 for number in numbers)]]
    return Pretrained(weights, model.SerializeToString())


def _script(piece: str) -> str:
    letter = next(filter(str.isalpha, piece), "a")
    script = unicodedata.name(letter, "").partition(" ")[0]
    return script if script in _KEPT else ""
