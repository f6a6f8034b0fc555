"""Runs the comparisons."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from recommender.decisions import Decisions
from recommender.evaluation import asking
from recommender.evaluation.metrics import Labels, Quality, quality
from recommender.evaluation.predictors import (
    Machine,
    Predictor,
    SupportVectors,
    always_allow,
    setting_rate,
)
from recommender.items import Floats, Indices
from recommender.model_file import ModelError
from recommender.progress import Progress, quietly

OURS = "recommender"
ORDERS = (1, 2, 3, 4)
RANKS = (2, 5, 10, 17, 25)
SVM_DEGREES = {"linear SVM": 1, "polynomial SVM": 3}


@dataclass(frozen=True, eq=False)
class Result:
    """One model's predictions for the decisions that were hidden from it."""

    protocol: str
    model: str
    allowed: Labels
    probabilities: Floats

    @cached_property
    def quality(self) -> Quality:
        return quality(self.allowed, self.probabilities)


def cross_validate(
    decisions: Decisions,
    protocol: str,
    folds: Indices,
    machine: Machine,
    others: Mapping[str, Predictor] | None = None,
    progress: Progress = quietly,
) -> list[Result]:
    """The baselines, `machine` and `others`, pooled over the folds."""
    found: dict[str, Floats] = defaultdict(lambda: np.full(len(decisions), np.nan))
    for fold in progress(np.unique(folds).tolist(), f"Folds by {protocol}"):
        seen, hidden = decisions[folds != fold], decisions[folds == fold]
        try:
            model = machine.train(seen)
        except ModelError as error:
            raise ModelError(f"without one of the folds by {protocol}, {error}") from error
        scored = {
            "always allow": always_allow(seen, hidden),
            "setting's majority": setting_rate(seen, hidden),
            OURS: machine.predict(model, seen, hidden),
        }
        if others:
            scored |= {name: predictor(seen, hidden) for name, predictor in others.items()}
        elif protocol == "person":
            scored |= asking.after_questions(model, machine, hidden)
        for name, probabilities in scored.items():
            found[name][folds == fold] = probabilities
    return [
        Result(protocol, name, decisions.allowed[kept], probabilities[kept])
        for name, probabilities in found.items()
        if (kept := ~np.isnan(probabilities)).any()
    ]


def can_run_svms() -> bool:
    """They need the extra [study]."""
    return find_spec("sklearn") is not None


def original_study(decisions: Decisions, machine: Machine) -> dict[str, Predictor]:
    """The comparisons of Rosni et al. 2019: changes to `machine`, and SVMs if they can be run."""

    def changed(**options: int) -> Machine:
        return replace(machine, options=replace(machine.options, **options))  # type: ignore[arg-type]

    return {
        **{f"order {order}": changed(order=order) for order in ORDERS},
        **{f"rank {rank}": changed(rank=rank) for rank in RANKS},
        **{
            name: SupportVectors(machine.embed, machine.people, degree)
            for name, degree in SVM_DEGREES.items()
            if can_run_svms()
        },
        **{
            f"without {name}": replace(machine, without=name)
            for name in ("category", "subcategory")
            if any(getattr(item, name) for item in decisions.items)
        },
    }
