"""Right solutions to `add`, handed in with the harmless mess that students make."""

from datetime import datetime, timedelta

from tests.classroom.classes import zipped

LAYOUTS = ("folders", "Canvas", "Moodle", "Blackboard", "Gradescope")
CASES = {"sample/1": ("1 2", "3"), "secret/a/1": ("5 7", "12"), "secret/b/1": ("30 40", "70")}

_C_MAIN = 'int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\\n", plus(a, b)); }\n'
_PLUS = "int plus(int a, int b) { return a + b; }\n"
_JAVA_MAIN = (
    "public static void main(String[] x) { java.util.Scanner in = new java.util.Scanner(System.in);"
    " System.out.println(Calc.plus(in.nextInt(), in.nextInt())); }"
)
_PY_MAIN = 'if __name__ == "__main__":\n    print(plus(*map(int, input().split())))\n'
_PY_PLUS = "def plus(a, b):\n    return a + b\n"
_JUNK = (
    {"notes.txt": "Took me 3 hours.\n"},
    {"README.md": "# Homework 3\nRun it with the sample.\n"},
    {"report.pdf": b"%PDF-1.4\0"},
    {"input.txt": "1 2\n", "output.txt": "3\n"},
    {"Screenshot 1.png": b"\x89PNG\0"},
    {".DS_Store": b"\0", "Thumbs.db": b"\0"},
    {"Makefile": "all:\n\ttrue\n", "a.out": b"\x7fELF\0"},
)
_NAMES = ("add", "Add", "main", "solution", "hw3", "add_4021", "Aufgabe1", "作业", "my_add_final")
_OLD = ("{}_old", "{} - Copy", "{}_backup", "old/{}", "{}_v1", "{}2", "first_try")


def _program(language, name, is_split):
    """(the files, the entry first; a test; an editor's stub)"""
    if language == "py":
        files = {f"{name}.py": ("from calc import plus\n" if is_split else _PY_PLUS) + _PY_MAIN}
        files |= {"calc.py": _PY_PLUS} if is_split else {}
        test = {
            f"test_{name}.py": f"from {name} import plus\nassert plus(1, 2) == 3\nprint('ok')\n"
        }
        return files, test, {"main.py": "print('Hi, PyCharm')\n"}
    if language == "java":
        calc, show = f"class Calc {{ static {_PLUS} }}\n", "public static void main(String[] x)"
        files = {f"{name}.java": f"class {name} {{ {_JAVA_MAIN} }}\n" + calc * (not is_split)}
        files |= {"Calc.java": calc} if is_split else {}
        test = {"CalcTest.java": f"class CalcTest {{ {show} {{ assert Calc.plus(1, 2) == 3; }} }}"}
        return files, test, {"Main.java": f"class Main {{ {show} {{ System.out.println(1); }} }}"}
    head = "#include <stdio.h>\n" + ('#include "calc.h"\n' if is_split else _PLUS)
    files = {f"{name}.{language}": head + _C_MAIN}
    files |= {f"calc.{language}": _PLUS, "calc.h": "int plus(int, int);\n"} if is_split else {}
    test = {f"test.{language}": "int plus(int, int);\nint main(void) { return plus(1, 2) != 3; }\n"}
    return files, test, {f"main.{language}": '#include <stdio.h>\nint main(void) { puts("Hi"); }\n'}


def hand_in(rng, languages):
    """A list of attempts, each a mapping of file names to contents. The last is right."""
    language = rng.choice(languages)

    def happens(chance=0.3):
        return rng.random() > 1 - chance

    name = rng.choice(_NAMES) if happens(0.5) else "add"
    files, test, stub = _program(language, name, is_split=happens())
    entry, own = next(iter(files)), list(files)
    faulty = next(file for file in own if "a + b" in files[file])
    wrong = {file: text.replace("a + b", "a - b") for file, text in files.items()}
    for extra in (test, stub, rng.choice(_JUNK)):
        if happens():
            files |= {k: v for k, v in extra.items() if k.lower() not in map(str.lower, files)}
    if happens():
        copied = rng.choice((entry, faulty))
        stem, _, extension = copied.rpartition(".")
        files[f"{rng.choice(_OLD).format(stem)}.{extension}"] = rng.choice((files, wrong))[copied]
    if happens():
        encoding = rng.choice(("utf-8-sig", "utf-16", "gbk", "cp1252"))
        remark = "René" if encoding == "cp1252" else "加法"
        for file in own:
            text = f"{'#' if language == 'py' else '//'} {remark}\n{files[file]}"
            files[file] = text.replace("\n", "\r\n").encode(encoding, errors="replace")
            files[file] = files[file] if name.isascii() else text
    if happens(0.1):
        files[f"{entry}.txt"] = files.pop(entry)
    attempts = [{**wrong}, files] if happens() else [files]
    if happens():
        folder = rng.choice(("hw3", "src", "Homework 3/project"))
        attempts = [{f"{folder}/{k}": v for k, v in files.items()} for files in attempts]
    if happens():
        attempts = [{"hw3.zip": zipped(files)} for files in attempts]
    return attempts


def download(layout, students):
    """The site's files for `students`, which maps a number to that student's attempts."""
    files, index = {}, ""
    for number, attempts in students.items():
        uses = {}
        for turn, given in enumerate(attempts):
            is_last, moment = turn == len(attempts) - 1, datetime(2026, 3, 1) + timedelta(turn)
            takes_folders = layout in ("folders", "Moodle", "Gradescope")
            is_flat = takes_folders or not any("/" in name for name in given)
            for name, content in (given if is_flat else {"upload.zip": zipped(given)}).items():
                if layout == "Canvas":
                    stem, dot, extension = name.rpartition(".")
                    uses[name] = uses.get(name, -1) + 1
                    shown = f"{stem}-{uses[name]}{dot}{extension}" if uses[name] and stem else name
                    files[f"s{number}x_{number}_{90000 + len(files)}_{shown}"] = content
                elif layout == "Blackboard":
                    files[f"HW_{number}_attempt_{moment:%Y-%m-%d-%H-%M-%S}_{name}"] = content
                elif layout == "Gradescope":
                    files[f"submission_{number}{turn}/{name}"] = content
                elif is_last:  # a new upload replaces the folder
                    top = f"S{number}_{number}_assignsubmission_file" * (layout == "Moodle")
                    files[f"{top or number}/{name}"] = content
            index += f"submission_{number}{turn}:\n  :submitters: [{{':sid': '{number}'}}]\n"
            index += f"  :created_at: {moment} Z\n"
    return files | ({"submission_metadata.yml": index} if layout == "Gradescope" else {})
