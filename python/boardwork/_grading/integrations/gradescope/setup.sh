#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
cd "$(dirname "$0")"

patterns=(@PACKAGES@)
python3 -c "import ensurepip" 2>/dev/null || patterns+=(python3-venv)
if [ ${#patterns[@]} -gt 0 ]; then
    apt-get update
    packages=()
    # The newest of each, since the image's default JDK refuses modern Java.
    for pattern in "${patterns[@]}"; do
        newest=$(apt-cache search --names-only "^$pattern\$" | cut -d' ' -f1 | sort -V | tail -n 1)
        packages+=("${newest:?this image offers no $pattern}")
    done
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${packages[@]}"
fi

id boardwork-student >/dev/null 2>&1 ||
    useradd --system --no-create-home --shell /usr/sbin/nologin boardwork-student

python3 -m venv venv
venv/bin/pip install ./boardwork-*.whl @REQUIREMENTS@
venv/bin/python -I -c 'import boardwork._grading.integrations.gradescope.__main__'
