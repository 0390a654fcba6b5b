"""A case with arguments, files and an exit code, written in problem.yaml or as files."""

import pytest

from judge.compare.words import contains_words
from judge.errors import UsageError
from judge.model.blame import Blame
from tests.support import command, needs_linux, tool

CONTRACT = """\
    compare: contains
    ignore_case: true
    groups:
      basics:
        cases:
          greets: {input: "Ann\\n", output: "Hello, Ann"}
          counts: {args: [a.txt], files: {a.txt: "x\\ny\\n"}, output: "2"}
          writes: {input: "1", output_files: {log.txt: "done\\n"}, points: 5}
          usage: {args: [], exit_code: 1}
    """
RIGHT = """\
    import sys
    if sys.argv[1:]:
        print("Lines:", len(open(sys.argv[1]).readlines()))
    elif not (word := sys.stdin.readline().strip()):
        sys.exit("usage")
    elif word == "1":
        open("log.txt", "w").write("Done\\n")
    else:
        print(f"Name? HELLO, {word}!")
    """


def one_case(course, keys, more=""):
    course.write("p/problem.yaml", f"{more}\ngroups: {{g: {{cases: {{c: {{{keys}}}}}}}}}")


def test_right_program_passes_each_kind_of_case(course, cold):
    course.write("p/problem.yaml", CONTRACT)
    result = course.judge(RIGHT, cold=cold)
    assert (result.verdict, result.score) == ("AC", pytest.approx(100))
    assert result.cases[0].name == "secret/basics/greets"


@pytest.mark.parametrize(
    ("old", "new", "lost", "message"),
    [
        ("HELLO", "Bye", 95 / 3, 'the output does not contain "Hello, Ann"'),
        ('"Lines:", len', '"Lines:", -len', 95 / 3, 'has "2" only as part of a longer word'),
        ("log.txt", "other.txt", 5, "the program did not write log.txt"),
        ("Done", "Begun", 5, 'log.txt: the output does not contain "done"'),
        ('sys.exit("usage")', "pass", 95 / 3, "the exit code: expected 1, got 0"),
        ('"usage"', "2", 95 / 3, "the exit code: expected 1, got 2"),
    ],
)
def test_failure_says_what_differed_and_costs_that_case(course, old, new, lost, message):
    course.write("p/problem.yaml", CONTRACT)
    result = course.judge(RIGHT.replace(old, new))
    assert (result.verdict, result.score) == ("WA", pytest.approx(100 - lost))
    assert message in result.failure.message
    assert result.blame is Blame.PROGRAM


def test_case_of_files_takes_the_same_keys(course):
    course.write("p/1.in", "")
    course.write("p/1.yaml", "args: in.csv 'the out.csv'\nexit_code: 3\npoints: 7")
    course.write("p/1.files/in.csv", b"\xef\xbb\xbfa,b\r\nc,d\r\n")
    course.write("p/1.outputs/the out.csv", "a,b\nc,e\n")
    course.write("p/1.outputs/.gitkeep", "")
    source = "import sys; open(sys.argv[2], 'wb').write(open(sys.argv[1], 'rb').read()%s); exit(3)"
    assert course.judge(source % ".replace(b'd', b'e')").score == 7
    report = command(course, "run", course.write("wrong.py", source % ""), "./p").stdout
    assert "1: the out.csv: line 2, column 1: expected c,e, got c,d" in report
    assert "The given file in.csv:\n  a,b\n  c,d" in report
    assert "Arguments:\n  in.csv " in report and "your output" in report
    assert report.rstrip().endswith("--case 1")


@pytest.mark.parametrize(
    ("stated", "ending", "verdict"),
    [
        ("nonzero", "exit(7)", "AC"),
        ("nonzero", "1 / 0", "AC"),
        ("nonzero", "bytearray(10**11)", "MLE"),
        ("nonzero", "pass", "WA"),
        ("any", "pass", "AC"),
        ("any", "input()", "AC"),
        ("any", "import os; os.abort()", "RE"),
        ("0", "exit(1)", "RE"),
        ("2", "exit(1)", "WA"),
    ],
)
def test_exit_code(course, stated, ending, verdict):
    one_case(course, f"exit_code: {stated}")
    result = course.judge(f"print('anything'); {ending}")
    assert (result.verdict, result.obstacles) == (verdict, ())
    assert verdict != "WA" or not result.failure.hint


def test_missing_package_earns_no_case_that_expects_a_failure(course):
    one_case(course, "exit_code: nonzero")
    result = course.judge("import no_such_package; no_such_package.main()")
    assert (result.verdict, result.blame) == ("RE", Blame.SETTINGS)


def test_hints_fit_the_case(course):
    one_case(course, "input: '1', files: {a: x}, output: '2', compare: contains")
    assert course.case("print(input('A number, please: '))").hint is None
    assert "by the name that" in course.case("open('b')").hint.text


