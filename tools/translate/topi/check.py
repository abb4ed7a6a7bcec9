"""Runs the cases that generate.py wrote, and compares their outputs with TVM's. It needs only NumPy."""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Relative to an element, or to the typical one if that is greater.
TOLERANCES = {"float16": 4e-3, "float32": 1e-5, "float64": 1e-12}


def disagreement(found: Array, expected: Array, slack: float = 1) -> str | None:
    if (found.dtype, found.shape) != (expected.dtype, expected.shape):
        return f"expected {expected.dtype}{list(expected.shape)}, found {found.dtype}{list(found.shape)}"
    agrees = found == expected
    if tolerance := TOLERANCES.get(expected.dtype.name):
        sizes = np.abs(expected[np.isfinite(expected)].astype(float))
        bound = slack * tolerance
        agrees = np.isclose(found, expected, bound, bound * sizes.sum() / max(sizes.size, 1), equal_nan=True)
    if agrees.all():
        return None
    at = tuple(int(index) for index in np.argwhere(~agrees)[0])
    return f"expected {expected[at]} at {list(at)}, found {found[at]}"


def fault(script: Path, case: str, target: str, arrays: dict[str, Array], scratch: Path) -> str | None:
    command, outputs = ["terrace-run", str(script), "--entry", case, "--target", target], {}
    for key, array in arrays.items():
        operator, port = key.split(".")
        if operator == case.split("__")[0]:
            path = scratch / f"{port}.npy"
            if port.startswith("in"):
                np.save(path, array)
                command += ["--input", str(path)]
            else:
                outputs[path] = array
                command += ["--output", str(path)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        return f"exit {done.returncode}\n{done.stderr}"
    for line in re.findall(r"^(?:warning|note): .*", done.stderr, re.MULTILINE):
        print(f"{case} on {target}: {line}")
    faults = (disagreement(np.load(path), expected) for path, expected in outputs.items())
    return next(filter(None, faults), None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--targets", default="interp,llvm,c,opencl")
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose names match")
    flags = parser.parse_args()
    cases, runs, failures = 0, 0, 0
    with tempfile.TemporaryDirectory() as scratch:
        for script in sorted(flags.folder.glob("*.py")):
            arrays = dict(np.load(script.with_suffix(".npz")))
            for text in script.read_text().split("\n\n\n")[1:]:
                case = re.findall(r"^def (\w+)", text, re.MULTILINE)[0]
                if not re.search(flags.only, case):
                    continue
                cases += 1
                # In a file of its own, a case does not pay for parsing all the others.
                alone = Path(scratch, f"{case}.py")
                alone.write_text(text)
                for target in flags.targets.split(","):
                    if "T.thread_binding" in text and target in ("llvm", "c"):
                        continue
                    runs += 1
                    if reason := fault(alone, case, target, arrays, Path(scratch)):
                        failures += 1
                        print(f"FAILED {case} on {target}: {reason}", flush=True)
    print(f"{cases} cases, {runs} runs, {failures} failed")
    sys.exit(1 if failures or not runs else 0)


if __name__ == "__main__":
    main()
