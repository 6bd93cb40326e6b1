"""PostgreSQL and Redis: the ones that DATABASE_URL and REDIS_URL name, or else embedded ones."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import django
from django.core.management import call_command
from django.db import OperationalError, connection, connections
from django.db.migrations.executor import MigrationExecutor

from relatedness.core.config import home
from relatedness.core.errors import Refusal
from wikirel_site.folders import RESTORING, keep_reserve
from wikirel_site.services import postgres, redis

MIGRATION_LOCK = 0x77696B69


@contextmanager
def servers(*, with_redis: bool = True) -> Iterator[None]:
    """Have the servers running and Django set up. Servers that nobody else uses stop afterwards."""
    embedded = []
    if not os.environ.get("DATABASE_URL"):
        embedded.append(postgres.server())
    if with_redis and not os.environ.get("REDIS_URL"):
        embedded.append(redis.server())
    with ExitStack() as stack:
        for server in embedded:
            stack.enter_context(server.lease())
        set_up_django()  # While they start.
        stack.callback(connections.close_all)
        for server in embedded:
            server.wait_until_ready()
        try:
            connection.ensure_connection()
            if with_redis:
                _check_redis()
            yield
        except OperationalError as error:
            raise Refusal(f"PostgreSQL failed: {str(error).splitlines()[0].rstrip('.')}.") from error


@contextmanager
def database(*, with_redis: bool = False) -> Iterator[None]:
    """Have the models ready for use."""
    if (home() / RESTORING).exists():
        raise Refusal(
            f"A restore into {home()} has not finished: wait for it, or run `wikirel restore` again."
        )
    with servers(with_redis=with_redis):
        migrate()
        keep_reserve()
        yield


def require_outside_servers() -> None:
    if not (os.environ.get("DATABASE_URL") and os.environ.get("REDIS_URL")):
        raise Refusal("Set DATABASE_URL and REDIS_URL, or use `wikirel serve`, which runs both servers.")


def set_up_django() -> None:
    django.setup()
    import wikirel_site.celery  # noqa: F401  Tasks are sent through this app.


def _check_redis() -> None:
    from redis import RedisError

    from relatedness.throttle import redis_client

    try:
        redis_client().ping()
    except (RedisError, ValueError) as error:
        raise Refusal(f"Redis cannot be reached: {error}") from error


def migrate() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        try:
            with connection.cursor() as cursor:
                cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
            call_command("migrate", verbosity=0, interactive=False)
        finally:
            connection.close()  # Which frees the lock.
