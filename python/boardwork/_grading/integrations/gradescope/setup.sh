#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
cd "$(dirname "$0")"

packages=()
# A command, and the package to install if it fails.
need() { eval "$1" >/dev/null 2>&1 || packages+=("$2"); }
need 'python3 -c "import ensurepip"' python3-venv
# @NEEDS@
if [ ${#packages[@]} -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

id boardwork-student >/dev/null 2>&1 ||
    useradd --system --no-create-home --shell /usr/sbin/nologin boardwork-student

python3 -m venv venv
venv/bin/pip install ./boardwork-*.whl
venv/bin/python -I -c 'import boardwork._grading.integrations.gradescope.__main__'
