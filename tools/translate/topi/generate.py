"""Writes what TVM prints for topi's operators, with TVM's own results, for check.py to compare with.

    python3 -m venv /tmp/tvm
    /tmp/tvm/bin/pip install apache-tvm==0.27.0.post1 apache-tvm-ffi==0.1.14.post1
    /tmp/tvm/bin/python tools/translate/topi/generate.py lit-tests/tvmscript/Inputs/topi
    /tmp/tvm/bin/python tools/translate/topi/generate.py /tmp/wide --wide 3

Each FAMILY.py holds one function for each case, named OPERATOR or OPERATOR__SCHEDULE. FAMILY.npz holds
the arrays OPERATOR.in0, OPERATOR.out0 and so on.
"""

import argparse
import os
import random
import re
import signal
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import schedules
import tvm  # type: ignore[import-not-found]
from check import Array, disagreement
from operators import FAMILIES, Input, Operator
from tvm import te

# The value of the symbolic size.
N = 7
# The seconds that TVM gets for one schedule.
PATIENCE = 3

# The scheduled cases that are kept as fixtures.
KEPT = {
    "add_broadcast": ["random0", "cuda_fallback"],
    "sum_rows": ["random0", "cuda_reduction"],
    "sum_columns": ["cuda_reduction"],
    "sum_f16": ["random0", "cuda_reduction"],
    "argmax": ["random0", "cuda_fallback"],
    "softmax": ["random0", "cuda_generalreduction", "cpu_reduction"],
    "layer_norm": ["random0", "cuda_generalreduction"],
    "rms_norm": ["cuda_generalreduction"],
    "avg_pool": ["random0"],
    "matmul": ["random0", "random1", "cuda_matmul"],
    "dense_f16": ["random0", "cuda_lowbatchgemv"],
    "gemv": ["cuda_gemv", "cpu_gemv"],
    "gemv_f16": ["cuda_reduction"],
    "gated_matmul": ["cuda_matmul"],
    "conv2d_nchw": ["random0", "random1"],
    "transpose": ["cuda_transpose"],
    "pad": ["random1"],
}


def prim_func(operator: Operator, index_type: str) -> tuple[Any, list[Any]]:
    n = te.var("n", index_type)
    inputs = [
        te.placeholder(
            [n if size == "n" else te.const(size, index_type) for size in it.shape], it.dtype, name
        )
        for it, name in zip(operator.inputs, "ABCDEFGH", strict=False)
    ]
    outputs = operator.compute(*inputs)
    outputs = [outputs] if isinstance(outputs, te.Tensor) else list(outputs)
    shapes = [[size_at(size, n) for size in output.shape] for output in outputs]
    return te.create_prim_func(inputs + outputs), [
        np.zeros(shape, str(output.dtype)) for shape, output in zip(shapes, outputs, strict=True)
    ]


def size_at(size: Any, n: Any) -> int:
    return int(eval(re.sub(r"T\.int\d+", "int", str(size)), {n.name: N}))


def random_array(it: Input, dice: random.Random) -> Array:
    shape = [N if size == "n" else int(size) for size in it.shape]
    # Sixteenths compress well, and include the ties of rounding and of comparisons.
    scale = 16 if "float" in it.dtype else 1
    low, high = int(it.low * scale), int(it.high * scale)
    values = np.array([dice.randrange(low, high) / scale for _ in range(int(np.prod(shape)))]).reshape(shape)
    return (np.sort(values) if it.is_sorted else values).astype(it.dtype)


def run(function: Any, inputs: list[Array], blanks: list[Array]) -> list[Array]:
    tensors = [tvm.runtime.tensor(array) for array in inputs + blanks]
    tvm.compile(function, target="llvm")(*tensors)
    return [tensor.numpy() for tensor in tensors[len(inputs) :]]


