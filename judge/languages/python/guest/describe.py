"""Print, as JSON, which Python interpreter this is and where its files are."""

from __future__ import annotations

import os
import site
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def describe() -> dict[str, Any]:
    """Return the fields of `_Interpreter` in `interpreter.py`, which explains them."""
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
    launched = ""
    if os.name == "nt" and sys.implementation.name == "cpython" and sys.prefix != sys.base_prefix:
        launched = getattr(sys, "_base_executable", sys.executable)
    return {
        "executable": sys.executable,
        "implementation": sys.implementation.name,
        "version": "{}.{}.{}".format(*sys.version_info),
        "readable": readable + packages,
        "packages": packages,
        "user_base": site.getuserbase(),
        "can_fork": can_fork,
        "launched": launched,
    }


if __name__ == "__main__":
    import json

    print("\n" + json.dumps(describe()))
