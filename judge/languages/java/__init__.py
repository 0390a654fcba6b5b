"""The family of Java: how the JDK builds and starts a program, and how its source is read."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from typing import TYPE_CHECKING

from judge.decoding import as_utf8
from judge.languages.family import Dependencies, Family
from judge.languages.java.javac import JAVAC_RULES, is_java
from judge.model.blame import Obstacle
from judge.model.diagnosis import CompileError
from judge.model.program import LanguageSettings, Program, Runnable, Source
from judge.model.result import RunOutcome
from judge.sandbox import Runner

if TYPE_CHECKING:
    from judge.languages.crash import Ending
    from judge.languages.examination import Examination, Failure
    from judge.languages.forbidden import Uses
    from judge.syntax.code import Code

_RUN = (
    "java -Xmx{memory}m -Xss{stack}m -XX:ThreadStackSize=8192 -XX:NewRatio=7 -XX:+UseSerialGC "
    "-XX:-UsePerfData -XX:ActiveProcessorCount=2 -Djava.io.tmpdir=. "
    # Each of these would follow the machine's settings, in some version of Java.
    "-Dfile.encoding=UTF-8 -Dstdin.encoding=UTF-8 -Dstdout.encoding=UTF-8 -Dstderr.encoding=UTF-8 "
    "-Duser.language=en -Duser.country=US -Duser.timezone=UTC "
    "-DONLINE_JUDGE=true -cp {dir} {main}"
)
_JAVA = LanguageSettings(
    (".java",),
    compile="javac -J-Xmx768m -J-XX:+UseSerialGC -J-XX:-UsePerfData "
    "-J-XX:TieredStopAtLevel=1 -J-Duser.language=en -encoding UTF-8 -proc:none -d . {sources}",
    run=_RUN,
    time_factor=2,
    extra_memory=128,
    readable=("/etc/java*", "/usr/share/java"),
    package="default-jdk-headless",
)


class JavaFamily(Family):
    name = "java"
    languages = (("java", _JAVA),)
    compiler_rules = JAVAC_RULES

    def claims(self, name: str, settings: LanguageSettings) -> bool:
        """True for Java itself, and for another JDK that `judge.yaml` adds."""
        return name == "java" or ".java" in map(str.lower, settings.dotted_extensions)

    def dependencies(self, name: str, text: bytes) -> Dependencies:
        from judge.syntax.java.outline import outline_of

        outline = outline_of(as_utf8(text))
        packages = [path.replace(".", "/") for path in sorted(outline.imports)]
        words = sorted(outline.mentions)
        types = [word for word in words if word[:1].isupper() and word.isidentifier()]
        folders = (posixpath.dirname(name) or ".", *packages)
        beside = [f"{folder}/{type_name}" for folder in folders for type_name in types]
        return Dependencies(compiled=[f"{path}.java" for path in packages + beside], texts=words)

    def read_code(self, text: str, deadline: float) -> Code:
        from judge.syntax.code_from_tree import read_code

        return read_code(text, deadline, "java")

    def compile(self, program: Program, runner: Runner, seconds: float) -> Runnable | CompileError:
        if program.source.junit:
            from judge.languages.java.junit.building import compile_solution

            built = compile_solution(program, runner, seconds)
        else:
            built = super().compile(program, runner, seconds)
        if not (program.source.compiled_driver and isinstance(built, CompileError)):
            return built
        from judge.languages.java.driver_errors import blamed

        return blamed(built, program, runner, seconds)

    def forbidden_uses(self, source: Source, names: Sequence[str]) -> Uses:
        from judge.languages.forbidden import uses_in_java

        return uses_in_java(source, names)

    def read_ending(self, outcome: RunOutcome, source: Source) -> Ending:
        from judge.languages.java.stack_trace import with_place

        return with_place(super().read_ending(outcome, source), source)

    def settled_by(self, stated: LanguageSettings) -> tuple[Obstacle, ...]:
        """If the teacher states a release of Java, that fixes both the syntax and the library."""
        options = {word.partition("=")[0] for word in (stated.compile or "").split()}
        if options.isdisjoint(("--release", "--source", "-source")):
            return ()
        return Obstacle.STANDARD, Obstacle.NEWER_VERSION

    def examine(self, failure: Failure) -> Examination:
        from judge.languages.java.examining import examine

        if failure.program.source.junit:
            from judge.languages.java.junit.examining import examine_tested

            return examine_tested(failure)
        is_known = is_java(failure.program.source.entry)
        return examine(failure) if is_known else super().examine(failure)
