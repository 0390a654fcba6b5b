"""Find the files that a C or C++ program opens, and the calls in it that the sandbox refuses."""

# ruff: noqa: SIM905 (a list would take a line for each word)

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace
from tree_sitter import Node

from judge.languages import opened_files
from judge.languages.c.options import GCC_RULES, OUR_HEADERS
from judge.languages.c.sources import grammar_of
from judge.languages.compiled import (
    MAX_COMPILED_APART,
    OUTPUT,
    compiler_command,
    run_compiler,
    whole_source,
)
from judge.languages.examination import Examination, Failure
from judge.languages.opened_files import StringFlow
from judge.model.blame import Lack, Obstacle
from judge.syntax.c.survey import Survey
from judge.syntax.limits import MAX_PARSED_BYTES
from judge.syntax.trees import (
    called_name,
    declared_name,
    function_around,
    parse_start,
    text_of,
    walk,
)

_FILE_STREAMS = frozenset({"fstream", "ifstream", "ofstream"})
_OPENERS = _FILE_STREAMS | {"fopen", "freopen", "open", "fopen_s", "freopen_s"}
_REFUSED = frozenset(
    """system popen fork vfork posix_spawn posix_spawnp execl execle execlp execv execve execvp
    socket getaddrinfo gethostbyname shm_open shmget sem_open semget msgget mq_open memfd_create
    chmod chown ptrace""".split()
)
_CONSOLE_COMMANDS = ("pause", "cls", "clear", "color", "title", "chcp", "mode")
"""These commands change nothing in a program's output, so it does no harm that `system` fails."""
_LINE_MARKER = re.compile(rb'# \d+ "(.*)"([ \d]*)$')


class _Call(NamedTuple):
    name: str
    first_argument: Node | None


def examine_system_use(failure: Failure, survey: Survey) -> Examination:
    """Examine only the code that is compiled, so not what is under `#ifndef ONLINE_JUDGE`."""
    if survey.mentioned.isdisjoint(_OPENERS | _REFUSED) and "open" not in survey.called:
        return Examination()
    roots = list(_preprocessed(failure))
    strings, lacks, names = StringFlow(roots), [], []
    for name, argument in _system_calls(roots):
        if name in survey.declared:
            continue
        reaching = strings.reaching(argument) if argument else []
        if name in _REFUSED:
            if not (name == "system" and reaching and all(map(_is_for_console, reaching))):
                lacks.append(Lack(Obstacle.SYSTEM_CALL, name))
        elif reaching:
            names += opened_files.names_from(reaching)
        elif argument:  # the file's name is computed at run time
            lacks.append(Lack(Obstacle.NAMED_FILE))
    file_names = opened_files.distinct(names)
    lacks += opened_files.lacks_among(file_names, failure.program.source)
    return Examination(tuple(dict.fromkeys(lacks)), file_names=file_names)


def _preprocessed(failure: Failure) -> Iterator[Node]:
    """Yield the tree of each source after preprocessing, without the text of system headers."""
    program = replace(failure.program, source=whole_source(GCC_RULES, failure.program.source))
    source = program.source
    units = source.units_ending(*program.language.extensions)
    if source.compiled_driver:  # it is the last unit, and what it opens is the teacher's choice
        units = units[:-1]
    for unit in units[:MAX_COMPILED_APART]:
        words = compiler_command(GCC_RULES, program, [unit])
        command = [*(".expanded" if word == OUTPUT else word for word in words), "-E", "-w"]
        run = run_compiler(
            GCC_RULES, program, command, failure.compiler, seconds=failure.compile_seconds
        )
        own_lines, is_own = [], True
        for line in b"".join((run.stdout, *dict(run.made).values())).splitlines():
            if line.startswith(b"# ") and (marker := _LINE_MARKER.match(line)):
                is_own = marker[1].startswith(b"./") and OUR_HEADERS.encode() not in marker[1]
            elif is_own:
                own_lines.append(line)
        yield parse_start(grammar_of(program), b"\n".join(own_lines), 4 * MAX_PARSED_BYTES)


def _system_calls(roots: list[Node]) -> Iterator[_Call]:
    """Yield each call that opens a file or is refused, unless it is in an unused function."""
    nodes = [node for root in roots for node in walk(root)]
    mentions = Counter(text_of(node) for node in nodes if node.type.endswith("identifier"))
    for node in nodes:
        for name, arguments in _calls_at(node):
            if name not in _OPENERS and name not in _REFUSED:
                continue
            function = function_around(node)
            outer = declared_name(function) if function else "main"
            if outer == "main" or mentions[outer] != 1:
                yield _Call(name, next(iter(arguments.named_children), None))


def _calls_at(node: Node) -> Iterator[tuple[str, Node]]:
    """Yield the name and the argument list of a call, or of each file stream that is declared."""
    if node.type == "call_expression" and (arguments := node.child_by_field_name("arguments")):
        yield called_name(node), arguments
    elif node.type == "declaration" and (name := called_name(node)) in _FILE_STREAMS:
        for declarator in node.children_by_field_name("declarator"):
            # To the grammar, `ifstream in(name)` declares a function.
            field = declarator.child_by_field_name
            value = field("value") or field("parameters")
            if value and value.type != "call_expression":
                yield name, value


def _is_for_console(command: str) -> bool:
    words = command.lower().replace(">", " ").split()
    return not words or words[0] in _CONSOLE_COMMANDS
