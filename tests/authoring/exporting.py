"""What the tests of `judge export icpc` share."""

import zipfile

from tests.support import command


def exported(course, *options, name="p"):
    """Export the problem. Return the folder of the unpacked package, and the warnings."""
    done = command(course, "export", "icpc", name, "--out", "out.zip", *options)
    assert done.returncode == 0, done.stderr
    with zipfile.ZipFile(course.root / "out.zip") as archive:
        archive.extractall(course.root / "out")
    return course.root / "out", done.stderr


def refusal(course, *options, name="p"):
    before = set(course.root.iterdir())
    done = command(course, "export", "icpc", name, *options)
    assert done.returncode == 2
    assert set(course.root.iterdir()) == before
    assert not list(course.temp.iterdir())
    return done.stderr


def outcome(course, source, problem):
    result = course.judge(source, problem, jobs=1)
    return result.verdict, result.score and round(result.score, 4)


def cases_by_input(course, inputs, settings):
    """Make a case of each text. A submission that echoes them then tries many outputs at once."""
    course.problem(
        {f"data/secret/{i}": (f"{text}\n", "5\n") for i, text in enumerate(inputs)}, settings
    )


def echoed(course):
    return course.judge("print(input())", "out", jobs=1, run_all=True).cases


def same_outcome(course, source, name="p"):
    """Return the verdict and score, which must be the same for the problem and its package."""
    here = outcome(course, source, name)
    assert outcome(course, source, "out") == here
    return here
