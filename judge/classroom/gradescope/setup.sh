#!/usr/bin/env bash
# Gradescope runs this once, as root on Ubuntu, to build the autograder's image.
set -euo pipefail
cd "$(dirname "$0")"

find_python() {
  for python in python3 python3.13 python3.12 python3.11; do
    if "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
      return 0
    fi
  done
  return 1
}

if ! find_python; then
  apt-get update
  apt-get install -y python3-venv libseccomp2
  find_python || apt-get install -y python3.11-venv  # Ubuntu 22.04 comes with 3.10
  find_python
fi
if [[ $PWD == /autograder/source ]]; then  # compilers are large: only for the real image
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y g++ default-jdk-headless
fi
"$python" -m venv venv
venv/bin/pip install --quiet --requirement requirements.txt
venv/bin/python -m compileall -q judge
