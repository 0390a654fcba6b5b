"""Sample submissions get their folders' verdicts. On Linux, `judge verify` shows that for all."""

import shutil

import pytest

from judge.engine.opening import open_session
from judge.formats.problem import load_problem
from judge.formats.registry import format_of
from judge.formats.workspace import Workspace
from judge.languages import read_source
from judge.model.problem import Group
from judge.sandbox.system import IS_LINUX
from tests.support import ROOT

# Debian's Java finds its libraries through /proc.
ENDINGS = [".py", *[".c", ".cpp"] * bool(shutil.which("g++")), *[".java"] * IS_LINUX]


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(path.name for path in (ROOT / "problems").iterdir()))
def test_sample_submissions_get_their_verdicts(course, name):
    workspace = Workspace.find(ROOT)
    problem = load_problem(workspace.locate(name), workspace)
    samples = format_of(problem).sample_submissions(problem, workspace)
    kinds = {(s.verdicts, s.path.suffix): s for s in samples if s.path.suffix in ENDINGS}
    assert len(kinds) >= 3
    with open_session(problem, workspace, slots=1) as session:
        for sample in kinds.values():
            program = session.toolchains.program(read_source(sample.path))
            step = 6 if "AC" in sample.verdicts else 1  # under Wine a case takes half a second
            result = session.judge(program, [Group("to the first failure", problem.cases[::step])])
            assert result.verdict in sample.verdicts, (sample.name, result.failure)
