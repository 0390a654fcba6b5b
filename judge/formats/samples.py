"""Find a problem's sample submissions, and the verdicts that each is expected to get.

A submission lies in a folder that is named after its verdict, as in `wrong_answer/slip.py`.
`submissions.yaml`, beside those folders, may state more.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.errors import UsageError
from judge.formats.expectations import Expectation, Rule, read_expectations
from judge.model.problem import Group, Start
from judge.model.program import Source
from judge.model.result import Verdict

RULES_FILE = "submissions.yaml"
_ANY_FAILURE = (Verdict.WA, Verdict.PE, Verdict.TLE, Verdict.RE, Verdict.MLE, Verdict.OLE)
_FOLDERS = (
    ("accepted", (Verdict.AC,)),
    ("wrong_answer", (Verdict.WA, Verdict.PE)),
    ("time_limit_exceeded", (Verdict.TLE,)),
    ("run_time_error", (Verdict.RE,)),
    ("memory_limit_exceeded", (Verdict.MLE,)),
    ("output_limit_exceeded", (Verdict.OLE,)),
    ("compile_error", (Verdict.CE,)),
    ("rejected", _ANY_FAILURE),
    ("partially_accepted", (*_ANY_FAILURE, Verdict.AC)),
)


class SampleSubmission(Struct, frozen=True):
    path: Path
    verdicts: tuple[Verdict, ...]
    """The verdicts that the name of its folder allows.

    This is empty if that name means no verdict, or if `submissions.yaml` overrules it.
    """
    rules: tuple[Rule, ...] = ()
    start: Start | None = None

    @property
    def name(self) -> str:
        return f"{self.path.parent.name}/{self.path.name}"

    @property
    def is_partial(self) -> bool:
        return self.path.parent.name == "partially_accepted"

    @property
    def is_accepted(self) -> bool:
        return self.verdicts == (Verdict.AC,)


class FaultyRules(UsageError):
    """`submissions.yaml` has a fault. `found` holds what could be read in spite of it."""

    def __init__(self, found: "Samples") -> None:
        super().__init__(found.faults[0])
        self.found = found


class Samples(Struct, frozen=True):
    samples: list[SampleSubmission]
    faults: list[str]
    """The faults in `submissions.yaml`. Its faultless entries still apply to the samples."""

    def checked(self) -> list[SampleSubmission]:
        """Return the samples, or raise FaultyRules if `submissions.yaml` has a fault."""
        if self.faults:
            raise FaultyRules(self)
        return self.samples


def read_samples(
    folder: Path,
    groups: Sequence[Group],
    is_kept: Callable[[str], bool],
    other_folders: Iterable[tuple[str, tuple[Verdict, ...]]] = (),
    *,
    folders_are_rules: bool = False,
) -> Samples:
    """Read the sample submissions in `folder`, skipping the names that `is_kept` refuses.

    `other_folders` add to, or replace, the usual meanings of the folders' names. A folder's name
    gives the verdict of the first failed case, or of all failed cases if `folders_are_rules`.
    """
    meanings = dict((*_FOLDERS, *other_folders))
    paths = {
        f"{path.parent.name}/{path.name}": path
        for path in sorted(folder.glob("*/*"))
        if is_kept(path.name) and is_kept(path.parent.name)
    }
    expectations = read_expectations(folder / RULES_FILE, paths, groups, meanings)
    cases = tuple(case.name for group in groups for case in group.cases)
    samples = []
    for name, path in paths.items():
        own = [entry for entry in expectations.entries if name in entry.submissions]
        verdicts = meanings.get(path.parent.name, ())
        sample = _with_folder_rule(SampleSubmission(path, verdicts), own, cases, folders_are_rules)
        samples.append(replace(sample, start=_stated_start(own)))
    return Samples(samples, expectations.faults + _misnamed_rules_files(folder))


def _misnamed_rules_files(folder: Path) -> list[str]:
    """Return a message for each file that was probably meant to be `submissions.yaml`."""
    return [
        f"{path} would be ignored. Name it {RULES_FILE}"
        for path in folder.glob("*")
        if path.name != RULES_FILE and re.fullmatch(r"(?i)submissions?\.ya?ml(\.txt)?", path.name)
    ]


def _stated_start(entries: Sequence[Expectation]) -> Start | None:
    """Return the language and entry point that the entries state. A later entry wins."""
    language = entry_point = ""
    for entry in entries:
        language = entry.start.language or language
        entry_point = entry.start.entry or entry_point
    return Start(language, entry_point) if language or entry_point else None


def _with_folder_rule(
    sample: SampleSubmission, entries: Sequence[Expectation], cases: tuple[str, ...], is_rule: bool
) -> SampleSubmission:
    """Give the sample the rules of its entries, and the rule that its folder's name implies.

    An entry whose key is just the folder's name replaces what that name means. Others add to it.
    """
    folder, verdicts = sample.path.parent.name, sample.verdicts
    rules = [rule for entry in entries for rule in entry.rules]
    stated = _rule_for_folder(rules, folder) or Rule(folder, cases=cases)
    is_overruled = bool(stated.permitted or stated.required)
    if not verdicts or Verdict.CE in verdicts or not (is_rule or is_overruled):
        return replace(sample, rules=tuple(rules))
    folder_rule = replace(_with_implied_verdicts(stated, verdicts), is_implied=not is_overruled)
    if is_overruled and folder_rule.permitted != verdicts:
        verdicts = ()
    others = (rule for rule in rules if rule is not stated)
    return replace(sample, verdicts=verdicts, rules=(folder_rule, *others))


def _with_implied_verdicts(rule: Rule, verdicts: tuple[Verdict, ...]) -> Rule:
    """Fill in `permitted` and `required` from a folder's verdicts, if the rule lacks them."""
    permitted = tuple(dict.fromkeys((Verdict.AC, *verdicts)))
    required = () if Verdict.AC in verdicts else verdicts
    return replace(rule, permitted=rule.permitted or permitted, required=rule.required or required)


def _rule_for_folder(rules: Sequence[Rule], folder: str) -> Rule | None:
    """Return the rule about all cases whose key is just the folder's name."""
    for rule in rules:
        if rule.pattern.rstrip("/") == folder and not rule.scope:
            return rule
    return None


def is_for_python_2(source: Source) -> bool:
    first_line = source.main_text.partition(b"\n")[0]
    return first_line.startswith(b"#!") and b"python2" in first_line