def answers(operator: Operator, inputs: list[Array], blanks: list[Array]) -> list[Array]:
    """TVM accumulates in f16, so an operator on f16 is computed in f64 and rounded."""
    operator = Operator(operator.reference or operator.compute, operator.inputs)
    if any(it.dtype == "float16" for it in operator.inputs):
        wide = [replace(it, dtype="float64") if "float" in it.dtype else it for it in operator.inputs]
        operator = Operator(operator.compute, tuple(wide))
        inputs = [array.astype(it.dtype) for array, it in zip(inputs, wide, strict=True)]
    function, wide_blanks = prim_func(operator, "int64")
    results = run(function, inputs, wide_blanks)
    return [result.astype(blank.dtype) for result, blank in zip(results, blanks, strict=True)]


def apart(work: Callable[[], str]) -> str:
    """What `work` gives in a process of its own, or nothing: TVM refuses some schedules, and crashes on others."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            signal.alarm(PATIENCE)
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
            with open(writing, "w") as pipe:
                pipe.write(work())
        finally:
            os._exit(0)
    os.close(writing)
    with open(reading) as pipe:
        text = pipe.read()
    os.waitpid(child, 0)
    return text


def at_random(function: Any, seed: str, inputs: list[Array], expected: list[Array]) -> str:
    """A random schedule, if TVM itself gets the right results with it: not every primitive is sound."""
    scheduled = schedules.at_random(function, seed)
    pairs = zip(run(scheduled, inputs, list(map(np.zeros_like, expected))), expected, strict=True)
    return "" if any(disagreement(*pair, slack=100) for pair in pairs) else script(scheduled)


def script(function: Any) -> str:
    """Nothing if TVM cannot print it, as after a primitive that leaves a variable undefined."""
    text: str = function.script()
    return re.sub(r"^# .*\n", "", text, flags=re.MULTILINE).strip() + "\n" if "def main(" in text else ""


def cases(name: str, operator: Operator, wide: int | None, arrays: dict[str, Array]) -> Iterator[str]:
    dice = random.Random(name)
    inputs = [random_array(it, dice) for it in operator.inputs]
    (narrow, others), (function, blanks) = prim_func(operator, "int32"), prim_func(operator, "int64")
    if [it.dtype for it in others] != [it.dtype for it in blanks]:  # It gives indices.
        narrow = function
    expected = answers(operator, inputs, blanks)
    arrays |= {f"{name}.in{position}": array for position, array in enumerate(inputs)}
    arrays |= {f"{name}.out{position}": array for position, array in enumerate(expected)}

    def scheduled(how: str) -> str:
        if how in schedules.RULES:
            return apart(lambda: script(schedules.by_rule(function, how)))
        tries = (partial(at_random, narrow, f"{name}{how}{count}", inputs, expected) for count in range(3))
        return next(filter(None, map(apart, tries)), "")

    found = {script(dice.choice([narrow, narrow, function])): name}
    for how in (
        KEPT.get(name, []) if wide is None else [*schedules.RULES, *map("random{}".format, range(wide))]
    ):
        if text := scheduled(how):
            found.setdefault(text, f"{name}__{how}")
        elif wide is None:
            raise SystemExit(f"{name}: TVM does not give the schedule {how}")
    return (text.replace("def main(", f"def {case}(") for text, case in found.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--wide", type=int, metavar="N", help="every rule, and N random schedules, for each")
    parser.add_argument("--family", choices=FAMILIES, action="append")
    flags = parser.parse_args()
    # A pool of threads would not survive a fork.
    os.environ["TVM_NUM_THREADS"] = "1"
    flags.folder.mkdir(parents=True, exist_ok=True)
    for family in flags.family or FAMILIES:
        operators = FAMILIES[family]
        arrays: dict[str, Any] = {}
        scripts = [text for name, it in operators.items() for text in cases(name, it, flags.wide, arrays)]
        heading = f"# Printed by TVM {tvm.__version__} for tools/translate/topi/generate.py.\n"
        (flags.folder / f"{family}.py").write_text("\n\n".join([heading, *scripts]))
        np.savez_compressed(flags.folder / f"{family}.npz", **arrays)
        print(f"{family}: {len(operators)} operators, {len(scripts)} cases")


if __name__ == "__main__":
    main()
