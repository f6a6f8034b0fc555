"""Whose keys a command is about: a tenant's, or the operator's."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import wraps
from typing import Any

import click

from consent_service.cli._tenant import connected_to
from consent_service.domain.access import OPERATOR


def owner_options(command: Callable[..., None]) -> Callable[..., None]:
    @click.option("--tenant", metavar="NAME", help="The data controller.")
    @click.option("--operator", is_flag=True, help="In its place: the keys that manage tenants.")
    @wraps(command)
    def with_owner(tenant: str | None, operator: bool, **rest: Any) -> None:
        if bool(tenant) == operator:
            raise click.UsageError("Give either --tenant NAME or --operator.")
        command(tenant=tenant or OPERATOR, **rest)

    return with_owner


def connected_as(owner: str) -> AbstractContextManager[None]:
    from consent_service.runtime.stores import connected

    return connected() if owner == OPERATOR else connected_to(owner)
