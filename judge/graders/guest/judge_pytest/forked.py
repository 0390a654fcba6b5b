"""Import the modules that would otherwise do needless work in each child of a fork server.

They prepare for threads that hold locks, and the server has none. `main.py` seeds `random` itself.
"""

import os

if hasattr(os, "register_at_fork"):
    _register = os.register_at_fork
    os.register_at_fork = lambda **_: None
    try:
        __import__("logging")
        __import__("random")
    finally:
        os.register_at_fork = _register
