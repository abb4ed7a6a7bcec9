"""The kernels in NumPy. Each writes to `out`, and works in the type of its inputs."""

import math
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

Array = Any


def matmul(a: Array, b: Array, out: Array) -> None:
    if a.dtype.itemsize >= 4:
        np.matmul(a, b, out=out)
    else:
        # BLAS has no narrow types. Sums of up to 1,024 products of bytes are exact in f32.
        out[...] = a.astype(np.float32) @ b.astype(np.float32)


attention_values = matmul


def attention_scores(q: Array, k: Array, out: Array) -> None:
    np.matmul(q, k.transpose(0, 2, 1), out=out)


def matmul_bias(a: Array, b: Array, bias: Array, out: Array) -> None:
    np.matmul(a, b, out=out)
    out += bias


def gated_matmul(x: Array, w: Array, g: Array, out: Array) -> None:
    np.matmul(x, w.T, out=out)
    out /= 1 + np.exp(-out)
    out *= g[0]


def windows(x: Array, side: int, stride: int, border: float) -> Array:
    padded = np.pad(x[0], [(0, 0), *[(side // 2, side // 2)] * 2], constant_values=border)
    return sliding_window_view(padded, (1, side, side))[:, ::stride, ::stride, 0]


def convolve(x: Array, w: Array, stride: int, out: Array) -> None:
    filters, groups = len(w), x.shape[1] // w.shape[1]
    patches = windows(x, w.shape[2], stride, 0).transpose(0, 3, 4, 1, 2).reshape(groups, w[0].size, -1)
    np.matmul(
        w.reshape(groups, filters // groups, -1), patches, out=out.reshape(groups, filters // groups, -1)
    )


def max_pool(x: Array, out: Array) -> None:
    each = windows(x, 3, 2, -math.inf)
    out[0] = each[..., 0, 0]
    for at in range(1, 9):
        np.maximum(out[0], each[..., at // 3, at % 3], out=out[0])


def softmax(x: Array, out: Array) -> None:
    np.subtract(x, x.max(1, keepdims=True), out=out)
    np.exp(out, out=out)
    out /= out.sum(1, keepdims=True)


def layer_norm(x: Array, scale: Array, shift: Array, out: Array) -> None:
    np.subtract(x, x.mean(1, keepdims=True), out=out)
    out /= np.sqrt(np.einsum("ij,ij->i", out, out)[:, None] / x.shape[1] + 1e-5)
    out *= scale
    out += shift


def blur(x: Array, out: Array) -> None:
    across = x[:, :-2] + x[:, 1:-1]
    across += x[:, 2:]
    np.add(across[:-2], across[1:-1], out=out)
    out += across[2:]
    out /= 9


def gelu(x: Array, bias: Array, out: Array) -> None:
    # NumPy has no erf.
    biased = x + bias
    out[...] = biased / 2 * (1 + np.vectorize(math.erf)(biased * math.sqrt(0.5)))


def transpose(x: Array, out: Array) -> None:
    out[...] = x.T


def column_sums(x: Array, out: Array) -> None:
    x.sum(0, out=out)
