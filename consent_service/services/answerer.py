"""This process's one answerer of questions about policies."""

from functools import cache
from typing import TYPE_CHECKING

from consent_service.config import config

if TYPE_CHECKING:
    from policy_analysis.questions import Answerer


@cache
def answerer() -> "Answerer":
    from policy_analysis.questions import Answerer

    return Answerer(config().encoder_threads)
