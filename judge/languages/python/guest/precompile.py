"""Compile a program's Python files to bytecode, without running them.

The request on stdin and the answer on stdout are in `marshal` format. The answer has the bytecode
files, and the error in the main file or None.
"""

import marshal
import os
import sys


def main() -> None:
    entry, started, bytecode_file, files = marshal.loads(sys.stdin.buffer.read())
    machinery = sys.modules["_frozen_importlib_external"]
    compiled = []
    rejection = None
    for name, content in files:
        try:
            code = marshal.dumps(compile(content, name, "exec", dont_inherit=True))
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            if name == entry:  # any other module fails when it is imported, if it ever is
                rejection = {
                    "message": str(getattr(error, "msg", error)),
                    "exception": type(error).__name__,
                    "line": getattr(error, "lineno", None) or 0,
                    "column": getattr(error, "offset", None) or 0,
                }
            continue
        if name == started:
            compiled.append((bytecode_file, code))
        else:
            unchecked_hash = (1).to_bytes(4, "little") + bytes(8)  # PEP 552
            header = machinery.MAGIC_NUMBER + unchecked_hash
            compiled.append((machinery.cache_from_source(name).replace(os.sep, "/"), header + code))
    sys.stdout.buffer.write(marshal.dumps((compiled, rejection), 4))


if __name__ == "__main__":
    main()
