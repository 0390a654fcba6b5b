"""Prepare the files that run a Python solution through a driver, or without its prompts."""

from pathlib import Path

from judge.languages.python.guest import describe
from judge.model.program import DRIVER_PATH, START_PATH, Files, Source


def added_files(source: Source) -> Files:
    """Return the start script, and after it the driver if the problem has one."""
    assert source.harness
    driver, ignores_prompts = source.harness.driver, source.harness.ignores_prompts
    arguments = (
        source.entry,
        DRIVER_PATH if driver else None,
        bool(driver and driver.is_script),
        ignores_prompts,
    )
    start = Path(describe.__file__).with_name("start.py").read_bytes()
    files = ((START_PATH, start + f"\nstart{arguments!a}\n".encode()),)
    if driver:
        return (*files, (DRIVER_PATH, driver.text))
    return files


def without_skipped_lines(source: Source) -> Files:
    """Return the source's files, with the lines that the harness skips made blank."""
    if not (source.harness and source.harness.skipped_lines):
        return source.files
    lines = source.main_text.splitlines(keepends=True)
    for first, last in source.harness.skipped_lines:
        lines[first - 1 : last] = [b"\n"] * (last - first + 1)
    return tuple((dict(source.files) | {source.entry: b"".join(lines)}).items())
