"""A program cannot tell that its imports were made ahead. The cold runner is the oracle."""

import sys

import psutil
import pytest

from judge.engine.opening import open_session
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.languages.python.preloads import SETS, preloads_for
from judge.model.program import Source
from tests.sandbox.idioms import IDIOMS
from tests.sandbox.test_warm_equals_cold import both_ways
from tests.support import needs_sandbox, python_of

LIGHT, COMMON, NUMPY = SETS
LIST_MODULES = """
import sys
print(sorted((name, sorted(key for key, value in vars(module).items() if type(value) is type(sys)))
             for name, module in sys.modules.items() if name != "__main__"))
"""
HALVES = "import decimal, fractions; print(decimal.Decimal('.5') == fractions.Fraction(1, 2))"
TELLS = {
    **{f"modules after {name}": f"import {name}{LIST_MODULES}" for name in NUMPY},
    "modules after none": LIST_MODULES,
    "modules after some": f"import typing, heapq, json.decoder, keyword, decimal{LIST_MODULES}",
    "submodule that nothing imported": "import collections; print(collections.abc.Mapping)",
    "submodule by from": "from collections import abc; import collections; print(collections.abc)",
    "submodule not preloaded": "import json.tool; print(json.tool.json is json)",
    "specs": "import heapq, importlib.util as u, sys\n"
    "print([type(s.loader) for s in (heapq.__spec__, u.find_spec('re'))], len(sys.meta_path))",
    "import_module": "import importlib; print(importlib.import_module('fractions').Fraction(2, 4))",
    "imported anew": "import sys, heapq as a; del sys.modules['heapq']\n"
    "import heapq as b; print(a is b)",
    "reloaded": "import importlib, bisect; bisect.bisect = 1\n"
    "print(importlib.reload(bisect).bisect)",
    "accelerator blocked": "import sys; sys.modules['_heapq'] = None\n"
    "import heapq; print(type(heapq.heappush))",
    "path emptied": "import sys; sys.path.clear(); import fractions",
    "own random": {"main.py": "import random; print(random.X)", "random.py": "X = 1"},
    "own dependency": {"main.py": "import collections", "keyword.py": "exit(print('mine'))"},
    "own package": {"main.py": "import json; print(json.X)", "json/__init__.py": "X = 1"},
    "own random, written at run time": "import sys, heapq\n"
    "open('random.py', 'w').write('X = 1'); sys.path.insert(0, '.')\n"
    "import random; print(random.X)",
    "path extended": "import sys; sys.path.insert(0, '.'); import numpy; print(numpy.eye(2))",
    "path trimmed": "import sys; del sys.path[1]; import numpy; print(numpy.eye(2))",
    "own file like a module's": {"main.py": f"import numpy\n{HALVES}", "math.hw1.py": ""},
    "own file, after output": "import sys; print('x' * 99999); open('copy', 'w')\n"
    f"sys.path.append('.')\n{HALVES}",
    "unflushed, and in typing's cache": "import typing\nclass Node:\n  def f(self): pass\n"
    "x: typing.List[Node]; out = open(1, 'w'); out.write('1')",
    **{
        f"finaliser, held by {name}": f"import {name}\nclass Out:\n  def __del__(self): print(1)\n"
        f"out = Out(); {name}.f = lambda: 1"
        for name in ("math", "re", "numpy")
    },
    "first import at exit": f"import atexit; atexit.register(exec, {HALVES!r}, {{}})",
    "first import in a late thread": "import threading\n"
    f"threading.Timer(0.1, exec, ({'import numpy; ' + HALVES!r}, {{}})).start()",
    "same exit code": "import re; print(1); exit(113)",
    "frames of a failed import": "import traceback\ntry: import absent\n"
    "except ImportError as e: print(len(traceback.extract_tb(e.__traceback__)))",
    "warning from an import": {
        "main.py": "import warnings\nwith warnings.catch_warnings(record=True) as seen:\n"
        "  import old\nprint(seen[0].lineno)",
        "old.py": "import warnings; warnings.warn('old', stacklevel=2)",
    },
    "imported in a thread": "import threading\n"
    "threading.Thread(target=lambda: print(__import__('decimal').Decimal(1) / 3)).start()",
    "lazy numpy.random": "import numpy as np; np.random.seed(1); print(np.random.rand())",
    "numpy with a finaliser": "import numpy; out = open(1, 'w'); numpy.savetxt(out, numpy.eye(2))",
}


def differences(python, idioms, preloads):
    warm, cold = both_ways(python, idioms, preloads)
    assert sum(exit_code == 0 for _, exit_code, *_ in cold.values()) > len(idioms) / 2
    return {name: (warm[name], cold[name]) for name in cold if warm[name] != cold[name]}


