import click


@click.command()
@click.option(
    "--queue",
    "queues",
    type=click.Choice(["short", "long"]),
    multiple=True,
    default=["short", "long"],
    help="short: policies and webhooks. long: training and imports. Both by default.",
)
@click.option(
    "--concurrency",
    type=click.IntRange(1),
    default=2,
    show_default=True,
    help="Jobs at a time for one tenant. One more process is kept for the others.",
)
def command(queues: tuple[str, ...], concurrency: int) -> None:
    """Run a Celery worker, on stores that are already running."""
    from consent_service.tasks.processes import run_worker

    run_worker(queues, concurrency)
