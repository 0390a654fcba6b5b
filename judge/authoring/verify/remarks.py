"""A check yields a text for each fault, and a `Remark` for what is only worth saying."""

from judge.formats.registry import format_of
from judge.model.problem import Problem


class Remark(str):
    pass


def fault_if_ours(problem: Problem, said: str) -> str:
    """A fault by our own format's rules is only a remark on someone else's package."""
    return said if format_of(problem).is_strict else Remark(said)
