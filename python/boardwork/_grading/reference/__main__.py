"""The builder's process. It takes the reference's file, the file to write, and a memory limit in
bytes. It prints the percentage of its work that is done, now and then."""

import functools
import json
import os
import sys
from pathlib import Path

from boardwork._grading.languages.python.worker import clocks, surroundings
from boardwork._grading.model.settings import FILE_LIMIT, MB
from boardwork._grading.reference.stages import build

file, output, memory = sys.argv[1:]
progress = os.fdopen(os.dup(1), "w", encoding="ascii")
surroundings.disconnect_standard_streams()
surroundings.set_limits(int(memory), FILE_LIMIT * MB)
clocks.skip_sleeps()
result = build(Path(file), functools.partial(print, file=progress, flush=True))
Path(output).write_text(json.dumps(result), encoding="ascii")
