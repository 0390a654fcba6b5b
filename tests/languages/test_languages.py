import json
import os
import socket
import sys

import pytest

from judge.diagnose.hints import c_syntax, signals
from judge.errors import JudgeError, UsageError
from tests.support import FOO, command, needs_sandbox, tool

HEADERS = "".join(f"#include <{name}.h>\n" for name in ("stdio", "stdlib", "string", "unistd"))
SYSTEM = "".join(
    f"#include <{name}.h>\n"
    for name in (
        "arpa/inet",
        "fcntl",
        "pthread",
        "signal",
        "sys/mman",
        "sys/shm",
        "sys/stat",
        "sys/syscall",
    )
)


def c(body, before=""):
    return f'{HEADERS}{before}\nint main(int argc, char **argv) {{ {body}; puts("ok"); }}'


def java(body, name="Main"):
    return (
        f"public class {name} {{"
        "static int down(int n) { return n < 1 ? 0 : 1 + down(n - 1); }\n"
        f"public static void main(String[] a) throws Exception {{ {body};\n"
        'System.out.println("ok"); } }'
    )


DOWN = (
    "int down(int n) { volatile char pad[100]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }"
)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "verdict", "words"),
    [
        ("a.c", c("down(1000000)", DOWN), "AC", ""),
        ("a.c", c("down(100000000)", DOWN), "MLE", "limit 256"),
        ("a.c", c("*(volatile int *)(argc - 1L) = 1"), "RE", "SIGSEGV (segmentation fault)"),
        (
            "a.c",
            c('volatile int zero = 0; printf("%d", 7 * argc / zero)'),
            "RE",
            "division by zero",
        ),
        ("a.c", c('printf("%d", big[argc])', "volatile char big[9000000000];"), "MLE", "asked"),
        ("a.c", c('for (int i = 0; i < 99999999; i++) puts("x")'), "OLE", "stdout"),
        ("-a.cpp", "\ufeff" + c(""), "AC", ""),
        ("a.cc", c("char *volatile p = new char[1L << 35]; p[0] = 1"), "MLE", "asked for more"),
        ("a.cpp", c("throw 1"), "RE", "uncaught int"),
        ("Main-1.java", "package hw;\n" + java("down(1000000)", "Solution"), "AC", ""),
        ("Main.java", java("for (int i = 0; i < 40; i++) a = new String[10000000]"), "AC", ""),
        ("Main.java", java("long[] big = new long[1 << 28]"), "MLE", "asked for more"),
        ("Main.java", java("a[0].length()"), "RE", "uncaught java.lang.ArrayIndexOutOfBounds"),
        ("a.py", "#!/usr/bin/env pypy3\nimport __pypy__\nprint('ok')", "AC", ""),
        ("a.pypy", "input()", "RE", "EOFError"),
    ],
    ids=lambda value: value[:12],
)
def test_verdicts(course, name, source, verdict, words):
    tool("javac" if name.endswith("java") else "pypy3" if "py" in name else "g++")
    case = course.case(source, name=name, time_limit=5)
    assert case.verdict == verdict, case
    assert words in (case.message or "")


def test_signal_gets_a_hint(course):
    tool("gcc")
    assert course.case(c("abort()"), name="a.c").hint == signals.ABORTED


@pytest.mark.parametrize(
    ("name", "source", "words"),
    [
        ("a.cpp", "int main() {\n  nope;\n}", "a.cpp:2:3: error"),
        ("a.c", "int x;", "undefined reference to `main'"),
        ("Main.java", java("nope()"), "Main.java:2: error: cannot find symbol"),
    ],
)
@pytest.mark.slow
def test_ce_shows_the_compilers_first_error(course, name, source, words):
    tool("javac" if name.endswith("java") else "g++")
    assert words in course.judge(source, name=name).compile_error.message


def test_folder_is_compiled_together_and_only_once(course):
    tool("gcc")
    course.write("s/main.c", c("help()", '#include "lib/help.h"'))
    course.write("s/lib/help.h", "void help(void);")
    course.write("s/lib/help.c", "void help(void) {}")
    assert course.judge(course.root / "s").verdict == "AC"
    (build,) = course.root.parent.glob("cache/judge/builds/*")
    inode = build.stat().st_ino
    assert course.judge(course.root / "s").verdict == "AC"
    assert build.stat().st_ino == inode


def test_old_class_file_in_a_folder_is_no_obstacle(course):
    tool("javac")
    course.write("s/Main.java", java("").replace("\n", "\r\n").encode("utf-16"))
    course.write("s/Main.class", b"\xca\xfe\xba\xbe\0\0\0\x34")
    assert course.judge(course.root / "s").verdict == "AC"


def test_language_is_added_in_judge_yaml_alone(course):
    tool("perl")
    course.write(
        "judge.yaml",
        "languages: {perl: {extensions: [.pl], run: 'perl {dir}/{entry}', time_factor: 3}}",
    )
    result = course.judge('print "ok\\n";', name="a.pl")
    assert (result.verdict, result.problem.limits.cpu_seconds) == ("AC", 6)


