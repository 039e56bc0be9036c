#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
cd "$(dirname "$0")"
needs_java=@NEEDS_JAVA@

packages=()
python3 -c 'import ensurepip' 2>/dev/null || packages+=(python3-venv)
if [ "$needs_java" = yes ] && ! javac -version >/dev/null 2>&1; then
    packages+=(default-jdk-headless)
fi
if [ ${#packages[@]} -gt 0 ]; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

id boardwork-student >/dev/null 2>&1 ||
    useradd --system --no-create-home --shell /usr/sbin/nologin boardwork-student

python3 -m venv venv
venv/bin/pip install ./boardwork-*.whl
venv/bin/python -I -c 'import boardwork._grading.integrations.gradescope.__main__'
