"""The hint for a source and an output, in each language, with nothing run."""

import io

import pytest

from judge.compare import compare
from judge.diagnose import printed
from judge.diagnose.difference import describe_difference
from judge.diagnose.hints import hint_for_wrong_answer, output, python_source, texts, values
from judge.diagnose.puzzles import header_of
from judge.formats.headers import starts_with_header
from judge.model.problem import Comparison
from judge.model.program import Language, Program, Source
from judge.model.result import RunOutcome

CASES = "Case #1: 5\nCase #2: 7 8\nCase #3:\n1 0\n"


def check(answer, got, mode):
    files = io.BytesIO(answer.encode()), io.BytesIO(got.encode(errors="surrogateescape"))
    found = compare(*files, Comparison(mode))
    return found and describe_difference(*files, found, Comparison(mode))


def hint(answer, got, source="", family="python", mode="lines"):
    language = Language(family, family, "3.11", ())
    program = Program(Source("a", (("a", source.encode()),), "a"), language, "")
    files = [io.BytesIO(text.encode(errors="surrogateescape")) for text in ("", answer, got)]
    return hint_for_wrong_answer(
        program,
        RunOutcome(0, 0, 0, 0),
        files,
        check(answer, got, mode).mismatch,
        Comparison(mode),
        lambda text: not check(answer, text.decode(errors="surrogateescape"), mode),
    )


def label(found):
    return found and found.label


@pytest.mark.parametrize(
    ("family", "source", "got", "wanted"),
    [
        ("c", 'printf("Numbers\\n"); scanf("%d", &a);', "Numbers\n3\n", texts.PROMPT),
        ("c", 'printf("No. %d: ", i); scanf("%d", &a);', "No. 1: No. 2: 3\n", texts.PROMPT),
        ("c", 'cout << "n?" << endl; cin >> n;', "n?\n4\n", texts.PROMPT),
        ("c", 'puts("Give two numbers"); getchar();', "Give two numbers\n4\n", texts.PROMPT),
        ("java", 'System.out.print("n = "); n = in.nextInt();', "n = 3\n", texts.PROMPT),
        ("python", 'print(end="How many? ")\nn = input()', "How many? 3\n", texts.PROMPT),
        ("python", 'n = input("= ")', "= 4\n", texts.PROMPT),
        ("c", 'printf("The sum is %d.\\n", s);', "The sum is 3.\n", texts.LABELS),
        ("c", 'cout << "Sum: " << s; cin >> n;', "Sum: 3\n", texts.LABELS),
        ("python", 'print(f"sum={s}")', "sum=3\n", texts.LABELS),
        ("python", 'print("Sum:", s)\ninput()', "Sum: 3\n", texts.LABELS),
        ("c", 'printf("The sum is %d\\n", s);', "The sum is 4\n", None),
        ("c", '/* printf("n? "); */ scanf("%d", &a);', "n? 3\n", None),
        ("c", 'if (x) puts("no such number"); scanf("%d", &a);', "no such number\n", None),
        ("c", '{ puts("no such number"); } scanf("%d", &a);', "no such number\n", None),
        ("python", "def f(): print(3)\nprint(f())", "3\nNone\n", python_source.PRINTS_FOR_RETURN),
        ("python", "def f(): 3\nprint(f())", "None\n", python_source.NONE_PRINTED),
        ("python", "print('None')", "None\n", None),
        ("c", "", "None\n", None),
        ("python", "g = [[0] * 6] * 5\ng[0][1] = 1", "4\n", python_source.SHARED_ROWS),
        ("python", "g = [[0] * 6] * 5\ng[0] = [1]\ng[0][0] = 2", "4\n", None),
        ("python", "g = [[0] * 6] * 1\ng[0][1] = 1", "4\n", None),
        ("python", "g = [[0] * 6] * 5\nprint(g[0][0])", "4\n", None),
    ],
)
def test_source_explains_the_output(family, source, got, wanted):
    assert label(hint("3\n", got, source, family)) == label(wanted)


@pytest.mark.parametrize(
    ("answer", "got", "wanted"),
    [
        ("ab", "ab\0", values.NUL),
        ("1 2", "<map object at 0x7f3a>", values.OBJECT),
        ("1 2", "[I@1b6d3586", values.OBJECT),
        ("1 2 3", "1 23", values.SPACING),
        ("[1, 2]", "(1, 2)", values.BRACKETS),
        ("min: 1", "min; 1", values.PUNCTUATION),
        ("2.67", "2.666667", values.DECIMALS),
        ("00:01:00", "0:1:0", values.LEADING_ZEROS),
        ("1 2 6", "6 2 1", values.REVERSED),
        ("*\n**\n***", "***\n**\n*", values.REVERSED),
        ("1 2 6", "2 1 6", values.ORDER),
        ("1 2 6", "1 2", values.LAST_MISSING),
        ("1 2 6", "1 2 6 7", values.ONE_TOO_MANY),
        ("2.40", "2", None),
        ("2.67", "2.5", None),
        ("1 0 0 1 0", "0 1 0 1 0", None),
        ("***\n*", "**\n**", None),
        ("1 2 3", "(null)", None),
        ("5", "-5", None),
    ],
)
def test_right_values_in_another_form(answer, got, wanted):
    assert label(hint(answer, got)) == label(wanted)


