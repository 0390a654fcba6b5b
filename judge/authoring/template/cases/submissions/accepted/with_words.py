import sys
from pathlib import Path

source, *copies = map(Path, sys.argv[1:])
lines = [line for line in source.read_text().splitlines() if line.strip()]
print(f"The file has {len(lines)} lines.")
for copy in copies:
    copy.write_text("\n".join(lines))
