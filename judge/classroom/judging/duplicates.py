"""Digest a class's sources, so that the report can list those that are the same."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from judge.engine.executors.local import LocalExecutor
from judge.execution.worker import Worker
from judge.model.program import Source
from judge.similarity import content_key, token_digest


class DigestTokens(Struct, frozen=True):
    source: Source

    def run(self, _: Worker, /) -> str:
        return token_digest(self.source)


def token_digests(
    sources: Iterable[Source], known: Mapping[str, str], executor: LocalExecutor
) -> dict[str, str]:
    """By `content_key`. What an earlier call returned is `known`, and is not read again."""
    by_key = {content_key(source): source for source in sources}
    unknown = [key for key in by_key if key not in known]
    fresh = executor.map(DigestTokens(by_key[key]) for key in unknown)
    digests = {**known, **dict(zip(unknown, fresh, strict=True))}
    return {key: digests[key] for key in by_key}
