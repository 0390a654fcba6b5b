"""A grading harness for online-judge problems.

The names in `__all__` are the public Python API (docs/reference.md); all else is private.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from judge.api import JudgeError, UsageError, Verdict, run

__version__ = "0.2.0"
__all__ = ["JudgeError", "UsageError", "Verdict", "__version__", "run"]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that a command pays only for the modules it needs.
    if name in __all__:
        import judge.api

        return getattr(judge.api, name)
    raise AttributeError(f"module 'judge' has no attribute {name!r}")
