"""Checks Terrace's automatic CUDA kernels against float64, and times them beside PyTorch's in one run.

Every rival is captured in a CUDA graph of several calls on the same buffers, and the graphs take turns.
"""

import argparse
import functools
import re
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch  # type: ignore[import-not-found]
import tvm_ffi
from gpu_cases import LAYER_ROWS, Case, layer, others

ROOT = Path(__file__).resolve().parents[3]
CALLS_IN_GRAPH = 20
ROUNDS = 5
REPLAYS = 7
# The most that a result may be off, relative to the largest of the exact results.
TOLERANCES = {torch.float16: 2e-3, torch.float32: 2e-5, torch.int32: 0.0}
TF32_TOLERANCE = 1e-3

Call = Callable[[], Any]


@functools.cache
def build(commands: Path, folder: Path, program: str, uses_tf32: bool) -> Any:
    """The program's function, compiled for the device at hand."""
    text, stem = (ROOT / program).read_bytes(), Path(program).stem
    if uses_tf32:
        rounding = [str(commands / "terrace-opt"), "-", "--round-to-tf32"]
        text = subprocess.run(rounding, input=text, stdout=subprocess.PIPE, check=True).stdout
    library = folder / f"{stem}{'_tf32' * uses_tf32}.so"
    flags = ["--target", "cuda", "--schedule", "auto", "--emit", "library", "-o", str(library)]
    subprocess.run([str(commands / "terrace-compile"), "-", *flags], input=text, check=True)
    return tvm_ffi.load_module(str(library))[stem]


def checked_call(function: Any, case: Case, inputs: list[Any]) -> Call:
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = case.uses_tf32
    model, exact = case.peer(*inputs), case.peer(*[tensor.double() for tensor in inputs])
    poison = float("nan") if model.is_floating_point() else 2**31 - 1
    result = torch.full(model.shape, poison, dtype=model.dtype, device="cuda")
    function(*inputs, result)
    error = float((result.double() - exact).abs().max() / exact.abs().max())
    if not error <= (TF32_TOLERANCE if case.uses_tf32 else TOLERANCES[model.dtype]):
        raise SystemExit(f"{case.name}: the result is off by {error:.1e} of the largest")
    return lambda: function(*inputs, result)


def capture(call: Call) -> Any:
    stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
    torch.cuda.synchronize()
    with torch.cuda.stream(stream):
        for _ in range(3):
            call()
    with torch.cuda.graph(graph, stream=stream):
        for _ in range(CALLS_IN_GRAPH):
            call()
    return graph


def replay(graph: Any) -> list[float]:
    # The first replay keeps the device busy while the others are queued.
    events = [torch.cuda.Event(enable_timing=True) for _ in range(REPLAYS + 1)]
    for event in events:
        graph.replay()
        event.record()
    torch.cuda.synchronize()
    return [a.elapsed_time(b) * 1e3 / CALLS_IN_GRAPH for a, b in zip(events, events[1:], strict=False)]


def microseconds(calls: list[Call]) -> list[float]:
    graphs = [capture(call) for call in calls]
    rounds = [[replay(graph) for graph in graphs] for _ in range(ROUNDS)]
    return [statistics.median(time for own in each for time in own) for each in zip(*rounds, strict=True)]


def time_layer(case: Case, function: Any) -> float:
    """Prints a row, and returns the ratio to the best of torch.compile."""
    inputs = case.inputs()
    calls = [
        checked_call(function, case, inputs),
        lambda: inputs[0] @ inputs[1].T,
        lambda: case.peer(*inputs),
    ]
    for mode in ["default", "max-autotune-no-cudagraphs"]:
        calls.append(functools.partial(torch.compile(case.peer, mode=mode, dynamic=False), *inputs))
    own, product, eager, *compiled = microseconds(calls)
    best = min(compiled)
    cells = [f"{time:.1f}" for time in (own, product, eager, best)] + [
        f"{eager / own:.2f}",
        f"{best / own:.2f}",
    ]
    print(f"| {case.name} | {' | '.join(cells)} |", flush=True)
    torch.compiler.reset()
    return best / own


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="only the cases whose names match")
    parser.add_argument("--commands", type=Path, default=ROOT / "target/release", help="Terrace's folder")
    flags = parser.parse_args()
    torch.backends.cudnn.benchmark = True
    print(f"{torch.cuda.get_device_name()}, PyTorch {torch.__version__}. Times are in µs.\n")

    with tempfile.TemporaryDirectory() as folder:
        compiled = functools.partial(build, flags.commands, Path(folder))
        layers, rest = (
            [case for case in cases if re.search(flags.pattern, case.name)]
            for cases in ([layer(n) for n in LAYER_ROWS], others())
        )
        if layers:
            peers = "cuBLAS, the product alone | Eager | `torch.compile` | Ratio to eager | Ratio to `torch.compile`"
            print(f"| Layer | Terrace | {peers} |\n" + "|---" * 7 + "|")
            ratios = [time_layer(case, compiled(case.program, False)) for case in layers]
            print(f"\nGeometric mean against `torch.compile`: {statistics.geometric_mean(ratios):.2f}\n")
        print("| Kernel | Terrace | PyTorch | Ratio |\n|---|---|---|---|")
        for case in rest:
            inputs = case.inputs()
            call = checked_call(compiled(case.program, case.uses_tf32), case, inputs)
            own, peer = microseconds([call, functools.partial(case.peer, *inputs)])
            print(f"| {case.name} | {own:.1f} | {peer:.1f} | {peer / own:.2f} |", flush=True)
    source = torch.randn(16384, 4096, device="cuda")
    [copy] = microseconds([functools.partial(torch.empty_like(source).copy_, source)])
    print(f"\nA copy of 16384×4096 f32 takes {copy:.1f}.")


if __name__ == "__main__":
    main()