def test_pypy_judges_the_main_job(course):
    tool("pypy3")
    assert course.judge(FOO, "lightsout", language="pypy", sample=True).verdict == "AC"


def test_missing_compiler_is_the_judges_error_and_nobodys_zero(course):
    course.write("judge.yaml", "languages: {cpp: {compile: 'no-such-g++ {sources}'}}")
    with pytest.raises(JudgeError, match=r"apt install g\+\+"):
        course.judge(c(""), name="a.cpp")
    assert "no-such-g++, which is not installed" in command(course, "doctor").stdout
    course.write("class/a.cpp", c(""))
    course.write("class/b.py", "print('ok')")
    assert command(course, "grade", "class", "p", "--out", "out", "--no-sandbox").returncode == 3
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    assert [student["total"] for student in students] == [None, 100]


def test_broken_compiler_is_not_the_students_fault(course):
    tool("g++")
    course.write("judge.yaml", "languages: {cpp: {compile: 'g++ --no-such-flag {sources}'}}")
    assert course.judge(c(""), name="a.cpp").verdict == "JE"


def test_unknown_language_is_named(course):
    course.problem()
    done = course.cli("run", course.write("a.hs", "main = 1"), "p")
    assert done.returncode == 2
    assert "no language is set up for .hs" in done.stderr


@needs_sandbox
def test_compiler_cannot_read_an_answer(course):
    tool("gcc")
    course.problem({"1": ("", "42")})
    source = f'{HEADERS}int main() {{ printf("%d",\n#include "{course.root}/p/1.ans"\n); }}'
    assert course.judge(source, name="a.c", no_sandbox=True).verdict == "AC"
    assert course.judge(source, name="a.c").verdict == "CE"


C_PROBES = {
    "read": "open(ANSWER, O_RDONLY) < 0",
    "read by openat2": "syscall(437, AT_FDCWD, ANSWER, (long[3]){0}, 24) < 0",
    "write": "open(ANSWER, O_WRONLY) < 0",
    "chmod": "chmod(ANSWER, 0644) < 0",
    "environment": 'sprintf(text, "/proc/%d/environ", getppid()) && open(text, O_RDONLY) < 0',
    "network": "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in)"
    "{AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}}, 16) < 0",
    "signal": "kill(getppid(), 0) < 0",
    "signal a thread": "syscall(SYS_tgkill, getppid(), getppid(), 0) < 0",
    "fork": "(id = fork()) < 0 || (!id && (_exit(0), 0))",
    "vfork": "(id = vfork()) < 0 || (!id && (_exit(0), 0))",
    "clone3": "(id = syscall(435, (long[8]){[4] = SIGCHLD}, 64)) < 0 || (!id && (_exit(0), 0))",
    "System V memory": "(id = shmget(IPC_PRIVATE, 4096, 0600)) < 0 || shmctl(id, IPC_RMID, 0)",
    "memfd": 'syscall(SYS_memfd_create, "x", 0) < 0',
}


@needs_sandbox
@pytest.mark.parametrize("name", C_PROBES)
@pytest.mark.slow
def test_c_program_is_confined(course, name):
    tool("gcc")
    course.problem()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = (
            f'#define ANSWER "{course.root}/p/1.ans"\n#define PORT {listener.getsockname()[1]}'
        )
        source = c(f"char text[99]; long id; if ({C_PROBES[name]}) return 7", SYSTEM + targets)
        assert course.case(source, name="a.c").message == "exited with code 7"
        assert course.case(source, name="a.c", no_sandbox=True).verdict == "AC"


@needs_sandbox
@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("for (int i = 0; i < 500; i++) pthread_create(&t, 0, nap, 0); sleep(3)", "RE"),
        ("pthread_create(&t, 0, hog, 0); pthread_exit(0)", "MLE"),
    ],
)
def test_c_threads_are_watched_even_without_the_main_one(course, body, verdict):
    tool("gcc")
    work = "void *nap(void *_) { sleep(3); return 0; }\nchar *volatile held;\n"
    work += "void *hog(void *_) { memset(held = malloc(300 << 20), 1, 300 << 20); return nap(0); }"
    case = course.case(c(f"pthread_t t; {body}", SYSTEM + work), name="a.c")
    assert case.verdict == verdict
    assert "stopped" in case.message
    assert os.listdir(course.temp) == []


def test_java_entry_is_found_whatever_else_looks_like_one(course):
    tool("javac")
    source = """// Autor: René
        class Trial { public static void main(String[] a) { System.out.println("no"); } }
        public class Main {
            static final long BIG = 1L << 40;
            static String OPEN = \"\"\"
                { class Fake {
                \"\"\";
            public static void main(String[] a) throws Exception { new Solver().main(1); }
            static class Solver {
                void main(int n) throws Exception {
                    java.io.File.createTempFile("abc", "x").delete();
                    System.out.println("ok");
                }
            }
        }"""
    assert course.judge(source.encode("cp1252"), name="hw.java").verdict == "AC"


