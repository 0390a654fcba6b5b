"""The known languages, and which of them a source is in."""

import hashlib
import os
import shlex
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec.structs import asdict, replace

from judge.errors import JudgeError, UsageError, suggestion
from judge.languages.file_names import without_txt
from judge.languages.python import find_python
from judge.languages.sources import UnknownLanguageError, make_program
from judge.model.program import Language, LanguageSettings, Program, Source

_JAVA = (
    "java -Xmx{memory}m -Xss{stack}m -XX:ThreadStackSize=8192 -XX:NewRatio=7 -XX:+UseSerialGC "
    "-XX:-UsePerfData -XX:ActiveProcessorCount=2 -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. "
    "-DONLINE_JUDGE=true -cp {dir} {main}"
)
_BUILT_IN = (
    ("python", LanguageSettings((".py", ".py3", ".pyw"), is_python=True)),
    ("pypy", LanguageSettings((".pypy",), run="pypy3", package="pypy3", is_python=True)),
    (
        "c",
        LanguageSettings(
            (".c",),
            compile="gcc -O2 -pipe -std=gnu17 -DONLINE_JUDGE -o program {sources} -lm",
            run="{dir}/program",
            package="gcc",
        ),
    ),
    (
        "cpp",
        LanguageSettings(
            (".cpp", ".cc", ".cxx", ".c++", ".C"),
            compile="g++ -O2 -pipe -std=gnu++20 -DONLINE_JUDGE -o program {sources}",
            run="{dir}/program",
            package="g++",
        ),
    ),
    (
        "java",
        LanguageSettings(
            (".java",),
            compile="javac -J-Xmx768m -J-XX:+UseSerialGC -J-XX:-UsePerfData "
            "-J-XX:TieredStopAtLevel=1 -encoding UTF-8 -proc:none -d . {sources}",
            run=_JAVA,
            time_factor=2,
            extra_memory=128,
            readable=("/etc/java*", "/usr/share/java"),
            package="default-jdk-headless",
        ),
    ),
)


class Toolchains:
    def __init__(
        self, python: str | None = None, configured: Mapping[str, LanguageSettings] | None = None
    ) -> None:
        self.python_command = python
        self._found: dict[str, Language] = {}
        built_in = dict(_BUILT_IN)
        # Configured languages come first, so that one of them can claim an extension.
        self.settings = {
            name: replace(
                built_in.get(name, LanguageSettings()),
                **{key: value for key, value in asdict(given).items() if value not in (None, ())},
            )
            for name, given in (configured or {}).items()
        }
        self.settings |= {
            name: entry for name, entry in built_in.items() if name not in self.settings
        }
        for name, entry in self.settings.items():
            if not entry.extensions or not (entry.run or name == "python"):
                raise UsageError(
                    f"judge.yaml: languages.{name} needs `extensions` and `run`. Add them."
                )

    @property
    def extensions(self) -> tuple[str, ...]:
        return tuple(dotted for entry in self.settings.values() for dotted in _dotted(entry))

    def program(self, source: Source, language: str | None = None) -> Program:
        """Raises JudgeError if the language's tools are not installed."""
        return make_program(source, self.language(language or self._name_for(source)))

    def language(self, name: str) -> Language:
        if name not in self.settings:
            raise UsageError(f"no language '{name}'. {suggestion(name, self.settings)}")
        if name not in self._found:
            self._found[name] = self._find(name, self.settings[name])
        return self._found[name]

    def key_of(self, language: Language) -> str:
        """The name in `settings` under which `language` was found."""
        return next(key for key, found in self._found.items() if found == language)

    def language_of(self, file_name: str, text: bytes = b"") -> str | None:
        """The name in `settings` that a file's extension, or its first line, asks for."""
        extension = os.path.splitext(without_txt(file_name))[1]
        first_line = text[:200].partition(b"\n")[0]
        if extension == ".py" and first_line.startswith(b"#!") and b"pypy" in first_line:
            return "pypy"
        for wanted in (extension, extension.lower()):
            for name, entry in self.settings.items():
                if wanted in _dotted(entry):
                    return name
        return None

    def _name_for(self, source: Source) -> str:
        extension = os.path.splitext(source.entry.removesuffix(".txt"))[1] or ".py"
        if name := self.language_of(f"program{extension}", source.main_text):
            return name
        raise UnknownLanguageError(
            f"{source.name}: no language is set up for {extension} files. "
            "Add one under `languages` in judge.yaml."
        )

    def _find(self, name: str, entry: LanguageSettings) -> Language:
        run, compile_command = (_command(name, entry, text) for text in (entry.run, entry.compile))
        factor, extra = entry.time_factor or 1.0, entry.extra_memory or 0.0
        if entry.is_python:
            chosen = self.python_command if name == "python" else None
            python = find_python(chosen or (run[0] if run else None), run[1:])
            return replace(
                python,
                readable=python.readable + _matching(entry.readable),
                packages=python.packages + _matching(entry.readable),
                time_factor=factor,
                extra_memory_mb=extra,
            )
        tools = [
            command[0] for command in (compile_command, run) if command and "{" not in command[0]
        ]
        version = hashlib.sha256(repr((entry.compile, entry.run)).encode())
        for tool in tools:
            version.update(Path(tool).read_bytes())
        return Language(
            name,
            version.hexdigest()[:16],
            run,
            compile=compile_command,
            extensions=_dotted(entry),
            readable=_readable(tools) + _matching(entry.readable),
            packages=_matching(entry.readable),
            time_factor=factor,
            extra_memory_mb=extra,
        )


def _dotted(entry: LanguageSettings) -> tuple[str, ...]:
    return tuple(f".{extension.lstrip('*.')}" for extension in entry.extensions)


def _command(name: str, entry: LanguageSettings, text: str | None) -> tuple[str, ...]:
    try:
        words = shlex.split(text or "")
    except ValueError:
        raise UsageError(f"judge.yaml: languages.{name} leaves a quote open. Close it.") from None
    if not words or "{" in words[0]:
        return tuple(words)
    path = shutil.which(os.path.expanduser(words[0]))
    if not path:
        advice = f" (Debian, Ubuntu: apt install {entry.package})" if entry.package else ""
        raise JudgeError(f"{name} needs {words[0]}, which is not installed. Install it{advice}.")
    return os.path.abspath(path), *words[1:]


def _readable(tools: list[str]) -> tuple[str, ...]:
    """The system's programs and headers, and the usual parts of wherever each tool is installed."""
    import glob

    parts = ("lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
    homes = {Path(tool).resolve().parent.parent for tool in tools} | {
        Path("/usr"),
        Path("/usr/local"),
    }
    patterns = [
        os.path.join(glob.escape(str(home)), part) for home in homes for part in ("bin", *parts)
    ]
    return (*tools, "/bin", *_matching(patterns))


def _matching(patterns: Sequence[str]) -> tuple[str, ...]:
    if not patterns:
        return ()
    import glob

    return tuple(sorted(path for p in patterns for path in glob.glob(os.path.expanduser(p))))
