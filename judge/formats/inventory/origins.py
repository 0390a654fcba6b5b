"""Which judge a file is probably from. This goes into a message, and decides nothing."""

from pathlib import Path

_BY_SETTINGS_FILE = {
    "problem.conf": "UOJ",
    "config.yaml": "Hydro",
    "config.yml": "Hydro or Luogu",
    "config.ini": "Vijos",
    "config.json": "QingdaoU's OnlineJudge",
    "info": "QingdaoU's OnlineJudge",
    "data.yml": "SYZOJ or LibreOJ",
    "init.yml": "DMOJ",
    "task.yaml": "CMS",
    "problem.xml": "Polygon",
    "conf.json": "tuack",
    "conf.yaml": "tuack",
    "info.toml": "Library Checker",
    "serve.cfg": "ejudge",
    "settings.cfg": "Themis",
    "dataconf.xml": "Cena",
    "problem.rbx.yml": "rbx",
    "handler.yml": "Jutge",
    "metadata.json": "atcoder-tools",
    "testdata.yaml": "an ICPC package",
    "test_group.yaml": "an ICPC package",
}
_BY_PROGRAM = {
    "chk": "UOJ or Hydro",
    "spj": "HUSTOJ or SYZOJ",
    "spj_cpp": "SYZOJ",
    "check": "Polygon or ejudge",
    "grader": "CMS (the IOI's judge)",
    "stub": "CMS (the IOI's judge)",
    "manager": "CMS (the IOI's judge)",
    "correttore": "CMS",
    "implementer": "UOJ",
    "judger": "UOJ",
    "interactive_lib": "Luogu",
    "scorer": "tcframe",
    "output_validator": "an ICPC package",
}


def origin_of_settings(path: Path) -> str | None:
    if path.suffix.lower() == ".cdf":
        return "Lemon"
    return _BY_SETTINGS_FILE.get(path.name.lower())


def origin_of_program(path: Path) -> str | None:
    return _BY_PROGRAM.get(path.stem.lower())
