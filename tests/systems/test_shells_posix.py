"""Real shells. PowerShell's Linux build parses a command as it does on Windows."""

import json
import os
import subprocess
import sys

import pytest

from judge.shell import quoted_for_windows
from tests.support import tool

WORDS = [
    "a b.py",
    "$home.py",
    "it's $1",
    "a`b",
    "a,b;c",
    "@a",
    "(1)&{2}",
    "“引”‘号’",
    "-",
    "--case",
    "#1",
]


@pytest.mark.slow
def test_powershell_takes_quoted_words_as_they_are(course):
    echo = course.write("echo.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    words = " ".join(quoted_for_windows(word, is_cmd=False) for word in WORDS)
    script = course.write("say.ps1", f"& '{sys.executable}' '{echo}' {words}")
    assert json.loads(subprocess.check_output([tool("pwsh"), "-NoProfile", script])) == WORDS


BASH = """eval "$(_JUDGE_COMPLETE=bash_source judge)"
COMP_WORDS=(judge show fr) COMP_CWORD=2; _judge_completion judge; echo "${COMPREPLY[@]}"
"""
POWERSHELL = """
$env:_JUDGE_COMPLETE = "powershell_source"; judge | Out-String | iex; $env:_JUDGE_COMPLETE = $null
(TabExpansion2 "judge show fr" 13).CompletionMatches.CompletionText
"""


@pytest.mark.parametrize(
    ("shell", "script"), [("bash", BASH), pytest.param("pwsh", POWERSHELL, marks=pytest.mark.slow)]
)
def test_documented_completion_gives_a_problems_name(course, monkeypatch, shell, script):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    assert subprocess.check_output([tool(shell), "-c", script]) == b"frog\n"


@pytest.mark.slow
def test_powershell_completes_a_path_with_its_quotes(course, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    course.write("my work.py", "")
    script = POWERSHELL.replace('"judge show fr" 13', '"judge run my" 12')
    assert subprocess.check_output([tool("pwsh"), "-c", script]) == b"'./my work.py'\n"
