"""A language, a convention or a format is one new file, and one entry in its registry."""

import shutil
import textwrap

import pytest

from tests.support import ROOT, edit, tool


@pytest.fixture
def extended(course, tmp_path):
    """Add a module to a copy of the judge, and get the command line of that copy."""

    def extend(module, source, registry, first_entry, entry):
        package = shutil.copytree(ROOT / "judge", tmp_path / "copy/judge")
        (package / f"{module}.py").write_text(textwrap.dedent(source))
        made = f"__import__('judge.{module.replace('/', '.')}', fromlist=['*']).{entry}"
        edit(package / registry, f"    {first_entry},", f"    {made},\n    {first_entry},")
        return lambda *arguments: course.cli(*arguments, env={"PYTHONPATH": str(package.parent)})

    return extend


def test_added_language_is_run_and_found_in_a_folder(course, extended):
    tool("sh")
    source = """
        from judge.languages.family import Family
        from judge.model.program import LanguageSettings

        class Shell(Family):
            name = "shell"
            languages = (("shell", LanguageSettings((".sh",), run="sh {dir}/{entry}")),)
    """
    judge = extended("languages/shell", source, "languages/registry.py", "CFamily()", "Shell()")
    course.problem()
    course.write("right/a.sh", "echo ok\n")
    course.write("wrong.sh", "echo no\n")
    assert [judge("run", name, "p").returncode for name in ("right", "wrong.sh")] == [0, 1]
    assert course.cli("run", "wrong.sh", "p").returncode == 2


def test_added_convention_calls_and_understands_a_checker(course, extended):
    source = """
        from judge.formats.conventions.convention import Convention
        from judge.model.result import Check, Verdict

        class Zero(Convention):
            name = "zero"
            checker_exit_codes = validator_exit_codes = (0, 1)
            valid_exit_codes = (0,)

            def claims(self, source, format_name):
                return b"# zero" in source.main_text

            def checker_arguments(self, paths, case):
                return (paths.output,)

            def read_check(self, outcome, read_file, case):
                return Check(Verdict.WA, "it is odd") if outcome.exit_code else Check(Verdict.AC)
    """
    registry = "formats/conventions/__init__.py"
    judge = extended("formats/conventions/zero", source, registry, "OwnConvention()", "Zero()")
    course.problem(settings="compare: checker")
    course.write("p/checker.py", "import sys  # zero\nexit(int(open(sys.argv[1]).read()) % 2)")
    assert judge("run", course.write("even.py", "print(8)"), "p").returncode == 0
    assert "it is odd" in judge("run", course.write("odd.py", "print(7)"), "p").stdout


def test_added_format_is_detected_judged_and_shown(course, extended):
    source = """
        from judge.formats.format import Format
        from judge.model.problem import Case, Comparison, Group, Problem
        from judge.model.program import Limits

        class Slate(Format):
            name, called = "slate", "a slate"

            def detects(self, folder, settings):
                return (folder / "slate.txt").exists()

            def read(self, folder, settings, workspace, *, with_cases):
                groups = (Group("all", (Case("1", folder / "ask", folder / "say"),), 100),)
                return Problem("s", "S", folder, self.name, Limits(), Comparison(), groups)

            def find_statement(self, problem, language):
                return problem.folder / "slate.txt"

            def sample_submissions(self, problem, workspace):
                return []
    """
    judge = extended("formats/slate", source, "formats/registry.py", "IcpcFormat()", "Slate()")
    for name, text in {"slate.txt": "Double it.", "ask": "4\n", "say": "8\n"}.items():
        course.write(f"s/{name}", text)
    assert judge("run", course.write("a.py", "print(2 * int(input()))"), "s").returncode == 0
    course.write("s/problem.yaml", "format: slat")
    assert "format must be judge or icpc or slate" in judge("show", "s").stderr
    course.write("s/problem.yaml", "format: Slate")
    assert "Double it." in judge("show", "s").stdout
    assert "is a slate, which has no plan" in judge("generate", "s").stderr
