import pytest

from judge.errors import UsageError
from judge.formats.problem import load_problem
from judge.formats.workspace import Workspace
from judge.model.program import Limits

PAIR = ("", "ok\n")


def load(name="p"):
    workspace = Workspace.current()
    return load_problem(workspace.locate(name), workspace)


def test_bare_folder_is_a_problem_in_natural_order(course):
    course.problem({"10": PAIR, "2": PAIR})
    for name in ("1.IN", "1.out", "._1.in", "notes.txt", "a.out"):
        course.write(f"p/{name}", "")
    problem = load()
    assert [case.name for case in problem.cases] == ["1", "2", "10"]
    assert [group.points for group in problem.groups] == [100]
    assert (problem.comparison.mode, problem.limits) == ("lines", Limits(2, 256, 8))


def test_groups_without_points_share_what_is_left(course):
    names = ("sample/1", "secret/01/1", "secret/b/1", "secret/1")
    course.problem({f"data/{name}": PAIR for name in names}, "groups: {01: {points: 40}}")
    points = [(group.name, group.points) for group in load().groups]
    assert points == [("sample", 0), ("01", 40), ("secret", 30), ("b", 30)]


def test_flag_beats_problem_beats_workspace_beats_default(course, monkeypatch):
    course.write("judge.yaml", "folders: {problems: tasks}\nlimits: {time_limit: 7, memory: 99}")
    course.problem(settings="limits: {time_limit: 3}", name="tasks/q")
    monkeypatch.chdir(course.write("deep/er/x", "").parent)
    assert load("q").limits == Limits(3, 99, 8)
    assert course.judge("", "q", time_limit=1).problem.limits == Limits(1, 99, 8)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ("name: a\ncompar: lines", "line 2: unknown key 'compar'. Did you mean 'compare'?"),
        ("limits: {Time_Limit: 1}", "'limits.Time_Limit'. Did you mean 'time_limit'?"),
        ("time_limit: 1", "It belongs under 'limits'"),
        ("limits: {time_limit: 2s}", "limits.time_limit must be seconds"),
        ("limits: {memory: -1}", "limits.memory must be a number of MiB above 0, not '-1'"),
        ("limits: {memory: .nan}", "limits.memory must be"),
        ("limits: 3", "limits must hold `key: value`"),
        ("compare: fuzzy", "must be puzzle, lines, tokens, exact, contains, regex or checker"),
        ("compare: checker", "needs a checker.py"),
        ("compare: exact\nfloat_tolerance: 1e-6", "no effect"),
        ("name: a\nname: b", "line 2: the key 'name' stands twice"),
        ("name: [a", "not valid YAML"),
        ("version: 2", "needs a later judge"),
        ("groups: {secrt: {points: 5}}", "Did you mean 'secret'?"),
        ("groups: {secret: {point: 5}}", "'groups.secret.point'. Did you mean 'points'?"),
        ("name: 熄灯".encode("gbk"), "Save it as UTF-8"),
    ],
)
def test_mistake_in_settings_names_file_key_and_fix(course, settings, words):
    course.problem(settings=settings)
    with pytest.raises(UsageError) as error:
        load()
    assert "problem.yaml" in str(error.value)
    assert words in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_settings_saved_on_windows_read_as_clean(course, encoding):
    text = "name: 熄灯\r\nlimits:\r\ncompare: Tokens\r\nfloat_tolerance: 1e-6\r\n"
    course.problem(settings=text.encode(encoding))
    assert (load().title, load().comparison.relative_tolerance) == ("熄灯", 1e-6)


@pytest.mark.parametrize(
    ("file", "words"),
    [("notes.txt", "has no cases"), ("1.in", "1.in has no answer"), ("1.ans", "has no input")],
)
def test_incomplete_data_is_an_error(course, file, words):
    course.write(f"p/{file}", "")
    with pytest.raises(UsageError, match=words):
        load()


def test_own_folder_named_like_a_problem_does_not_hide_it(course):
    course.write("lightsout/main.py", "")
    assert load("lightsout").title == "Lights Out"


def test_icpc_package_is_never_read_by_our_rules_unless_told(course):
    course.problem({"data/secret/1": PAIR})
    course.write("p/.timelimit", "1")
    assert (load().format, load().cases[0].comparison.ignore_case) == ("icpc", True)
    course.write("p/problem.yaml", "format: judge")
    assert load().format == "judge"