@pytest.mark.parametrize("mode", ["lines", "tokens"])
@pytest.mark.parametrize(
    ("answer", "got", "wanted"),
    [
        ("平年 否，对", "平年 否,对", output.ASCII_FOR_LOOKALIKE),
        ("平年 否,对", "平年 否，对", output.LOOKALIKE),
        ("和：3。", "和: 3.", output.ASCII_FOR_LOOKALIKE),
        ("a、b：c", "a，b:c", output.ASCII_FOR_LOOKALIKE),
        ("it’s", "it's", output.ASCII_FOR_LOOKALIKE),
        ("-1 2", "−1\xa02", output.LOOKALIKE),
        ("NO", "NО", output.LOOKALIKE),
        ("1 2 3。", "1 2 3", values.PUNCTUATION),
        ("平年 否，对", "闰年 否,对", None),
    ],
)
def test_characters_that_look_alike(answer, got, wanted, mode):
    assert label(hint(answer, got, mode=mode)) == label(wanted)


def test_message_names_a_full_width_character_of_the_answer():
    assert "FULLWIDTH COMMA" in check("否，对", "否,对", "lines").message


@pytest.mark.parametrize(
    ("answer", "got"),
    [
        ("a b", "c,d"),
        ("1 2", "[3, 4]"),
        ("0", "True"),
        ("1 0 1 0", "0000"),
        ("1 2\n3", "1 3"),
        ("1 2 3\n4 5 6", "9 8\n7 6\n5 0"),
        ("1 2 3\n4 5 6\n7 8 9", "0 0 0 0 0 0 0 0 0"),
        ("1+2+3", "1*2"),
        ("x = 2.50", "x: 2.5"),
        ("1 < 2 < 3", "2 > 1 > 3"),
    ],
)
def test_no_hint_that_would_leave_the_difference(answer, got):
    assert hint(answer, got) is None


@pytest.mark.parametrize("got", ["[1, 2]", "1.0 2.0", "12", "1\n2", "x=1\n1 2"])
def test_python_is_spoken_only_to_python_programs(got):
    def speaks_python(family):
        text = hint("1 2", got, family=family).text
        return "print(" in text or "int()" in text

    assert list(map(speaks_python, ("python", "c", "java", "commands"))) == [1, 0, 0, 0]


@pytest.mark.parametrize(
    ("old", "new", "message", "wanted"),
    [
        ("7 8", "7 9", "Case #2: expected 8, got 9", None),
        ("1 0", "1 1", "Case #3, row 1, column 2: expected 0, got 1", None),
        ("Case #2: 7 8\n", "", "Case #2 is missing: Case #3 comes in its place", None),
        ("Case", "case", 'Case #1: expected the line "Case #1: 5"', output.HEADER_CASE),
        (": ", ":", "Case #1: expected the line", output.HEADER_SPACING),
        (":", "", "Case #1: expected the line", output.HEADER_FORM),
        ("Case #2", "seen\nCase #2", "Case #2: expected the line", output.DEBUG_LINES),
    ],
)
def test_any_numbered_header_is_reported_by_puzzle(old, new, message, wanted):
    got = CASES.replace(old, new)
    assert check(CASES, got, "puzzle").message.startswith(message)
    assert label(hint(CASES, got, mode="puzzle")) == label(wanted)


def test_answer_on_the_headers_line_counts():
    at = check(CASES, CASES.replace("7 8", "7 9"), "puzzle").mismatch
    assert (at.puzzle, at.puzzle_index, at.column, at.puzzles_right) == (2, 1, 4, 2)


def test_line_before_a_header_does_not_make_the_rows_look_wrong():
    at = check("PUZZLE #1\n1 0\n0 1\n", "board\nPUZZLE #1\n1 0\n0 1\n", "puzzle").mismatch
    assert [row.actual for row in at.rows if row.differs] == ["board"]


@pytest.mark.parametrize("got", ["Case #1: 5\n", "Case #1: 5\nCase #2: "])
def test_crash_is_placed_in_the_case_that_has_no_answer_yet(got):
    files = io.BytesIO(CASES.encode()), io.BytesIO(got.encode())
    header = header_of(files[0], Comparison("checker"))
    assert printed.before_end(*files, header, 9, is_whole=True).puzzle.name == "Case #2"


@pytest.mark.parametrize("answer", [b"Sum = 1\n", b"-5\n3\n-7\n"])
def test_ordinary_answer_is_no_header(answer):
    files = io.BytesIO(answer), io.BytesIO(answer[:-3])
    header = header_of(files[0], Comparison("lines"))
    assert printed.before_end(*files, header, 9, is_whole=True).puzzle_count == 0


@pytest.mark.parametrize(
    ("answer", "is_header"),
    [("Case #1: 4", True), ("Test case 1:\n", True), ("Yes 1\n", False), ("Room #12", False)],
)
def test_only_a_plain_header_chooses_the_report_by_puzzle(answer, is_header):
    assert starts_with_header(answer.encode()) is is_header