def test_texts_of_a_case_are_taken_as_they_stand(course):
    cases = "      a: {input: null, output: null}\n      b:\n        input: x\n        output:\n"
    course.write("p/problem.yaml", f"groups:\n  g:\n    scoring: cases\n    cases:\n{cases}")
    assert [case.verdict for case in course.judge("print(input())").cases] == ["AC", "WA"]
    course.write("p/problem.yaml", f"groups:\n  g:\n    cases:\n{cases[:-1]} Itém #1")
    with pytest.raises(UsageError, match="output ends at the #"):
        course.judge("pass")


@pytest.mark.parametrize("folder", ["1.output", "1.Files", "2.files"])
def test_misnamed_folder_of_a_case_stops_the_run(course, folder):
    course.problem()
    course.write(f"p/{folder}/a.txt", "x")
    with pytest.raises(UsageError, match="a part of a case"):
        course.judge("print('ok')")


def test_files_start_anew_in_each_case(course):
    course.write(
        "p/problem.yaml",
        """\
        groups:
          g:
            scoring: cases
            cases:
              first: {input: w, files: {a: "1"}, output_files: {out: x}}
              second: {input: r, output_files: {out: x}}
              third: {input: a, files: {a: "1"}, output_files: {a: "12"}}
              fourth: {input: a, files: {a: "1"}, output_files: {a: "12"}}
        """,
    )
    course.write("mine/out", "x")
    source = """\
        import os
        if (what := input()) == "r":
            assert not os.path.exists("a")
        else:
            open("out", "w").write("x")
            open("a", "a").write("2")
        """
    result = course.judge(course.write("mine/main.py", source).parent, jobs=1)
    assert [case.verdict for case in result.cases] == ["AC", "WA", "AC", "AC"]


def test_binary_files_are_given_and_compared_byte_for_byte(course):
    course.problem({"1": ("", "")})
    course.write("p/1.files/in.bin", b"\x01\r\n \x02")
    course.write("p/1.outputs/out.bin", b"\x01\r\n \x02")
    copy = "open('out.bin', 'wb').write(open('in.bin', 'rb').read()%s)"
    assert course.case(copy % "").verdict == "AC"
    message = course.case(copy % ".replace(b' ', b'  ')").message
    assert message == "out.bin: the first difference is at byte 5 (expected 5 bytes, got 6)"


@needs_linux
@pytest.mark.parametrize(
    "make",
    [
        "open('real', 'w').write('x'); os.symlink('real', 'd/out')",
        "os.rename('d', 'e'); open('e/out', 'w').write('x'); os.symlink('e', 'd')",
        "os.mkfifo('d/out')",
        "os.mkdir('d/out')",
    ],
)
def test_output_file_must_be_a_regular_file(course, make):
    one_case(course, "output_files: {d/out: x}")
    case = course.case(f"import os; os.mkdir('d'); {make}", no_sandbox=True)
    assert case.message == "the program did not write d/out"


@pytest.mark.parametrize("mebibytes", [0.6, 50])
def test_output_files_count_towards_the_output_limit(course, mebibytes):
    one_case(course, "output_files: {a: x, b: x}", "limits: {output: 1}")
    source = f"for name in 'ab': open(name, 'w').write('x' + ' ' * int({mebibytes} * 2**20))"
    case = course.case(source)
    assert (case.verdict, case.message) == ("OLE", "wrote more than 1 MiB to its output files")


NAMED = "input_file: add.in\noutput_file: add.out"


def test_named_files_take_the_place_of_the_streams(course):
    course.problem({"1": ("1 2\n", "3\n")}, NAMED)
    reads = "total = sum(map(int, open('add.in').read().split())); print('noise');"
    assert course.case(reads + "open('add.out', 'w').write(f'{total}\\r\\n')").verdict == "AC"
    for source, message in (
        (reads + "print(total)", "did not write add.out, and what it prints is not judged"),
        (reads + "open('sum.out', 'w').write('3')", "did not write add.out"),
        (reads + "open('add.out', 'w').write('4')", "add.out: line 1, column 1: expected 3, got 4"),
        ("input()", "EOFError"),
        ("open('sum.in')", "FileNotFoundError"),
    ):
        result = course.judge(source)
        assert message in result.failure.message and result.blame is Blame.PROGRAM


@pytest.mark.parametrize(
    "source",
    [
        "file = open('add.out', 'w'); file.write('3')",
        "import sys; sys.stdout = open('add.out', 'w'); print(3)",
        "class A: file = open('add.out', 'w')\nA.file.write('3'); exit()",
    ],
)
def test_file_that_is_never_closed_counts_as_under_plain_python(course, source):
    course.problem({"1": ("", "3\n")}, NAMED)
    assert course.case(source).verdict == course.case(source, cold=True).verdict