@pytest.mark.parametrize(
    "version", ["own", *(pytest.param(v, marks=pytest.mark.slow) for v in ("3.8", "3.13", "3.14"))]
)
@pytest.mark.slow
def test_program_cannot_tell_what_was_imported_ahead(version):
    python = sys.executable if version == "own" else python_of(version)
    assert differences(python, TELLS, NUMPY) == {}


@pytest.mark.slow
def test_idioms_behave_alike_after_the_largest_set():
    assert differences(sys.executable, IDIOMS, NUMPY) == {}


@pytest.mark.parametrize(
    ("files", "preloads"),
    [
        ({"main.py": "import sys, os\nprint('import numpy')  # import re"}, ()),
        ({"main.py": "from collections.abc import Mapping"}, LIGHT),
        ({"main.py": "import heapq, helper", "helper.py": "import re"}, COMMON),
        ({"main.py": "try:\n  import numpy.linalg as la\nexcept ImportError: pass"}, NUMPY),
        ({"main.py": "import math\ndef plot():\n  import numpy"}, LIGHT),
        ({"main.py": "import antigravity, this, numpy_evil, scipy"}, ()),
        ({"main.py": "try: import fast\nexcept ImportError: import json"}, COMMON),
        ({"main.py": "import re\nprint 1"}, ()),
    ],
)
def test_server_gets_the_least_fixed_set_that_serves(files, preloads):
    encoded = tuple((name, text.encode()) for name, text in files.items())
    assert preloads_for(Source("s", encoded, "main.py")) == preloads


def test_import_of_a_listed_module_reads_no_file_and_of_any_other_does(course):
    source = """
        import sys
        opened = []
        sys.addaudithook(lambda event, _: event == "open" and opened.append(event))
        import numpy.random, dataclasses
        before = len(opened)
        import colorsys
        print("ok" if before == 0 < len(opened) else opened)
    """
    assert course.case(source).verdict == "AC"
    assert course.case(source, cold=True).verdict == "WA"


@pytest.mark.parametrize(
    "draw", ["random.random()", "numpy.random.rand()", "numpy.random.default_rng().random()"]
)
def test_each_case_is_seeded_afresh(course, draw):
    course.problem({str(number): ("", "x") for number in range(3)})
    result = course.judge(f"import numpy, random; print({draw})", run_all=True, jobs=1)
    assert [case.verdict for case in result.cases] == ["WA"] * 3
    assert len({case.message for case in result.cases}) == 3


def test_changes_to_a_preloaded_module_reach_no_later_case(course):
    course.problem({str(number): ("", "28 8 False") for number in range(3)})
    source = """
        import decimal, numpy, re
        print(decimal.getcontext().prec, numpy.get_printoptions()["precision"], hasattr(re, "x"))
        decimal.getcontext().prec = re.x = 3
        numpy.set_printoptions(3)
    """
    assert course.judge(source, jobs=1).verdict == "AC"


@needs_sandbox
@pytest.mark.parametrize(
    ("ending", "is_repeated"),
    [
        ("read = open(0).readline; words = (word for word in 'ab')", False),
        ("with open('notes', 'w') as notes: pass", False),
        ("notes = open('notes', 'w')", True),
    ],
)
def test_case_is_repeated_only_for_a_finaliser_that_may_print(course, ending, is_repeated):
    source = f"import sys\nif not sys: import numpy\n{ending}\nprint('ok')"
    case = course.case(source)
    assert (case.verdict, case.memory_mb < 14) == ("AC", is_repeated)


@needs_sandbox
def test_module_that_a_program_never_imports_does_not_put_it_over_the_limit(course):
    source = "import random\nif not random: import numpy\nprint('ok')"
    limit = course.case(source).memory_mb - 4
    assert course.case(source, memory_limit=limit).verdict == "AC"
    assert course.case(f"import numpy; {source}", memory_limit=limit).verdict == "MLE"


@needs_sandbox
def test_memory_figure_does_not_depend_on_who_ran_before_and_servers_are_few(course):
    workspace = Workspace.current()
    problem = load_problem(course.problem(), workspace)
    others = set(psutil.Process().children())
    with open_session(problem, workspace, slots=1) as session:

        def memory_mb(imports):
            program = session.solution(course.write("s.py", f"import {imports}; print('ok')"))
            return session.judge(program, problem.groups).cases[0].memory_mb

        before = [memory_mb(name) for name in ("sys", "heapq")]
        assert max(map(memory_mb, NUMPY)) > max(before) + 10
        assert [memory_mb(name) for name in ("sys", "heapq")] == pytest.approx(before, abs=1)
        assert len(set(psutil.Process().children()) - others) == 1 + len(SETS)
