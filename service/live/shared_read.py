"""Requests that are waiting share one query. Nobody waits for a timer, nor past a deadline."""

import logging
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any, Generic, TypeVar, cast

from catwalk.errors import UnavailableError
from service.live.deadline import seconds_left

Found = TypeVar("Found")
Result = TypeVar("Result")

logger = logging.getLogger(__name__)


@dataclass(slots=True)
class _Waiter:
    key: str | None
    then: Callable[[Any], Any]
    done: threading.Lock = field(default_factory=threading.Lock)
    read: bool = False
    result: Any = None
    error: Exception | None = None

    def outcome(self) -> Any:
        if self.error:
            raise self.error
        return self.result


class SharedRead(Generic[Found]):
    """A read always starts after its request arrived, so it sees every write acknowledged before.

    The reading thread also does each request's next step. Threads that took turns at it would spend a
    third of their time handing over Python's lock.
    """

    def __init__(self, read: Callable[[Sequence[str]], Mapping[str, Found]], end: Callable[[], None]) -> None:
        self._read, self._end = read, end
        self.deadline: float | None = None
        self._waiters: SimpleQueue[_Waiter | None] = SimpleQueue()
        self._busy_since: float | None = None
        self._answered = time.monotonic()
        self._thread = threading.Thread(target=self._serve, name="shared-read", daemon=True)
        self._thread.start()

    @property
    def overdue(self) -> bool:
        """Whether the read under way has passed the deadline, so that waiting behind it is pointless."""
        since = self._busy_since
        return since is not None and self.deadline is not None and time.monotonic() - since > self.deadline

    def answered_within(self, seconds: float) -> bool:
        return time.monotonic() - self._answered < seconds

    def get(self, key: str | None, then: Callable[[Found | None], Result]) -> Result:
        """What `then` makes of what was found. It must be quick, since other requests wait for it."""
        waiter = _Waiter(key, then)
        waiter.done.acquire()
        if not self.overdue:
            self._waiters.put(waiter)
            done = waiter.done.acquire(timeout=seconds_left(self.deadline) if self.deadline else -1)
            if waiter.read:
                if not done:  # The deadline is for Neo4j, which has answered.
                    waiter.done.acquire()
                return cast(Result, waiter.outcome())
        waiter.then = _nothing
        raise UnavailableError("Neo4j did not answer in time.")

    def close(self) -> None:
        self._waiters.put(None)
        self._thread.join(self.deadline)

    def _serve(self) -> None:
        while True:
            waiting = [self._waiters.get()]
            waiting += [self._waiters.get() for _ in range(self._waiters.qsize())]
            waiters = [waiter for waiter in waiting if waiter]
            if waiters:
                self._answer(waiters)
            if len(waiters) < len(waiting):
                return self._end()

    def _answer(self, waiters: list[_Waiter]) -> None:
        found = self._found(list({waiter.key for waiter in waiters if waiter.key}))
        if found is not None:
            for waiter in waiters:
                waiter.read = True
            for waiter in waiters:
                try:
                    waiter.result = waiter.then(found.get(waiter.key) if waiter.key else None)
                except Exception as error:
                    waiter.error = error
        for waiter in waiters:
            waiter.done.release()

    def _found(self, keys: list[str]) -> Mapping[str, Found] | None:
        self._busy_since = time.monotonic()
        try:
            found = self._read(keys)
            self._answered = time.monotonic()
            return found
        except UnavailableError:
            pass  # Each waiter raises it, and the worker's upkeep logs the outage.
        except Exception:
            logger.exception("A read failed")
        finally:
            self._busy_since = None
        return None


def _nothing(_: object) -> None:
    """In place of the next step of a request that has given up."""
