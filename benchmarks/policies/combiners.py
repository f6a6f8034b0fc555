"""Three ways to combine a parameter's propositions, with no practices or classifier to help."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from policy_analysis.cache import Cache
from policy_analysis.parameters.definitions import Claim, load_definitions
from policy_analysis.parameters.scoring import Match, Scorer, policy_clauses
from policy_analysis.parameters.verdicts import by_pair
from policy_analysis.segments import split_passages
from policy_analysis.statements.readings import read_statements
from policy_analysis.training.corpus import read_corpus
from sklearn.linear_model import LogisticRegression

from benchmarks.policies.command_line import parse_options
from benchmarks.policies.summaries import (
    CLAIMS,
    by_policy,
    document,
    expert_claims,
    print_parameters,
)
from policy_analysis.document import Document
from policy_analysis.encoder import Encoder

Matches = list[list[Match]]  # by policy


def match(policy: Document, claims: Sequence[Claim], scorer: Scorer) -> list[list[Match]]:
    passages = split_passages(policy)
    clauses = policy_clauses(
        [s for one in passages for s in read_statements(one, None, policy.text)]
    )
    cache = Cache("", {})
    return [list(scorer.matches(claim, clauses, cache)) for claim in claims]


def read(
    corpus: Path, part: str, claims: Sequence[Claim]
) -> tuple[list[Matches], NDArray[np.bool_]]:
    """The matches by claim, and the experts' verdicts (policies, claims)."""
    policies, scorer = by_policy(read_corpus(corpus, part)), Scorer(Encoder())
    found = [match(document(corpus, policy), claims, scorer) for policy in policies]
    truth = np.array([expert_claims(segments) for segments in policies.values()])
    return [list(column) for column in zip(*found, strict=True)], truth


def best_scores(policies: Matches, claim: Claim, agrees: bool) -> NDArray[np.float64]:
    """Each proposition's best score on one side, shape (policies, propositions)."""
    nothing = (0.0,) * len(claim.propositions)
    sides = ([nothing, *(m.scores for m in found if m.agrees == agrees)] for found in policies)
    return np.array([np.max(side, axis=0) for side in sides])


def second_layer(
    claim: Claim, train: Matches, truth: NDArray[np.bool_], test: Matches
) -> NDArray[np.bool_]:
    if truth.all():
        return np.ones(len(test), bool)
    lessons, rows = (
        np.hstack([best_scores(part, claim, side) for side in (True, False)])
        for part in (train, test)
    )
    return LogisticRegression(C=10).fit(lessons, truth).predict(rows)


def main() -> None:
    corpus = parse_options(__doc__).data / "policies/opp115"
    definitions = load_definitions()
    claims = [definitions[name].claims[value] for name, value in CLAIMS]
    (train, train_truth), (test, truth) = (read(corpus, part, claims) for part in ("train", "test"))
    verdicts = {
        "median": [
            np.median(best_scores(found, claim, True), axis=1) >= 0.5
            for claim, found in zip(claims, test, strict=True)
        ],
        "pair": [[by_pair(matches).value is True for matches in found] for found in test],
        "second layer": list(map(second_layer, claims, train, train_truth.T, test)),
    }
    print("Parameters, F1 / balanced accuracy")
    for name, columns in verdicts.items():
        print_parameters(name, truth, np.array(columns).T)


if __name__ == "__main__":
    main()
