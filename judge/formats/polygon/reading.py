"""Read a Polygon package's `problem.xml` into a `Package`.

A package that judge would judge wrongly, such as one that runs a solution twice, is refused.
"""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from judge.formats.polygon.descriptor import is_true, parse_descriptor
from judge.formats.polygon.files import DESCRIPTOR, PackageFiles
from judge.formats.polygon.package import (
    GraderFile,
    Package,
    PolygonStatement,
    ProgramFile,
    Solution,
)
from judge.formats.polygon.testset import read_testset
from judge.model.program import TESTLIB_HEADER

MAX_LISTED_FILES, MAX_LANGUAGES = 500, 50
_KNOWN_ASSETS = ("checker", "interactor", "validator", "validators", "solutions")
_TEMPLATE_ENDINGS = (".sty", ".tex", ".ftl")
_EXTRAS = (
    ("assets/checker/testset/tests/test", "the checker's own tests"),
    ("assets//validator/testset/tests/test", "the validator's own tests"),
    ("stresses/list/stress", "the stress tests"),
    ("tutorials/tutorial", "the tutorial"),
    ("materials/*", "the materials"),
    ("documents/*", "the documents"),
    ("tags/tag", "the tags"),
)


def read_package(files: PackageFiles) -> Package:
    root = parse_descriptor(files)
    if message := next(_unsupported_features(root), None):
        raise files.error(message)
    _refuse_oversized(files, root)
    testsets = sorted(root.findall("judging/testset"), key=lambda one: one.get("name") != "tests")
    testset = read_testset(files, testsets[0])
    checker = _checker(files, root)
    interactors = _sources(files, root, "assets/interactor")
    validators = _sources(files, root, "assets//validator")
    taken = {source.path for source in (checker, *interactors, *validators) if source}
    executables = _sources(files, root, "files/executables/executable")
    checker_name = _attribute(root, "assets/checker", "name")
    is_standard = checker_name.startswith("std::")
    standard_checker = checker_name.removeprefix("std::").removesuffix(".cpp")
    return Package(
        short_name=root.get("short-name", ""),
        titles={n.get("language", ""): n.get("value", "") for n in root.iterfind("names/name")},
        testset=testset,
        checker=checker,
        standard_checker=standard_checker if is_standard else "",
        gives_percent=is_true(_attribute(root, "judging", "treat-points-from-checker-as-percent")),
        interactor=interactors[0] if interactors else None,
        validators=validators,
        executables=tuple(source for source in executables if source.path not in taken),
        resources=_resources(files, root),
        grader_files=tuple(_grader_files(files, root)),
        input_file=_named_file(root, "input"),
        output_file=_named_file(root, "output"),
        attachments=_paths(files, root, "files/attachments/file"),
        solutions=_solutions(files, root, testset.name),
        statements=_statements(root),
        tidies_tests=is_true(
            _attribute(root, "properties/property[@name='tests-wellformed']", "value")
        ),
        left_out=(
            *(f"the testset {other.get('name')}" for other in testsets[1:]),
            *(description for path, description in _EXTRAS if root.find(path) is not None),
        ),
    )


def _unsupported_features(root: Element) -> Iterator[str]:
    """Yield a message for each feature of the package that judge cannot reproduce."""
    named = " and ".join(filter(None, (_named_file(root, "input"), _named_file(root, "output"))))
    if named and root.find("assets/interactor") is not None:
        yield (
            f"its solutions talk to the interactor through {named}, but judge connects only "
            f"standard input and output. Have them use those, and clear the names in {DESCRIPTOR}."
        )
    if _attribute(root, "judging", "run-count") not in ("", "1"):
        yield "it runs a solution more than once on a test, which judge cannot do."
    for asset in root.iterfind("assets/*"):
        if asset.tag not in _KNOWN_ASSETS:
            yield f"it is judged with a <{asset.tag}>, which judge cannot run. Remove that."
    if (kind := _attribute(root, "assets/checker", "type")) not in ("", "testlib"):
        yield f"its checker is of the type '{kind}', and judge knows only testlib. Rewrite it."