def test_olympiad_program_with_freopen(course):
    tool("gcc")
    course.problem({"1": ("1 2\n", "3\n")}, NAMED)
    source = """\
        #include <stdio.h>
        int main(void) {
            int a, b;
            freopen("add.in", "r", stdin);
            freopen("add.out", "w", stdout);
            scanf("%d %d", &a, &b);
            printf("%d\\n", a + b);
        }
        """
    assert course.case(source, name="add.c").verdict == "AC"


def test_given_file_that_is_sought_beside_the_source_is_our_obstacle(course):
    one_case(course, "files: {a.txt: x}, output: x")
    source = "import os; print(open(os.path.join(os.path.dirname(__file__), 'a.txt')).read())"
    assert course.judge(source).blame is Blame.SETTINGS


@pytest.mark.parametrize(
    ("answer", "found_in", "not_in"),
    [
        ("14", ["答案是14。", "n=14.", "(14)", "a\n14\r\n", "Done.14", "1,14,2", "14입니다"], []),
        ("14", [], ["140", "-14", "3.14", "14.5", ".14", "x14", "14th", "−14", ""]),
        ("20", ["10-20"], ["10 -20"]),
        ("-14", ["is -14", "=-14"], ["14", "- 14"]),
        ("$0", ["Greeting: $0"], ["$0.50", "$ 0", "$00"]),
        ("Hello, Ann\n", ["Name: Hello,   Ann!"], ["Hello,Ann", "Hello, Anna", "hello, ann"]),
        ("#\n##", ["Height: # \n\n##\n"], ["# ##"]),
        ("café", ["un café."], ["cafés", "cafe"]),
    ],
)
def test_contains_looks_for_whole_words(answer, found_in, not_in):
    for output in (*found_in, *not_in):
        is_found = contains_words(answer.encode(), output.encode(), ignore_case=False)
        assert is_found == (output in found_in), output


@pytest.mark.parametrize(
    ("keys", "printed", "verdict"),
    [
        (r"compare: regex, output: '^b\d+$  '", r"a\nb12\r\nc", "AC"),
        (r"compare: regex, output: '^b\d+$'", "ab12", "WA"),
        ("compare: regex, output: '^É.$', ignore_case: true", "éa", "AC"),
        ("compare: regex, output: '^(a+)+$'", "a" * 50 + "b", "JE"),
        ("output: ДА, ignore_case: true", "да", "AC"),
        ("output: ДА", "да", "WA"),
        ('compare: exact, output: "A b\\n", ignore_case: true', "a B", "AC"),
        ('compare: exact, output: "A b\\n", ignore_case: true', "a  B", "PE"),
    ],
)
def test_comparison_of_one_case(course, keys, printed, verdict):
    one_case(course, keys)
    assert course.case(f"print('{printed}')").verdict == verdict


def test_case_may_be_compared_without_the_problems_checker(course):
    course.write("p/checker.py", "exit(43)")
    course.write(
        "p/problem.yaml",
        "groups: {a: {compare: lines, cases: {c: {output: x}}}, b: {cases: {c: {output: x}}}}",
    )
    assert [case.verdict for case in course.judge("print('x')").cases] == ["AC", "WA"]


@pytest.mark.parametrize(
    ("keys", "more", "message"),
    [
        ("files: {../a: x}", "", "'../a' cannot name a file"),
        ("files: {a: x, a/b: y}", "", "both a file and a folder"),
        ("output: x", "output_file: /tmp/a", "cannot name a file"),
        ("files: {a: x}", "input_file: a", "is the problem's `input_file`"),
        ("exit_code: 300", "", "must be a number from 0 to 255, nonzero or any"),
        ("compare: regex, output: '(a'", "", "groups.g.cases.c: not a regular expression"),
        ("compare: checker", "", "holds only in a problem that is compared by its checker"),
        ('args: "\'a"', "", "a quote in `args` is not closed"),
        ("output: Hello, Ann", "", "put a text that has a comma in quotes"),
        (r'output: "\d"', "", "has a backslash in single quotes"),
        ("output: ''", "compare: contains", "an empty answer is found in every output"),
        ("ouput: x", "", "Did you mean"),
        ("output: x", "compare: contains\nfloat_tolerance: 0.1", "has no effect"),
    ],
)
def test_faulty_case_is_refused(course, keys, more, message):
    one_case(course, keys, more)
    with pytest.raises(UsageError, match=message):
        course.judge("pass")


def test_points_of_cases_must_fit_their_group(course):
    course.write("p/problem.yaml", "groups: {g: {points: 4, cases: {a: {points: 5}}}}")
    with pytest.raises(UsageError, match="state 5 points, but the group is worth 4"):
        course.judge("pass")


def test_settings_alone_do_not_excuse_a_missing_answer(course):
    course.write("p/1.in", "")
    course.write("p/1.yaml", "args: [a]")
    with pytest.raises(UsageError, match="has no answer"):
        course.judge("pass")
