"""Keeps costly requests from crowding out the others. A view calls `charge` before it starts its work.

A visitor who has not signed in pays for each request out of a budget for the minute. Everyone's requests
then take turns, so that some of a process's threads, and much of its time, stay free for ordinary queries.
"""

import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache

import redis
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from limits import RateLimitItemPerMinute
from limits.storage import RedisStorage
from limits.strategies import FixedWindowRateLimiter
from redis.backoff import NoBackoff
from redis.retry import Retry

from relatedness.core.errors import Refusal
from relatedness.core.storage import library

# A request costs one unit, and one more for each of these. docs/limits.md states them for users.
PAIRS_A_UNIT = 2_000
CHARACTERS_A_UNIT = 5_000
CELLS_A_PAIR = 10  # A matrix reads each term once, so its cells are cheaper than pairs.
PAIRS_A_RECORD = 50  # Reading a run's results and tests takes about as long as scoring this many.
BYTES_A_PAIR = 100  # Parsing this much of a request takes about as long as scoring a pair.
HIGHEST_COST = 100
LONGEST_WAIT_SECONDS = 120
OVERLAP_SECONDS = 0.05  # For this long, requests that overlap share one look at their wiki's files.
WEB_THREADS = 16


class TooOften(Refusal):
    """A client has used up its requests for this minute."""

    retry_after = 60


class Busy(TooOften):
    retry_after = 5

    def __init__(self) -> None:
        super().__init__("The site is busy with other costly requests: try again in a few seconds.")


class Lane:
    """Lets a few requests run, and a few more wait for them."""

    def __init__(self, running: int, waiting: int) -> None:
        self.places = threading.Semaphore(running + waiting)
        self.turns = threading.Semaphore(running)

    def enter(self, held: ExitStack) -> None:
        for semaphore, patience in [(self.places, 0), (self.turns, LONGEST_WAIT_SECONDS)]:
            if not semaphore.acquire(timeout=patience):
                raise Busy
            held.callback(semaphore.release)


# A short text should not wait behind a book, so each has a lane. Large requests never hold every thread.
SMALL, LARGE = Lane(running=2, waiting=WEB_THREADS), Lane(running=1, waiting=WEB_THREADS // 2)


def charge(request: HttpRequest, pairs: int = 0, characters: int = 0) -> None:
    """Pay for the work, and wait for a turn. Count each pair and character once for each measure."""
    pairs = min(max(pairs, 0), HIGHEST_COST * PAIRS_A_UNIT)  # It may be a number that will be refused.
    cost = min(1 + int(pairs / PAIRS_A_UNIT + characters / CHARACTERS_A_UNIT), HIGHEST_COST)
    held: ExitStack = request.turn  # type: ignore[attr-defined]
    held.close()  # A request that is charged again holds only one turn.
    _spend(request, cost)
    (SMALL if cost == 1 else LARGE).enter(held)
    # A query gives up the GIL at every kernel and socket, and would wait 5 ms each time beside this request.
    if cost > 1:
        held.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(0.0005)


def take_turns(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Middleware that ends a request's turn once its answer is ready, however slowly that is then read."""
    unanswered: set[HttpRequest] = set()

    def middleware(request: HttpRequest) -> HttpResponse:
        library.TRUSTED_SECONDS.set(OVERLAP_SECONDS if unanswered else 0)
        unanswered.add(request)
        try:
            with ExitStack() as request.turn:  # type: ignore[attr-defined]
                return get_response(request)
        finally:
            unanswered.remove(request)

    return middleware


@cache
def redis_client() -> redis.Redis:
    """A client that gives up at once, so that a Redis that is down holds no page up."""
    return redis.Redis.from_url(
        settings.REDIS_URL, socket_timeout=0.5, socket_connect_timeout=0.5, retry=Retry(NoBackoff(), 1)
    )


def _spend(request: HttpRequest, cost: int) -> None:
    if not settings.RATE_LIMIT or request.user.is_authenticated:
        return
    limiter = FixedWindowRateLimiter(RedisStorage("redis://", redis_client().connection_pool, "wikirel"))
    budget = RateLimitItemPerMinute(settings.RATE_LIMIT), request.META["REMOTE_ADDR"]
    cost = min(cost, settings.RATE_LIMIT)
    with suppress(redis.RedisError):
        # Testing first leaves the rest of the budget to requests that it still covers.
        if not (limiter.test(*budget, cost=cost) and limiter.hit(*budget, cost=cost)):
            raise TooOften(
                f"That is over {settings.RATE_LIMIT:,} costly requests a minute, "
                "where a large one counts as several: wait, or sign in."
            )
