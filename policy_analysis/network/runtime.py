"""Runs the network."""

import hashlib
import json
import zlib
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors.numpy import load_file

from policy_analysis.encoder import open_session
from policy_analysis.network.inputs import Role, Tokenizer, Window
from policy_analysis.network.outputs import DETAILS, SLOTS, TAGS

WEIGHTS = Path(__file__).parent / "weights"
GRAPH_FILE, WORDS_FILE, PIECES_FILE = "network.onnx", "words.safetensors", "pieces.model"
_RECENT_WINDOWS = 1024  # about 4 MB; so analysing a policy and indexing it take one pass
_UNLIKELY = 0.1  # the details of a slot below this are not kept
_VECTOR_RANGE = 0.25  # of a component
_COLUMNS = np.cumsum([len(SLOTS), len(SLOTS), len(SLOTS) * len(DETAILS), len(TAGS)])

Array = NDArray[np.float32]


class Prediction(NamedTuple):
    """For each text of a window."""

    slots: Array  # (texts, SLOTS): probabilities
    focus: Array  # (texts, SLOTS): where the most telling token is, from 0 to 1
    details: Array  # (texts, SLOTS, DETAILS): probabilities, given the slot
    tags: Array  # (texts, TAGS): probabilities
    vectors: Array  # (texts, width), of length 1; close for texts that mean the like


class Network:
    """Safe to share by threads."""

    def __init__(self, folder: Path = WEIGHTS, threads: int = 1) -> None:
        self._session = open_session(folder / GRAPH_FILE, threads)
        metadata = self._session.get_modelmeta().custom_metadata_map
        if metadata["outputs"] != json.dumps([SLOTS, DETAILS, TAGS]):
            raise ValueError(f"the weights in {folder} were trained for another taxonomy")
        self.fingerprint: str = metadata["fingerprint"]
        self.tokenizer = Tokenizer((folder / PIECES_FILE).read_bytes())
        words = load_file(folder / WORDS_FILE)
        self._table, self._scales = words["table"], words["scales"]
        self._recent = lru_cache(_RECENT_WINDOWS)(self._run)

    def piece_vectors(self, ids: NDArray[np.integer]) -> Array:
        return self._table[ids] * self._scales[ids]

    def predict(
        self,
        window: Window,
        earlier: Mapping[str, bytes] | None = None,
        used: dict[str, bytes] | None = None,
    ) -> Prediction:
        """A result that is among the `earlier` ones is not computed again. It is put in `used`."""
        key = hashlib.sha256(self.fingerprint.encode() + orjson.dumps(window)).hexdigest()[:32]
        packed = (earlier or {}).get(key) or self._recent(window)
        if used is not None:
            used[key] = packed
        return _unpacked(packed, len(window.spans))

    def predict_text(self, text: str, role: Role) -> Prediction:
        """Of a text that stands alone. It may be someone's question, so it is not remembered."""
        return _unpacked(self._run(self.tokenizer.text_window(text, role)), 1)

    def _run(self, window: Window) -> bytes:
        """One window a run: int8 activations are scaled per run, so neighbours would change it."""
        starts, stops = np.array(window.spans).T[..., None]
        places, lengths = np.arange(len(window.ids)), stops - starts
        inputs = {
            "words": self.piece_vectors(np.array([window.ids])),
            "roles": np.array(window.roles, np.int64),
            "shares": (((places >= starts) & (places < stops)) / lengths).astype(np.float32),
            "members": np.minimum(starts + np.arange(lengths.max()), stops - 1),
        }
        slots, details, tags, vectors, focus = self._session.run(None, inputs)
        details[slots < _UNLIKELY] = 0
        columns = (
            slots,
            focus[:, : len(SLOTS)] / lengths * (slots >= _UNLIKELY),
            details.reshape(len(slots), -1),
            tags,
            (vectors / _VECTOR_RANGE + 1) / 2,
        )
        return zlib.compress((np.hstack(columns).clip(0, 1) * 255).round().astype("u1").data, 1)


def shared_network(threads: int = 1) -> Network:
    """This process's one, with the threads that its first user asked for.

    It is made on first use, since an ONNX session must not cross a fork.
    """
    with _loading:
        if not _loaded:
            _loaded.append(Network(threads=threads))
        return _loaded[0]


_loaded: list[Network] = []
_loading = Lock()


def _unpacked(packed: bytes, texts: int) -> Prediction:
    rows = np.frombuffer(zlib.decompress(packed), "u1").reshape(texts, -1) / np.float32(255)
    slots, focus, details, tags, vectors = np.split(rows, _COLUMNS, axis=1)
    vectors = vectors - 0.5
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return Prediction(slots, focus, details.reshape(texts, len(SLOTS), -1), tags.copy(), vectors)
