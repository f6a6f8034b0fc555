"""Learning a model from decisions. Serving imports none of this."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from recommender.adaptation import adapt
from recommender.decisions import Decisions
from recommender.items import Embed
from recommender.model import Model
from recommender.model_file import ModelError
from recommender.progress import Progress, quietly
from recommender.traits import Scores

# Each trainer's order and rank. Those of tffm are the original study's.
SHAPES = {"gibbs": (2, 8), "tffm": (3, 17)}


@dataclass(frozen=True)
class Options:
    """Whatever is left as None takes the trainer's default."""

    trainer: str = "gibbs"
    order: int | None = None
    rank: int | None = None
    epochs: int | None = None  # passes over the decisions
    seed: int = 0

    def __post_init__(self) -> None:
        if self.trainer not in SHAPES:
            raise ModelError(f"trainer is {self.trainer!r}; expected one of {', '.join(SHAPES)}")
        for name in ("order", "rank", "epochs"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise ModelError(f"{name} is {value}; expected at least 1")

    @property
    def shape(self) -> tuple[int, int]:
        order, rank = SHAPES[self.trainer]
        return self.order or order, self.rank or rank


def train(
    decisions: Decisions,
    embed: Embed,
    people: Mapping[str, Scores] | None = None,
    options: Options | None = None,
    progress: Progress = quietly,
    start: Model | None = None,
) -> Model:
    """A model of these decisions and survey answers. The same input gives the same model.

    With `start`, it departs from that model only as far as the decisions reach.
    """
    if not len(decisions):
        raise ModelError("there are no decisions to learn from")
    if decisions.allowed.all() or not decisions.allowed.any():
        only = "allow" if decisions.allowed[0] else "deny"
        raise ModelError(f"every decision is {only}; a model needs both allow and deny")
    options = options or Options()
    scores = [(people or {}).get(subject, {}) for subject in decisions.subjects]
    if options.trainer == "tffm":
        from recommender.training.tffm_trainer import fit
    else:
        from recommender.training.gibbs.sampler import fit
    # The matrices are small: more threads would only wait for each other.
    with threadpool_limits(1, "blas"):
        try:
            model = fit(decisions, scores, embed, options, progress)
        except np.linalg.LinAlgError as error:
            raise ModelError(f"training broke down: {error}") from error
        return adapt(start, model, decisions, embed, people or {}) if start else model
