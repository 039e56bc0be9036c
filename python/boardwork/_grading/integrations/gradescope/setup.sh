#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
cd "$(dirname "$0")"

patterns=(@PACKAGES@)
python3 -m pip --version >/dev/null 2>&1 || patterns+=(python3-pip)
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

# The image's own Python must stay as it is, so the one that made this zip is installed beside it.
# That is outside this folder, which the student's account may not read.
runtime=$(dirname "$PWD")/boardwork-python
python3 -m pip install --upgrade --target installer 'py-rattler~=0.30.0'
PYTHONPATH=installer python3 - "$runtime" <<'CODE'
import asyncio, os, sys
import rattler

async def install():
    system = rattler.VirtualPackage.detect()
    packages = await rattler.solve(["conda-forge"], ["python @PYTHON@.*", "pip"], virtual_packages=system)
    await rattler.install(packages, sys.argv[1], show_progress=False)

asyncio.run(install())
# Skip Python's shutdown: rattler's threads outlive it, and now and then crash the process.
os._exit(0)
CODE
"$runtime/bin/python" -m pip install ./boardwork-*.whl @REQUIREMENTS@
"$runtime/bin/python" -I -c 'import boardwork._grading.integrations.gradescope.__main__'
