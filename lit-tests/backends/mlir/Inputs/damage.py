"""damage.py FILE COUNT: imports cut and altered copies of a file, and fails unless each is imported or refused."""

import random
import subprocess
import sys
from pathlib import Path

original, count, dice = Path(sys.argv[1]).read_bytes(), int(sys.argv[2]), random.Random(0)
for case in range(count):
    at = dice.randrange(4, len(original))
    damaged = original[:at] + (bytes([dice.choice(original)]) + original[at + 1 :] if case % 3 else b"")
    done = subprocess.run(
        ["terrace-translate", "--import-mlir", "-"], input=damaged, capture_output=True, timeout=60
    )
    if not (done.returncode == 0 or (done.returncode == 1 and b"error" in done.stderr)):
        sys.exit(f"case {case} exits with {done.returncode}: {done.stderr.decode(errors='replace')}")
print(f"{count} cases")
