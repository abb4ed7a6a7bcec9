"""Prepares a kernel for Terrace and for each peer, as a call that writes to a given array."""

import re
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import halide as hl  # type: ignore[import-not-found]
import numpy as np
import onnx  # type: ignore[import-not-found]
import onnxruntime  # type: ignore[import-not-found]
import tvm_ffi
from kernels import Kernel

ROOT = Path(__file__).resolve().parents[3]
AUTOSCHEDULERS = ["Adams2019", "Mullapudi2016", "Li2018"]
Call = Callable[[], object]


def terrace(
    kernel: Kernel, arrays: list[Any], compiler: list[str], folder: Path, fix: bool
) -> tuple[Call, float]:
    """The call, and the seconds from the program's text to machine code."""
    text = (ROOT / kernel.program).read_text()
    for name, size in kernel.fixed.items() if fix else []:
        text = re.sub(rf'(?<![%@"\w.]){name}\b', str(size), text)
    source = folder / f"{len(list(folder.iterdir()))}.mlir"
    source.write_text(text)
    started = time.perf_counter()
    subprocess.run([*compiler, source, "--emit", "asm", "-o", source.with_suffix(".s")], check=True)
    seconds = time.perf_counter() - started
    subprocess.run([*compiler, source, "--emit", "library", "-o", source.with_suffix(".so")], check=True)
    library = tvm_ffi.load_module(str(source.with_suffix(".so")))
    function, tensors = library[Path(kernel.program).stem], [tvm_ffi.from_dlpack(each) for each in arrays]
    return lambda: function(*tensors), seconds


def runtime(kernel: Kernel, arrays: list[Any], threads: int) -> Call:
    def declare(name: str, array: Any) -> str:
        element = {"float32": "float"}.get(array.dtype.name, array.dtype.name)
        return f"{element}{list(array.shape) or ''} {name}"

    *inputs, out = arrays
    model = onnx.parser.parse_model(f"""
        <ir_version: 9, opset_import: ["" : 20]>
        kernel ({", ".join(map(declare, "abc", inputs))}) => ({declare("out", out)})
        <int64[1] first = {{0}}, int64[2] leading = {{0, 1}}>
        {{ {kernel.onnx} }}""")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    binding = session.io_binding()
    for name, array in zip("abc", inputs, strict=False):
        binding.bind_input(name, "cpu", 0, array.dtype, array.shape, array.ctypes.data)
    binding.bind_output("out", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return lambda: session.run_with_iobinding(binding)


def halide(kernel: Kernel, arrays: list[Any], threads: int, autoscheduler: str) -> Call | None:
    """None if the kernel has no pipeline, or the autoscheduler gives up on it."""
    if kernel.halide is None:
        return None
    hl.load_plugin(str(next(Path(hl.install_dir()).glob(f"lib*/libautoschedule_{autoscheduler.lower()}.so"))))
    *inputs, out = (hl.Buffer(np.atleast_1d(array)) for array in arrays)
    result = kernel.halide(*inputs)
    for axis, extent in enumerate(reversed(arrays[-1].shape)):
        result.set_estimate(result.args()[axis], 0, extent)
        result.output_buffer().dim(axis).set_bounds(0, extent)
    pipeline, target = hl.Pipeline(result), hl.get_host_target()
    settings = {"parallelism": str(threads)}
    try:
        pipeline.apply_autoscheduler(target, hl.AutoschedulerParams(autoscheduler, settings))
        compiled = pipeline.compile_to_callable([], target)
        compiled(out)
    except hl.HalideError:
        return None
    return lambda: compiled(out)
