"""The three libraries, as a notebook uses them."""

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.model_selection import GroupKFold, cross_val_score

import policy_analysis
from recommender.estimator import ConsentRecommender
from tests.support.decisions import study
from tests.support.guides import snippets


def test_the_estimator_is_cloned_scored_and_stored_with_the_real_encoder(tmp_path):
    decisions, _ = study(40)
    estimator = ConsentRecommender(policy_analysis.Encoder().embed, epochs=20, verbose=False)
    fitted = clone(estimator.fit(decisions)).fit(decisions)
    joblib.dump(fitted, tmp_path / "estimator")
    loaded = joblib.load(tmp_path / "estimator")
    assert np.array_equal(loaded.predict_proba(decisions), fitted.predict_proba(decisions))
    by_person = {"groups": decisions["subject"], "cv": GroupKFold(2), "error_score": "raise"}
    assert cross_val_score(fitted, decisions, decisions["decision"], **by_person).min() > 0.5


def test_each_main_name_of_policy_analysis_is_a_function_or_class():
    assert all(callable(getattr(policy_analysis, name)) for name in policy_analysis.__all__)


def test_the_example_of_surveys_runs():
    names = {}
    exec(snippets("surveys.md", "python")[-1], names)
    assert round(names["response"].scores["control"], 2) == 0.92
    assert names["svg"].startswith("<svg")
