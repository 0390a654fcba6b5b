"""Pack Java programs for an ICPC package. All of a program's classes go into one file."""

import posixpath
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from judge.authoring.icpc_export.languages.packer import Folder, Packer, Role, beside
from judge.authoring.icpc_export.wrappers import wrapper
from judge.decoding import as_utf8
from judge.errors import UsageError
from judge.languages.java.compiling import as_javac_needs
from judge.line_ends import clean
from judge.model.program import Program, Tool
from judge.syntax.java.outline import outline_of, public_keywords
from judge.syntax.trees import edited, parse_start, walk

_EXITS = frozenset(
    {b"System.exit", b"java.lang.System.exit"}
    | {b"Runtime.getRuntime().exit", b"Runtime.getRuntime().halt"}
)
_SETTINGS = """
class LauncherSettings {{
    static final String ROLE = "{role}";
    static final boolean IS_TESTLIB = {is_testlib};

    static void start(String[] words) throws Throwable {{
        {main}.main(words);
    }}
}}
"""


class JavaPacker(Packer):
    family = "java"

    def solution(self, program: Program) -> Folder:
        """Return one file that is named after the main class, as other judges expect."""
        return {f"{_main(program)}.java": _merged(program)} | self.data_files(program)

    def tool(self, role: Role, tools: Sequence[Tool]) -> Folder:
        program = tools[0].program
        if tools[1:]:
            raise UsageError(
                f"{program.source.name} and its checker must become one program, which can be "
                "done in C++ and Python but not in Java. Have the interactor give the verdict."
            )
        if data := self.data_files(program):
            raise UsageError(
                f"{program.source.name} reads {min(data)}, which it would not find on another "
                "judge. Put the content in its source."
            )
        is_testlib = str(tools[0].convention == "testlib").lower()
        settings = _SETTINGS.format(role=role, is_testlib=is_testlib, main=_main(program))
        return {"Launcher.java": _merged(program, wrapper("Launcher.java") + settings.encode())}

    def data_files(self, program: Program) -> Folder:
        files = program.source.files
        return beside(program, {n: text for n, text in files if not n.lower().endswith(".java")})


def _main(program: Program) -> str:
    """Return the name of the class to start."""
    outline = outline_of(as_utf8(program.source.main_text))
    stem = posixpath.splitext(posixpath.basename(program.source.entry))[0]
    likeliest = (name for name in (outline.public, stem, "Main") if name in outline.mains)
    return next(likeliest, None) or next(filter(None, outline.mains), "Main")


def _merged(program: Program, launcher: bytes = b"") -> bytes:
    """Return all sources as one, in no package, and with no public class but the one to start."""
    source = as_javac_needs(program.source)
    texts = [clean(as_utf8(dict(source.files)[unit])) for unit in source.units]
    outlines = list(map(outline_of, texts))
    own = tuple(f"{o.package}.".encode() for o in outlines if o.package)
    if len(texts) == 1 and not (launcher or own) and outlines[0].public in (None, _main(program)):
        return texts[0]
    imports, bodies = list[bytes](), []
    for text in texts:
        root = parse_start("java", text, len(text))
        imports += _foreign_imports(root, own)
        edits = [(node.start_byte, node.end_byte, b"") for node in _parts_to_remove(root)]
        if launcher:
            edits += [(start, end, b"Launcher.exit") for start, end in _exits(root, text)]
        bodies.append(edited(text, edits))
    return b"".join(dict.fromkeys(imports)) + b"\n".join([launcher, *bodies])


def _foreign_imports(root: Node, own_packages: tuple[bytes, ...]) -> Iterator[bytes]:
    """Yield the line of each import that is not from one of the program's own packages."""
    for top in root.named_children:
        if top.type == "import_declaration":
            path = b".".join(node.text or b"" for node in top.named_children)
            if not path.startswith(own_packages):
                yield (top.text or b"") + b"\n"


def _parts_to_remove(root: Node) -> Iterator[Node]:
    """Yield the package declaration, the imports, and each `public` at the top level."""
    for top in root.named_children:
        if top.type in ("package_declaration", "import_declaration"):
            yield top
        yield from public_keywords(top)


def _exits(root: Node, text: bytes) -> Iterator[tuple[int, int]]:
    """For each call that ends the program, yield where it starts and where its arguments start."""
    outline = outline_of(text)
    is_imported = bool({"java.lang.System", "java.lang.System.exit"} & outline.imports)
    for node in walk(root):
        if node.type == "method_invocation":
            start, end = node.start_byte, node.children[-1].start_byte
            called = b"".join(text[start:end].split()) if end - start < 100 else b""
            if called in _EXITS or (called == b"exit" and is_imported):
                yield start, end
