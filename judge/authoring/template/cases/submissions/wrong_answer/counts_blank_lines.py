import sys
from pathlib import Path

source, *copies = map(Path, sys.argv[1:])
print(len(source.read_text().splitlines()))
for copy in copies:
    copy.write_text(source.read_text())