def _refuse_oversized(files: PackageFiles, root: Element) -> None:
    if sum(1 for tag in ("source", "file") for _ in root.iter(tag)) > MAX_LISTED_FILES:
        raise files.error(
            f"it lists more than {MAX_LISTED_FILES} programs and resources. Remove some."
        )
    if len(root.findall("names/name")) > MAX_LANGUAGES or len(_statements(root)) > MAX_LANGUAGES:
        raise files.error(f"it is in more than {MAX_LANGUAGES} languages. Remove some.")


def _attribute(root: Element, path: str, name: str) -> str:
    """Return an attribute of the first element at `path`, or "" if there is none."""
    return next((element.get(name, "").strip() for element in root.iterfind(path)), "")


def _source(files: PackageFiles, owner: Element) -> ProgramFile:
    """Return the source that an element names.

    The file itself may be missing. The code that needs it reports that.
    """
    path = _attribute(owner, "source", "path")
    if not path:
        raise files.error(f"in {DESCRIPTOR}, a <{owner.tag}> has no <source path=...>. Add it.")
    return ProgramFile(files.find(path) or path, _attribute(owner, "source", "type"))


def _sources(files: PackageFiles, root: Element, path: str) -> tuple[ProgramFile, ...]:
    return tuple(dict.fromkeys(_source(files, owner) for owner in root.iterfind(path)))


def _paths(files: PackageFiles, root: Element, path: str) -> tuple[str, ...]:
    stated = (element.get("path", "") for element in root.iterfind(path))
    return tuple(dict.fromkeys(files.find(name) or name for name in stated))


def _checker(files: PackageFiles, root: Element) -> ProgramFile | None:
    for kind in ("source", "copy"):
        if found := files.find(_attribute(root, f"assets/checker/{kind}", "path")):
            return ProgramFile(found, _attribute(root, "assets/checker/source", "type"))
    return None


def _resources(files: PackageFiles, root: Element) -> tuple[str, ...]:
    """Return the files that the programs use, with a testlib.h that is there but not listed."""
    listed = _paths(files, root, "files/resources/file")
    paths = [path for path in listed if not path.endswith(_TEMPLATE_ENDINGS)]
    testlib = files.find(f"files/{TESTLIB_HEADER}") or files.find(TESTLIB_HEADER)
    if testlib and testlib not in paths:
        paths.append(testlib)
    return tuple(paths)


def _grader_files(files: PackageFiles, root: Element) -> Iterator[GraderFile]:
    for file in root.iterfind("files/resources/file"):
        if "solution" in _names(file, "assets/asset"):
            path, stages = file.get("path", ""), _names(file, "stages/stage")
            yield GraderFile(files.find(path) or path, "compile" in stages or not stages)


def _names(owner: Element, path: str) -> set[str]:
    return {element.get("name", "").lower() for element in owner.iterfind(path)}


def _named_file(root: Element, kind: str) -> str | None:
    """Return the solutions' file for `input` or `output`, or None if they use the stream."""
    name = _attribute(root, "judging", f"{kind}-file")
    return None if name in ("", "stdin", "stdout") else name


def _solutions(files: PackageFiles, root: Element, testset: str) -> tuple[Solution, ...]:
    """Return the solutions, each file once, with the tags that hold for this testset."""
    by_path = {}
    for element in root.iterfind("assets/solutions/solution"):
        tag, of_groups = element.get("tag", ""), {}
        for extra in element.iterfind("extra-tags/extra-tag"):
            if extra.get("testset", testset) != testset:
                continue
            if group := extra.get("group"):
                of_groups[group] = extra.get("tag", "")
            elif tag != "main":
                tag = extra.get("tag", "")
        source = _source(files, element)
        by_path[source.path] = Solution(source, tag, tuple(of_groups.items()))
    return tuple(by_path.values())


def _statements(root: Element) -> tuple[PolygonStatement, ...]:
    """Return a statement for each language that has a statement or a title."""
    named = (*root.iterfind("statements/statement"), *root.iterfind("names/name"))
    found = {one.get("language", ""): PolygonStatement(one.get("language", "")) for one in named}
    for one in root.iterfind("statements/statement[@type='application/x-tex']"):
        language = one.get("language", "")
        found[language] = PolygonStatement(language, one.get("path"), one.get("charset"))
    return tuple(found.values())
