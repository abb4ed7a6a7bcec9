"""The kernels in Halide, unscheduled. Halide lists axes from the innermost, the reverse of NumPy."""

import math
from typing import Any

import halide as hl  # type: ignore[import-not-found]

Func = Any
x, y, z, batch = map(hl.Var, ["x", "y", "z", "batch"])


def stage(axes: list[Any], value: Any) -> Func:
    func = hl.Func()
    func[tuple(axes)] = value
    return func


def summed(axes: list[Any], term: Any) -> Func:
    func = stage(axes, hl.cast(term.type(), 0))
    func[tuple(axes)] += term
    return func


def over(*extents: int) -> Any:
    return hl.RDom([hl.Range(0, extent) for extent in extents])


def matmul(a: Any, b: Any) -> Func:
    k, wide = over(a.width()), hl.Int(32) if a.type().is_int() else a.type()
    return stage([x, y], summed([x, y], hl.cast(wide, a[k.x, y]) * hl.cast(wide, b[x, k.x]))[x, y])


def matmul_bias(a: Any, b: Any, bias: Any) -> Func:
    return stage([x, y], matmul(a, b)[x, y] + bias[0])


def gated_matmul(a: Any, w: Any, g: Any) -> Func:
    k = over(a.width())
    product = summed([x, y], a[k.x, y] * w[k.x, x])[x, y]
    return stage([x, y], g[x, y, 0] * product / (1 + hl.exp(-product)))


def attention_scores(q: Any, k: Any) -> Func:
    c = over(q.width())
    return stage([x, y, z], summed([x, y, z], q[c.x, y, z] * k[c.x, x, z])[x, y, z])


def attention_values(p: Any, v: Any) -> Func:
    j = over(p.width())
    return stage([x, y, z], summed([x, y, z], p[j.x, y, z] * v[x, j.x, z])[x, y, z])


def convolve(image: Any, w: Any, stride: int) -> Func:
    axes, pad = [x, y, z, batch], w.width() // 2
    r = over(w.width(), w.height(), w.channels())
    padded = hl.BoundaryConditions.constant_exterior(image, 0) if pad else image
    channel = r.z if w.channels() == image.channels() else z
    term = padded[x * stride + r.x - pad, y * stride + r.y - pad, channel, batch] * w[r.x, r.y, r.z, z]
    return stage(axes, summed(axes, term)[x, y, z, batch])


def max_pool(image: Any) -> Func:
    padded = hl.BoundaryConditions.constant_exterior(image, hl.f32(-3.0e38))
    window = [padded[x * 2 + dx, y * 2 + dy, z, batch] for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
    return stage([x, y, z, batch], hl.max(*window))


def softmax(a: Any) -> Func:
    k = over(a.width())
    peak = stage([y], hl.f32(-3.0e38))
    peak[y] = hl.max(peak[y], a[k.x, y])
    power = stage([x, y], hl.exp(a[x, y] - peak[y]))
    return stage([x, y], power[x, y] / summed([y], hl.f32(power[k.x, y]))[y])


def layer_norm(a: Any, scale: Any, shift: Any) -> Func:
    k = over(a.width())
    centred = stage([x, y], a[x, y] - summed([y], a[k.x, y])[y] / a.width())
    variance = summed([y], centred[k.x, y] * centred[k.x, y])[y] / a.width()
    factor = stage([y], 1 / hl.sqrt(variance + hl.f32(1e-5)))
    return stage([x, y], centred[x, y] * factor[y] * scale[x] + shift[x])


def blur(a: Any) -> Func:
    across = stage([x, y], (a[x, y] + a[x + 1, y] + a[x + 2, y]) / 3)
    return stage([x, y], (across[x, y] + across[x, y + 1] + across[x, y + 2]) / 3)


def gelu(a: Any, bias: Any) -> Func:
    biased = a[x, y] + bias[x]
    return stage([x, y], biased / 2 * (1 + hl.erf(biased * hl.f32(math.sqrt(0.5)))))


def transpose(a: Any) -> Func:
    return stage([x, y], a[y, x])


def column_sums(a: Any) -> Func:
    return summed([x], a[x, over(a.height()).x])
