"""Say what this interpreter is and where its files are."""

from __future__ import annotations

import os
import site
import sys


def describe() -> tuple[str, str, str, list[str], list[str], str, bool, str]:
    """(executable, implementation, version, readable paths, packages, user base, can fork,
    the interpreter that the executable only starts, if it is a launcher)
    """
    # Not `sys.path`: an editable install puts whole source trees, or a course folder, on it.
    readable = [
        sys.executable,
        os.path.join(sys.prefix, "pyvenv.cfg"),
        os.path.dirname(os.__file__),
        os.path.join(sys.base_prefix, "lib"),
        os.path.join(sys.base_exec_prefix, "lib64"),
        "/etc/python{}.{}".format(*sys.version_info),  # Debian's sitecustomize
    ]
    packages = site.getsitepackages()
    if site.ENABLE_USER_SITE:
        packages.append(site.getusersitepackages())
    try:
        import ctypes  # noqa: F401

        can_fork = sys.implementation.name == "cpython" and hasattr(os, "fork")
    except ImportError:
        can_fork = False
    version = "{}.{}.{}".format(*sys.version_info)
    name, base = sys.implementation.name, site.getuserbase()
    real = getattr(sys, "_base_executable", sys.executable)
    launched = (
        real if os.name == "nt" and name == "cpython" and sys.prefix != sys.base_prefix else ""
    )
    return sys.executable, name, version, readable + packages, packages, base, can_fork, launched


if __name__ == "__main__":
    import json

    print("\n" + json.dumps(describe()))
