"""Decide which of a Dask cluster's workers take part in a grading run.

A new worker is admitted once it has proved to have the same judge, toolchains and sandbox as the
coordinator, and has received the problems' data.
"""

import contextlib
import os
import pickle
from collections.abc import Callable
from typing import Any

from judge import __version__
from judge.engine.executors.cluster import worker_cache
from judge.engine.executors.cluster.catalog import SharedData

ANSWER_SECONDS = 15
_DELIVERY_SECONDS = 120


class WorkerRegistry:
    def __init__(self, client: Any, shared: SharedData, on_notice: Callable[[str], None]) -> None:
        self._client, self._shared, self._on_notice = client, shared, on_notice
        self.run = f"judge-{os.urandom(8).hex()}"
        """The name under which the workers keep this run's data."""
        self.threads: dict[str, int] = {}
        """The number of threads of each admitted worker, by its address.

        This dictionary is replaced and never changed, because other threads read it.
        """
        self.refusals: dict[str, str] = {}
        """The message about each refused worker, by its address."""

    def update(self) -> None:
        """Drop the workers that are gone, and examine the new ones."""
        present: dict[str, int] = self._client.nthreads(callback_timeout=ANSWER_SECONDS)
        self.threads = {
            address: count for address, count in self.threads.items() if address in present
        }
        self.refusals = {
            address: why for address, why in self.refusals.items() if address in present
        }
        new = [address for address in present if address not in {*self.threads, *self.refusals}]
        if new:
            self.threads = self.threads | {
                address: present[address] for address in self._admit(new)
            }

    def forget(self, address: str) -> None:
        """Drop a worker that has lost its data. The next `update` examines it as a new one."""
        self.threads = {other: count for other, count in self.threads.items() if other != address}

    def _admit(self, addresses: list[str]) -> list[str]:
        """Check these workers and send them the data. Return those that are then ready."""

        def introduce(dask_worker: Any) -> tuple[str, str | None]:
            """Return the worker's name, and the version of judge that it has, if any.

            This function is nested so that Dask sends its code. It then runs even without judge.
            """
            try:
                import judge
            except ImportError:
                return str(dask_worker.name), None
            return str(dask_worker.name), getattr(judge, "__version__", None)

        names = dict(zip(addresses, addresses, strict=True))

        def ask(function: Callable[..., Any], *arguments: object) -> dict[str, Any]:
            """Call the function on the remaining workers, and refuse those on which it fails."""
            answers = self._call(addresses, function, *arguments)
            for address in list(addresses):
                answer = answers.get(address, OSError("no answer"))
                if isinstance(answer, Exception):
                    refuse(address, f"it failed: {answer!r}")
            return {address: answers[address] for address in addresses}

        def refuse(address: str, why: str) -> None:
            addresses.remove(address)
            self.refusals[address] = f"worker {names[address]} is refused: {why}"
            self._on_notice(self.refusals[address])

        for address, (name, version) in ask(introduce).items():
            names[address] = name
            if version != __version__:
                installed = f"judge {version}" if version else "no judge"
                refuse(address, f"it has {installed}, not {__version__}")
        requirements = pickle.dumps(self._shared.requirements)
        for address, why in ask(worker_cache.open_cache, self.run, requirements).items():
            if why:
                refuse(address, why)
        if not addresses:
            return []
        for batch in self._shared.batches():
            ask(worker_cache.store_batch, self.run, pickle.dumps(batch))
        ask(worker_cache.adopt_catalog, self.run, pickle.dumps(self._shared.catalog))
        return addresses

    def dismiss(self) -> None:
        """Tell the workers to delete this run's data."""
        # If the scheduler is gone, a later run deletes the data.
        with contextlib.suppress(Exception):
            self._call([*self.threads], worker_cache.close_cache, self.run, seconds=5)

    def _call(
        self,
        addresses: list[str],
        function: Callable[..., Any],
        *arguments: object,
        seconds: float = _DELIVERY_SECONDS,
    ) -> dict[str, Any]:
        if not addresses:
            return {}
        answers: dict[str, Any] = self._client.run(
            function, *arguments, workers=addresses, on_error="return", callback_timeout=seconds
        )
        return answers
