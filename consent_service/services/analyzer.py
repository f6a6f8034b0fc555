"""This process's policy analyzer, as the settings describe it."""

from functools import cache
from typing import TYPE_CHECKING

from consent_service.config import config
from consent_service.errors import UnavailableError
from consent_service.services.embedding import encoder
from policy_analysis.findings.definitions import DefinitionError, load_definitions
from policy_analysis.findings.parameters import YES_OR_NO

if TYPE_CHECKING:
    from policy_analysis.analyzer import Analyzer


@cache
def analyzer() -> "Analyzer":
    from policy_analysis.analyzer import Analyzer
    from policy_analysis.polisis.classifier import RESEARCH_WEIGHTS, WeightsError

    settings = config()
    weights = settings.policy_weights or (RESEARCH_WEIGHTS if settings.research_weights else None)
    try:
        return Analyzer(
            weights, settings.propositions, encoder() if weights else None, settings.encoder_threads
        )
    except WeightsError as error:
        raise UnavailableError(str(error), "CONSENT_POLICY_WEIGHTS") from error
    except DefinitionError as error:
        raise UnavailableError(str(error), "CONSENT_PROPOSITIONS") from error


@cache
def yes_or_no_parameters() -> list[str]:
    """The parameters that a person can set a limit on. Loads no model."""
    try:
        definitions = load_definitions(config().propositions)
    except DefinitionError as error:
        raise UnavailableError(str(error), "CONSENT_PROPOSITIONS") from error
    return [*YES_OR_NO, *(name for name, one in definitions.items() if None in one.claims)]
