"""How judge calls javac: the sources' names, the class archive, and the class to start."""

from judge.languages.compiler_rules import CompilerRules, Precompiled
from judge.model.program import Files, Program, Source

_EXERCISE = b"""\
import java.util.*;
class Exercise {
    public static void main(String[] words) {
        List<Integer> list = new ArrayList<>();
        for (String word : words) list.add(word.length());
        list.sort((a, b) -> b - a);
        System.out.println("" + list);
    }
}
"""
_CLASS_ARCHIVE = Precompiled(
    ("Exercise.java", _EXERCISE),
    options_to_make=("-J-XX:ArchiveClassesAtExit=javac.jsa",),
    made_as="javac.jsa",
    kept_as="javac.jsa",
    option_to_use="-J-XX:SharedArchiveFile={dir}/javac.jsa",
)


class JavacRules(CompilerRules):
    probes = (("java", "Probe.java", b"class Probe { public static void main(String[] a) {} }"),)

    def as_compiler_needs(self, source: Source) -> Source:
        from judge.languages.java.compiling import as_javac_needs

        return as_javac_needs(source) if is_java(source.entry) else source

    def with_driver(self, source: Source) -> Source:
        from judge.languages.java.driver import joined

        return self.as_compiler_needs(joined(source))

    def precompiled(self, program: Program) -> Precompiled | None:
        """Return an archive of javac's own classes, from which javac starts sooner."""
        return _CLASS_ARCHIVE if program.language.compile[0].endswith("/javac") else None

    def main_of(self, source: Source, made: Files) -> str:
        from judge.languages.java.compiling import main_class

        if source.compiled_driver:
            return source.main
        is_known = made and is_java(source.entry)
        return main_class(source, made) if is_known else super().main_of(source, made)


JAVAC_RULES = JavacRules()


def is_java(name: str) -> bool:
    """True for a `.java` file. An added language, such as Kotlin, may take other files too."""
    return name.lower().endswith(".java")
