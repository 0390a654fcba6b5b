import json

import pytest

from tests.support import ROOT

PROBLEMS = sorted(path.name for path in (ROOT / "problems").iterdir())


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.slow
def test_bundled_problem_verifies(course, name):
    """This also gives each file under submissions/<problem>/<verdict>/ its folder's verdict."""
    (result,) = json.loads(course.cli("verify", name, "--json").stdout)["problems"]
    # The margin depends on this machine's speed and load. CI checks it with nothing else running.
    assert [found for found in result["findings"] if found["check"] != "time limit"] == []
    assert result["submissions"] >= 4


def test_committed_data_is_small():
    assert sum(path.stat().st_size for path in ROOT.glob("problems/**/*")) < 3_000_000


def test_grid_checker_names_a_light_that_stays_on(course):
    source = "print('PUZZLE #1\\n0 0 0\\n1 0 0\\nPUZZLE #2\\nIMPOSSIBLE')"
    case = course.case(source, "lightsout-grid", sample=True)
    assert case.message == "PUZZLE #1: the light at row 1, column 2 stays on"