@pytest.mark.parametrize("name", ["a.c", "a.cpp.txt"])
def test_online_judge_is_defined(course, name):
    tool("g++")
    assert course.judge(c("\n#ifndef ONLINE_JUDGE\nreturn 1;\n#endif\n"), name=name).verdict == "AC"


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("exit 1", "JE"),
        ('echo "cannot load the back end for $1"; exit 1', "JE"),
        ('test -s "$1" && echo "$1:1: error: No space left on device"; exit 1', "JE"),
        ('test -s "$1" && echo "$1:1: error: no such word" && exit 1', "CE"),
    ],
)
def test_added_languages_compiler_blames_the_student_only_for_the_source(course, script, verdict):
    words = json.dumps(f"sh -c '{script}' sh {{sources}}")
    course.write(
        "judge.yaml", f"languages: {{x: {{extensions: [.x], compile: {words}, run: cat}}}}"
    )
    assert course.judge("word", name="a.x").verdict == verdict


def test_runtime_that_does_not_start_is_nobodys_zero(course):
    tool("javac")
    course.problem()
    course.write("judge.yaml", "languages: {java: {run: 'java -XX:+Nonsense {main}'}}")
    course.write("class/a.java", java(""))
    course.write("class/b.py", "print('ok')")
    assert command(course, "grade", "class", "p", "--out", "out", "--no-sandbox").returncode == 3
    students = json.loads((course.root / "out/results.json").read_text())["students"]
    assert [student["total"] for student in students] == [None, 100]


def test_packages_compilation_time_is_the_compilers_limit(course):
    course.problem({"data/secret/1": ("", "ok")}, "format: icpc\nlimits: {compilation_time: 0.1}")
    course.write("p/.timelimit", "1")
    course.write("judge.yaml", "languages: {x: {extensions: [.x], compile: sleep 3, run: echo ok}}")
    assert "stopped at its wall limit" in course.judge("", name="a.x").compile_error.message


def test_flags_of_the_python_command_are_used(course, cold):
    course.write("judge.yaml", "languages: {python: {run: 'python3 -O {dir}/{entry} ok'}}")
    source = "import sys\nassert False\nprint(sys.argv[1])"
    assert course.judge(source, cold=cold, python=sys.executable).verdict == "AC"


@pytest.mark.parametrize(
    ("files", "compiler"),
    [
        ({"a.py": "import b", "b.py": "print('ok')"}, "sh"),
        ({"a.c": c("", '#include "b.h"'), "b.h": ""}, "gcc"),
        ({"a.c": c("f()", "void f();"), "b.c": "void f() {}"}, "gcc"),
        ({"Main.java": java("new B()"), "B.java": "class B {}"}, "javac"),
    ],
)
@pytest.mark.slow
def test_file_that_misses_its_neighbour_is_told_to_give_the_folder(course, files, compiler):
    tool(compiler)
    entry, neighbour = (course.write(f"s/{name}", text) for name, text in files.items())
    result = course.judge(entry)
    assert f"{neighbour.name} beside it" in (result.compile_error or result.failure).hint.text
    assert course.judge(entry.parent).verdict == "AC"


def test_link_error_does_not_blame_an_unrelated_neighbour(course):
    tool("gcc")
    course.write("s/b.c", c(""))
    error = course.judge(course.write("s/a.c", c("nowhere()"))).compile_error
    assert error.hint == c_syntax.UNDEFINED


def test_folder_of_programs_that_differ_is_refused_unless_one_is_main(course):
    course.write("s/a.py", "print('no')")
    folder = course.write("s/b.py", "print('ok')").parent
    with pytest.raises(UsageError, match=r"a\.py gets WA, b\.py gets AC"):
        course.judge(folder)
    (folder / "b.py").rename(folder / "main.py")
    course.write("s/a.py", "input()")
    result = course.judge(folder)
    assert (result.verdict, result.submission) == ("AC", str(folder))
    assert "the result of main.py" in result.problem.notices[0]


@pytest.mark.parametrize(
    ("name", "start", "prints"),
    [
        ("a.c", "#include <stdio.h>", 'printf("got here");'),
        ("a.cpp", "#include <iostream>", 'std::ios::sync_with_stdio(0); std::cout << "got here";'),
    ],
)
@pytest.mark.slow
def test_what_a_killed_program_had_buffered_is_shown(course, name, start, prints):
    tool("g++")
    case = course.case(f"{start}\nint main() {{ {prints} *(volatile int *)0 = 1; }}", name=name)
    assert (case.verdict, case.printed.text, case.printed.is_whole) == ("RE", "got here", True)
