"""Times Terrace's automatic GPU kernels beside PyTorch's, on the same card in one run.

Each result is checked against the interpreter first. Both sides are timed by the device's events,
one call at a time, without the copies to and from the host.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch  # type: ignore[import-not-found]

ROOT = Path(__file__).resolve().parents[2]
KERNELS = "tools/bench/kernels"
WARM_UP_CALLS = 5
TIMED_CALLS = 30


@dataclass(frozen=True)
class Case:
    program: str
    dims: str
    peer: Callable[..., Any]
    shapes: list[tuple[int, ...]]


def layer_norm(x: Any, scale: Any, shift: Any) -> Any:
    return torch.nn.functional.layer_norm(x, scale.shape, scale, shift)


def convolve(x: Any, w: Any) -> Any:
    return torch.nn.functional.conv2d(x, w, padding=1)


ROWS = (16384, 4096)
CASES = [
    Case("examples/matmul.mlir", "m=4096,k=4096,n=4096", torch.mm, [(4096, 4096)] * 2),
    Case("examples/matmul.mlir", "m=1000,k=777,n=1111", torch.mm, [(1000, 777), (777, 1111)]),
    Case("examples/matmul.mlir", "m=4,k=4096,n=4096", torch.mm, [(4, 4096), (4096, 4096)]),
    Case("examples/conv2d.mlir", "", convolve, [(1, 64, 224, 224), (64, 64, 3, 3)]),
    Case(f"{KERNELS}/matrix_vector.mlir", "m=16384,k=4096", torch.mv, [ROWS, ROWS[1:]]),
    Case(f"{KERNELS}/softmax.mlir", "m=16384,n=4096", lambda x: x.softmax(1), [ROWS]),
    Case(f"{KERNELS}/layer_norm.mlir", "m=16384,n=4096", layer_norm, [ROWS, ROWS[1:], ROWS[1:]]),
    Case(f"{KERNELS}/column_sums.mlir", "m=16384,n=4096", lambda x: x.sum(0), [ROWS]),
    Case(f"{KERNELS}/transpose.mlir", "m=16384,n=4096", lambda x: x.t().contiguous(), [ROWS]),
]


def time_peer(case: Case) -> float:
    inputs = [torch.rand(shape, device="cuda") * 2 - 1 for shape in case.shapes]
    seconds: list[float] = []
    for _ in range(WARM_UP_CALLS + TIMED_CALLS):
        start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
        # The device is kept busy while the call is queued, so that Python's time is not counted.
        torch.cuda._sleep(1_000_000)
        start.record()
        case.peer(*inputs)
        end.record()
        end.synchronize()
        seconds.append(start.elapsed_time(end) / 1e3)
    return statistics.median(seconds[WARM_UP_CALLS:])


def time_terrace(case: Case, runner: str, target: str) -> float:
    command = [runner, str(ROOT / case.program), "--target", target, "--check", "--bench", "--json"]
    dims = ["--dim", case.dims] if case.dims else []
    report = subprocess.run(command + dims, stdout=subprocess.PIPE, check=True).stdout
    return float(json.loads(report)["bench"]["kernel_seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runner", default=str(ROOT / "target/release/terrace-run"))
    parser.add_argument("--targets", nargs="+", default=["cuda", "opencl"])
    flags = parser.parse_args()
    torch.backends.cuda.matmul.allow_tf32 = False
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True

    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}, f32 without TF32\n")
    columns = "".join(f" `{target}`, µs | ratio |" for target in flags.targets)
    print(f"| Kernel | Sizes | PyTorch, µs |{columns}")
    print("|---" * (3 + 2 * len(flags.targets)) + "|")
    for case in CASES:
        peer = time_peer(case)
        own = [time_terrace(case, flags.runner, target) for target in flags.targets]
        cells = "".join(f" {seconds * 1e6:.0f} | {peer / seconds:.2f} |" for seconds in own)
        print(f"| {Path(case.program).stem} | {case.dims} | {peer * 1e6:.0f} |{cells}", flush=True)


if __name__ == "__main__":
    main()
