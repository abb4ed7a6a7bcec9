"""Times Terrace's automatic CPU schedules beside NumPy, onnxruntime and Halide, in one process.

Every rival gets the same inputs and threads, and its result is checked against float64 first.
"""

import argparse
import ctypes
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from dataclasses import dataclass
from pathlib import Path
from typing import Any

THREADS = int(os.environ.get("OMP_NUM_THREADS") or len(os.sched_getaffinity(0)))
# The libraries read these as they load.
os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "HL_NUM_THREADS"], str(THREADS)))

import chart  # noqa: E402
import numpy as np  # noqa: E402
import rivals  # noqa: E402
from kernels import ALL, Kernel  # noqa: E402
from rivals import Call  # noqa: E402

PEERS = ["NumPy", "onnxruntime", "Halide"]
ROUND_SECONDS = 0.05
# Thread pools spin for a while after their work, which would slow whoever runs next.
SETTLE_SECONDS = 0.15
# A rival that is this many times slower than the best after one round takes no more turns.
HOPELESS = 2.5


@dataclass(frozen=True)
class Row:
    kernel: str
    seconds: dict[str, float]
    limit: str
    compile_seconds: float
    scratch_bytes: int

    def ratio(self) -> float:
        return min(self.seconds.get(peer, math.inf) for peer in PEERS) / self.seconds["Terrace"]


def aligned(shape: tuple[int, ...], element: type) -> Any:
    """Zeros that start on a cache line, as the tensors of any framework do."""
    size = math.prod(shape) * np.dtype(element).itemsize
    raw = np.full(size + 64, 0, np.uint8)
    return raw[-raw.ctypes.data % 64 :][:size].view(element).reshape(shape)


def is_right(found: Any, expected: Any) -> bool:
    tolerance = {"float32": 2e-5, "float16": 2e-3}.get(found.dtype.name, 0)
    return bool(np.abs(found - expected).max() <= tolerance * np.abs(expected).max())


def in_turn(calls: dict[str, Call], rounds: int) -> dict[str, float]:
    """The median time of each call. They take turns, so that a busy spell of the machine hits all."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        best = min((min(own) for name, own in times.items() if own and name != "limit"), default=0)
        for name, call in calls.items():
            if times[name] and min(times[name]) > HOPELESS * best and name != "Terrace":
                continue
            time.sleep(SETTLE_SECONDS)
            call()
            started = now = time.perf_counter()
            while now - started < ROUND_SECONDS:
                call()
                before, now = now, time.perf_counter()
                times[name].append(now - before)
    return {name: statistics.median(own) for name, own in times.items()}


def peak_growth(call: Call) -> int:
    def status(field: str) -> int:
        return 1024 * int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0])

    # This makes the kernel forget the peak so far.
    Path("/proc/self/clear_refs").write_text("5")
    before = status("VmRSS")
    call()
    return max(status("VmHWM") - before, 0)


def load_limits(folder: Path) -> Any:
    source, library = Path(__file__).with_name("limits.c"), folder / "limits.so"
    subprocess.run(
        ["cc", "-O2", "-march=native", "-fopenmp", "-shared", "-fPIC", source, "-o", library], check=True
    )
    limits = ctypes.CDLL(str(library))
    limits.multiply_add.restype = ctypes.c_double
    limits.move.argtypes = [ctypes.c_void_p, ctypes.c_size_t] * 2
    return limits


def measure(kernel: Kernel, flags: argparse.Namespace, folder: Path, limits: Any, peak: float) -> Row:
    random = np.random.default_rng(0)
    inputs = [aligned(shape, kernel.element) for shape in kernel.inputs]
    for array in inputs:
        array[...] = random.uniform(-1, 1, array.shape) * (127 if array.dtype.kind == "i" else 1)
    out, expected = aligned(kernel.output, kernel.result), np.zeros(kernel.output)
    kernel.numpy(*(array.astype(np.float64) for array in inputs), expected)

    arrays, compiler = [*inputs, out], [flags.compiler, "--target", flags.target]
    own, compile_seconds = rivals.terrace(kernel, arrays, compiler, folder, not flags.symbolic)
    scratch_bytes = peak_growth(own)
    offered: dict[str, Call | None] = {"Terrace": own}
    if "NumPy" in flags.peers:
        offered["NumPy"] = lambda: kernel.numpy(*arrays)
    if "onnxruntime" in flags.peers:
        offered["onnxruntime"] = rivals.runtime(kernel, arrays, THREADS)
    for name in rivals.AUTOSCHEDULERS if "Halide" in flags.peers else []:
        offered[f"Halide {name}"] = rivals.halide(kernel, arrays, THREADS, name)

    calls: dict[str, Call] = {}
    for name, call in offered.items():
        out[...] = 0
        if call and (call(), is_right(out, expected))[1]:
            calls[name] = call
        elif name == "Terrace":
            sys.exit(f"{kernel.name}: Terrace's result is wrong")
        elif call:
            print(f"{kernel.name}: {name} is left out, since its result is wrong", file=sys.stderr)

    source = aligned((sum(array.nbytes for array in inputs),), np.uint8)
    calls["limit"] = lambda: limits.move(source.ctypes.data, source.nbytes, out.ctypes.data, out.nbytes)
    seconds = in_turn(calls, flags.rounds)
    if scheduled := [each for name, each in seconds.items() if name.startswith("Halide")]:
        seconds["Halide"] = min(scheduled)
    least, unit = max((kernel.multiply_adds / peak, "f32 FMA"), (seconds["limit"], "bandwidth"))
    return Row(
        kernel.name, seconds, f"{least / seconds['Terrace']:.0%} of {unit}", compile_seconds, scratch_bytes
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("only", nargs="?", default="", help="a pattern for the names of the kernels to run")
    parser.add_argument("--compiler", default=str(rivals.ROOT / "target/release/terrace-compile"))
    parser.add_argument("--target", default="llvm")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--symbolic", action="store_true", help="give Terrace no size that its text lacks")
    parser.add_argument("--chart", type=Path, help="draw the ratios in this SVG file")
    flags = parser.parse_args()

    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), []
        limits = load_limits(folder)
        peak = limits.multiply_add() / min(timeit.repeat(limits.multiply_add, number=1, repeat=200))
        print(
            f"{THREADS} threads, which reach {2 * peak / 1e9:.0f} GFLOP/s in f32 multiply-adds. Times are in ms.\n"
        )
        print(
            f"| Kernel | Terrace | {' | '.join(PEERS)} | Ratio | Share of the limit | Compile | Scratch, MiB |"
        )
        print("|---" * (6 + len(PEERS)) + "|")
        for kernel in (each for each in ALL if re.search(flags.only, each.name)):
            rows.append(row := measure(kernel, flags, folder, limits, peak))
            times = (
                f"{row.seconds[name] * 1e3:.3g}" if name in row.seconds else ""
                for name in ["Terrace", *PEERS]
            )
            costs = f"{row.compile_seconds * 1e3:.0f} | {row.scratch_bytes / 2**20:.1f}"
            print(
                f"| {row.kernel} | {' | '.join(times)} | {row.ratio():.2f} | {row.limit} | {costs} |",
                flush=True,
            )
    ratios = [row.ratio() for row in rows]
    print(
        f"\nAgainst the fastest peer: geometric mean {statistics.geometric_mean(ratios):.2f}, least {min(ratios):.2f}"
    )
    if flags.chart:
        flags.chart.write_text(chart.draw({row.kernel: row.ratio() for row in rows}))


if __name__ == "__main__":
    main()
