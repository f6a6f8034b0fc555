import numpy as np
import pytest
from scipy.stats import truncnorm

from recommender.training.gibbs.draws import joint_step, normal_above


@pytest.mark.parametrize("low", [-40, -5, -1, 0, 0.3, 2, 8, 11.9])
def test_a_truncated_normal_has_the_right_quantiles(low):
    shares = np.array([1e-4, 0.01, 0.2, 0.5, 0.8, 0.99, 1 - 1e-6])
    draws = [normal_above(float(low), -np.log1p(-share)) for share in shares]
    assert draws == pytest.approx(truncnorm.ppf(shares, low, np.inf), abs=1e-3)


@pytest.mark.parametrize("low", [-1e9, -6.0, 12.0, 50.0, 1e9])
def test_a_truncated_normal_is_finite_and_never_below_its_bound(low):
    assert all(low <= normal_above(low, exponential) < np.inf for exponential in (0.0, 1.0, 700.0))


def test_a_joint_step_has_the_conditional_mean_and_covariance():
    rng = np.random.default_rng(0)
    precision, pull = np.array([[4.0, 1, 0], [1, 2, -1], [0, -1, 3]]), np.array([1.0, -2, 3])
    steps = np.tile(pull, (5000, 1))
    for step in steps:
        joint_step(precision.copy(), step, 1.0, rng)
    assert steps.mean(axis=0) == pytest.approx(np.linalg.solve(precision, pull), abs=0.04)
    assert np.cov(steps.T) == pytest.approx(np.linalg.inv(precision), abs=0.04)
