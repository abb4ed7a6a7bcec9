"""The kernels of the CPU benchmark: each as a Terrace program, and as each peer would be given it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import halide_pipelines as halide
import numpy as np
import numpy_kernels as numpy

KERNELS = "tools/bench/kernels"
Shape = tuple[int, ...]


@dataclass(frozen=True)
class Kernel:
    name: str
    program: str
    inputs: list[Shape]
    output: Shape
    # Takes the inputs and `out`. On float64 copies, it also gives the right answer.
    numpy: Callable[..., Any]
    # The nodes of an ONNX graph from `a`, `b` and `c` to `out`.
    onnx: str
    halide: Callable[..., Any] | None
    # The extents that are fixed in the program's text. The others are given at run time.
    fixed: dict[str, int] = field(default_factory=dict)
    multiply_adds: int = 0
    element: type = np.float32
    result: type = np.float32


def matmul(name: str, m: int, k: int, n: int, program: str = "examples/matmul", **types: type) -> Kernel:
    node = "MatMulInteger" if types.get("element") is np.int8 else "MatMul"
    return Kernel(
        f"{name} {m}×{k}×{n}",
        f"{program}.mlir",
        [(m, k), (k, n)],
        (m, n),
        numpy.matmul,
        f"out = {node}(a, b)",
        # Halide computes f16 in software, which takes minutes here.
        None if types.get("element") is np.float16 else halide.matmul,
        {"m": m, "k": k, "n": n},
        m * k * n,
        **types,
    )


def gated(n: int) -> Kernel:
    return Kernel(
        f"gated matmul, n = {n}",
        f"{KERNELS}/gated_matmul.mlir",
        [(n, 2048), (2048, 2048), (1, n, 2048)],
        (n, 2048),
        numpy.gated_matmul,
        "p = Gemm<transB = 1>(a, b) s = Sigmoid(p) t = Mul(p, s) g = Squeeze(c, first) out = Mul(g, t)",
        halide.gated_matmul,
        multiply_adds=n * 2048 * 2048,
    )


def convolution(name: str, program: str, side: int, channels: int, weights: Shape, stride: int = 1) -> Kernel:
    filters, _, window, _ = weights
    pad, groups, result = window // 2, channels // weights[1], (side - 1) // stride + 1
    settings = f"group = {groups}, strides = {[stride] * 2}, pads = {[pad] * 4}"
    return Kernel(
        f"{name} {channels}×{side}×{side}, {filters} of {window}×{window}" + ", stride 2" * (stride == 2),
        f"{program}.mlir",
        [(1, channels, side, side), weights],
        (1, filters, result, result),
        lambda x, w, out: numpy.convolve(x, w, stride, out),
        f"out = Conv<{settings}>(a, b)",
        lambda x, w: halide.convolve(x, w, stride),
        multiply_adds=math.prod(weights) * result * result,
    )


def named(
    name: str, sizes: dict[str, int], inputs: list[Shape], output: Shape, onnx: str, work: int = 0
) -> Kernel:
    """A kernel whose program and peers are all found by its name."""
    title = f"{name.replace('_', ' ')} {'×'.join(map(str, sizes.values() or inputs[0][1:]))}"
    peers = getattr(numpy, name), onnx, getattr(halide, name)
    return Kernel(title, f"{KERNELS}/{name}.mlir", inputs, output, *peers, sizes, work)


ROWS, TABLE = {"m": 4096, "n": 1024}, (4096, 1024)
HEADS, TOKENS, SCORES = {"h": 12, "n": 512, "d": 64}, (12, 512, 64), (12, 512, 512)
ALL = [
    matmul("matmul", 1024, 1024, 1024),
    named(
        "matmul_bias",
        {"m": 1024, "k": 128, "n": 235},
        [(1024, 128), (128, 235), ()],
        (1024, 235),
        "p = MatMul(a, b) out = Add(p, c)",
        1024 * 128 * 235,
    ),
    *map(gated, [1, 17, 128, 1000]),
    convolution("conv2d", "examples/conv2d", 224, 64, (64, 64, 3, 3)),
    named("softmax", ROWS, [TABLE], TABLE, "out = Softmax(a)"),
    named("layer_norm", ROWS, [TABLE, (1024,), (1024,)], TABLE, "out = LayerNormalization(a, b, c)"),
    named(
        "blur",
        {"h": 4094, "w": 4094},
        [(4096, 4096)],
        (4094, 4094),
        "x = Unsqueeze(a, leading) y = AveragePool<kernel_shape = [3, 3]>(x) out = Squeeze(y, leading)",
    ),
    named(
        "attention_scores",
        HEADS,
        [TOKENS, TOKENS],
        SCORES,
        "t = Transpose<perm = [0, 2, 1]>(b) out = MatMul(a, t)",
        math.prod(SCORES) * 64,
    ),
    named("attention_values", HEADS, [SCORES, TOKENS], TOKENS, "out = MatMul(a, b)", math.prod(SCORES) * 64),
    matmul("matmul", 4, 2048, 2048),
    matmul("int8 matmul", 256, 768, 768, f"{KERNELS}/matmul_i8", element=np.int8, result=np.int32),
    matmul("f16 matmul", 256, 768, 768, f"{KERNELS}/matmul_f16", element=np.float16, result=np.float16),
    convolution("conv2d", f"{KERNELS}/conv_stem", 224, 3, (64, 3, 7, 7), stride=2),
    convolution("conv2d", f"{KERNELS}/conv_strided", 56, 64, (128, 64, 3, 3), stride=2),
    convolution("conv2d", f"{KERNELS}/conv_deep", 14, 256, (256, 256, 3, 3)),
    convolution("conv2d", f"{KERNELS}/conv_pointwise", 56, 256, (64, 256, 1, 1)),
    convolution("depthwise", f"{KERNELS}/depthwise", 56, 144, (144, 1, 3, 3)),
    named(
        "max_pool",
        {},
        [(1, 64, 112, 112)],
        (1, 64, 56, 56),
        "out = MaxPool<kernel_shape = [3, 3], strides = [2, 2], pads = [1, 1, 1, 1]>(a)",
    ),
    named("gelu", {"m": 512, "n": 3072}, [(512, 3072), (3072,)], (512, 3072), "x = Add(a, b) out = Gelu(x)"),
    named("transpose", ROWS, [TABLE], (1024, 4096), "out = Transpose(a)"),
    named("column_sums", ROWS, [TABLE], (1024,), "out = ReduceSum<keepdims = 0>(a, first)"),
]
