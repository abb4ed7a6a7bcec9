"""The topi operators that the importer is measured by, at sizes that keep the fixtures small."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from tvm import te, topi  # type: ignore[import-not-found]
from tvm.contrib import cblas  # type: ignore[import-not-found]

nn, image, vision = topi.nn, topi.image, topi.vision


@dataclass(frozen=True)
class Input:
    """An array of random values from `low` up to `high`. The size "n" is symbolic."""

    shape: tuple[int | str, ...]
    dtype: str = "float32"
    low: float = -2
    high: float = 2
    is_sorted: bool = False


@dataclass(frozen=True)
class Operator:
    compute: Callable[..., Any]
    inputs: tuple[Input, ...]
    # What gives the answers, if it calls a library that TVM's package lacks.
    reference: Callable[..., Any] | None = None


def op(compute: Callable[..., Any], *inputs: Input) -> Operator:
    return Operator(compute, inputs)


def f32(*shape: int | str) -> Input:
    return Input(shape)


def f16(*shape: int | str) -> Input:
    return Input(shape, "float16")


def positive(*shape: int | str) -> Input:
    return Input(shape, low=0.25, high=3)


def ints(low: int, high: int, *shape: int | str, dtype: str = "int32") -> Input:
    return Input(shape, dtype, low, high)


def bools(*shape: int | str) -> Input:
    return Input(shape, "bool", 0, 2)


def gated(x: Any, w: Any, g: Any) -> Any:
    product = nn.dense(x, w)
    return topi.cast(topi.squeeze(g, [0]), product.dtype) * (product * topi.sigmoid(product))


def resize(method: str, mode: str) -> Operator:
    return op(lambda x: image.resize2d(x, (0.0,) * 4, (5, 7), "NCHW", method, mode), f32(1, 2, 3, 4))


def pool(kind: str, **options: bool) -> Operator:
    return op(lambda x: nn.pool2d(x, (3, 2), (2, 2), (1, 1), (1, 0, 1, 1), kind, **options), f32(1, 2, 6, 5))


ELEMENTWISE = {
    "add_broadcast": op(topi.add, f32("n", 1, 5), f32(3, 5)),
    "add_scalars": op(topi.add, f32(), f32()),
    "divide_f16": op(topi.divide, f16(3, 7), Input((7,), "float16", 1, 3)),
    "floor_divide": op(topi.floor_divide, ints(-20, 20, 4, 6), ints(-5, -1, 6)),
    "floor_mod": op(topi.floor_mod, ints(-20, 20, 4, 6, dtype="int64"), ints(1, 7, 6, dtype="int64")),
    "floor_mod_float": op(topi.floor_mod, f32(4, 6), positive(6)),
    "trunc_mod": op(topi.mod, ints(-20, 20, 4, 6), ints(1, 7, 6)),
    "divide_unsigned": op(topi.divide, ints(0, 256, 19, dtype="uint8"), ints(1, 200, 19, dtype="uint8")),
    "shifts": op(lambda x, y: topi.left_shift(topi.right_shift(x, y), y), ints(-99, 99, 9), ints(0, 5, 9)),
    "bitwise": op(lambda x, y: topi.bitwise_xor(topi.bitwise_not(x), y), ints(-99, 99, 9), ints(0, 99, 9)),
    "logical": op(lambda x, y: topi.logical_or(topi.logical_not(x), y), bools(11), bools(11)),
    "less_unsigned": op(topi.less, ints(0, 256, 19, dtype="uint8"), ints(0, 256, 19, dtype="uint8")),
    "power": op(topi.power, positive(3, 5), f32(3, 5)),
    "atan2": op(topi.atan2, f32(11), positive(11)),
    "log_add_exp": op(topi.log_add_exp, f32(11), f32(11)),
    "trigonometry": op(lambda x: topi.sin(x) * topi.cosh(x) + topi.atan(x) - topi.asinh(x), f32("n")),
    "logarithms": op(lambda x: topi.log(x) + topi.log2(x) * topi.log10(x) + topi.rsqrt(x), positive(13)),
    "roundings": op(lambda x: [topi.round(x), topi.floor(x), topi.ceil(x), topi.trunc(x)], f32(40)),
    "sign_abs": op(lambda x: topi.sign(x) * topi.abs(x - 1), ints(-5, 5, 13)),
    "erf_f64": op(topi.erf, Input((13,), "float64")),
    "is_finite": op(lambda x: topi.isfinite(topi.log(x)), f32(13)),
    "fast_exp": op(topi.fast_exp, f32(13)),
    "fast_tanh": op(topi.fast_tanh, f32(13)),
    "fast_erf": op(topi.fast_erf, f32(13)),
    "clip": op(lambda x: topi.clip(x, -0.5, 1.0), f32(3, "n")),
    "casts": op(lambda x: [topi.cast(x * 9, "int8"), topi.cast(x, "bool"), topi.cast(x, "float16")], f32(17)),
    "reinterpret": op(lambda x: topi.reinterpret(x, "uint32"), f32(9)),
    "fixed_point_multiply": op(lambda x: topi.fixed_point_multiply(x, 1395864320, -3), ints(-999, 999, 13)),
    "where": op(topi.where, bools(3, 5), f32(3, 5), f32(5)),
    "leaky_relu": op(lambda x: nn.leaky_relu(x, 0.1), f32(3, 7)),
    "prelu": op(nn.prelu, f32(2, 3, 4), f32(3)),
    "softplus": op(nn.softplus, f32(13)),
    "eye": op(lambda: topi.eye(3, 5, 1)),
    "arange": op(lambda: topi.arange(2, 17, 3, "int32")),
}

REDUCTIONS = {
    "sum_rows": op(lambda x: topi.sum(x, 1), f32(5, "n")),
    "sum_columns": op(lambda x: topi.sum(x, 0, keepdims=True), f32(19, 6)),
    "sum_all": op(topi.sum, f32(3, 4, 5)),
    "sum_f16": op(lambda x: topi.sum(x, 1), Input((2, 600), "float16", 3, 5)),
    "max_int8": op(lambda x: topi.max(x, (0, 2)), ints(-128, 0, 3, 4, 5, dtype="int8")),
    "min_unsigned": op(lambda x: topi.min(x, 1), ints(100, 256, 3, 9, dtype="uint8")),
    "product": op(lambda x: topi.prod(x, 1), positive(4, 5)),
    "any": op(lambda x: topi.any(x, 1), bools(9, 2)),
    "all": op(lambda x: topi.all(x, 0), bools(2, 9)),
    "argmax": op(lambda x: topi.argmax(x, 1), f32(4, "n")),
    "argmin_last": op(lambda x: topi.argmin(x, 0, select_last_index=True), ints(0, 3, 9, 4)),
    "collapse_sum": op(lambda x: topi.collapse_sum(x, (1, 5)), f32(2, 3, 5)),
    "softmax": op(nn.softmax, f32(3, "n")),
    "log_softmax": op(nn.log_softmax, f32(3, 11)),
    "layer_norm": op(lambda x, g, b: nn.layer_norm(x, g, b, [1]), f32("n", 16), f32(16), f32(16)),
    "rms_norm": op(lambda x, w: nn.rms_norm(x, w, [2]), f16(1, "n", 16), f16(16)),
    "group_norm": op(lambda x, g, b: nn.group_norm(x, g, b, 2, 1, [2]), f32(2, 4, 5), f32(4), f32(4)),
    "instance_norm": op(lambda x, g, b: nn.instance_norm(x, g, b, 1, [2]), f32(2, 3, 7), f32(3), f32(3)),
    "batch_norm": op(lambda *all: nn.batch_norm(*all)[0], f32(2, 3, 4), f32(3), f32(3), f32(3), positive(3)),
    "lrn": op(lambda x: nn.lrn(x, 3), f32(1, 5, 2, 3)),
    "nll_loss": op(lambda p, t, w: nn.nll_loss(p, t, w, "mean", 1), f32(6, 4), ints(0, 4, 6), positive(4)),
    "cumsum": op(lambda x: topi.cumsum(x, 1), f32(3, 6)),
    "cumprod_exclusive": op(lambda x: topi.cumprod(x, 0, exclusive=True), positive(4, 3)),
    "max_pool": pool("max", ceil_mode=True),
    "avg_pool": pool("avg", count_include_pad=False),
    "adaptive_pool": op(lambda x: nn.adaptive_pool(x, (3, 2), "avg"), f32(1, 2, 7, 5)),
    "global_pool": op(lambda x: nn.global_pool(x, "max"), f32(2, 3, 4, 3)),
    "pool_grad": op(
        lambda g, x: nn.pool_grad(g, x, (2, 2), (2, 2), (0, 0, 0, 0), "max"), f32(1, 2, 2, 2), f32(1, 2, 4, 4)
    ),
}

PRODUCTS = {
    "matmul": op(topi.matmul, f32("n", 9), f32(9, 11)),
    "dense_bias": op(nn.dense, f32(5, 12), f32(7, 12), f32(7)),
    "dense_f16": op(nn.dense, f16("n", 32), f16(12, 32)),
    "dense_int8": op(
        lambda x, w: nn.dense(x, w, out_dtype="int32"),
        ints(0, 256, 5, 16, dtype="uint8"),
        ints(-128, 128, 6, 16, dtype="int8"),
    ),
    "gemv": op(nn.dense, f32(1, 32), f32(16, 32)),
    "gemv_f16": op(topi.matmul, f16(1, 32), f16(32, 16)),
    "gated_matmul": op(gated, f16("n", 16), f16(16, 16), f32(1, "n", 16)),
    "batch_matmul": op(nn.batch_matmul, f32(2, 5, 6), f32(2, 3, 6)),
    "einsum": op(lambda a, b: topi.einsum("ijk,jil->kl", a, b), f32(2, 3, 4), f32(3, 2, 5)),
    "tensordot": op(lambda a, b: topi.tensordot(a, b, 2), f32(3, 2, 4), f32(2, 4, 5)),
    "cblas_matmul": Operator(lambda a, b: cblas.matmul(a, b, False, True), (f32(3, 5), f32(4, 5)), nn.dense),
    "conv1d": op(lambda x, w: nn.conv1d(x, w, 2, "SAME"), f32(1, 3, 11), f32(4, 3, 3)),
    "conv2d_nchw": op(lambda x, w: nn.conv2d_nchw(x, w, 1, 1, 1), f32(1, 2, 5, 6), f32(3, 2, 3, 3)),
    "conv2d_nhwc_dilated": op(lambda x, w: nn.conv2d_nhwc(x, w, 2, 2, 2), f32(1, 7, 6, 2), f32(3, 3, 2, 4)),
    "group_conv2d": op(lambda x, w: nn.group_conv2d_nchw(x, w, 1, 0, 1, 2), f32(1, 4, 4, 5), f32(4, 2, 2, 2)),
    "depthwise": op(lambda x, w: nn.depthwise_conv2d_nchw(x, w, 1, 1, 1), f32(1, 3, 4, 5), f32(3, 2, 3, 3)),
    "conv2d_transpose": op(
        lambda x, w: nn.conv2d_transpose_nchw(x, w, (2, 2), 1, "float32", (1, 0)),
        f32(1, 2, 3, 3),
        f32(2, 2, 3, 3),
    ),
    "conv3d": op(lambda x, w: nn.conv3d_ncdhw(x, w, 1, 1, 1, 1), f32(1, 2, 3, 3, 3), f32(2, 2, 2, 2, 2)),
    "winograd": op(
        lambda x, w: nn.conv2d_winograd_nhwc(x, w, 1, 1, 1, "float32"), f32(1, 4, 4, 2), f32(3, 3, 2, 2)
    ),
    "deformable_conv2d": op(
        lambda x, o, w: nn.deformable_conv2d_nchw(x, o, w, 1, 0, 1, 1, 1, "float32"),
        f32(1, 2, 4, 4),
        f32(1, 8, 3, 3),
        f32(2, 2, 2, 2),
    ),
    "correlation": op(
        lambda a, b: nn.correlation_nchw(a, b, 1, 1, 1, 1, (1, 1), True), f32(1, 2, 3, 3), f32(1, 2, 3, 3)
    ),
    "binary_dense": op(
        lambda a, b: nn.binary_dense(nn.binarize_pack(a), nn.binarize_pack(b)), f32(2, 32), f32(3, 32)
    ),
    "dft": op(lambda re, im: topi.dft(re, im, te.const(False, "bool")), f32(2, 6), f32(2, 6)),
}

MOVEMENTS = {
    "transpose": op(lambda x: topi.transpose(x, (1, 0)), f32("n", 9)),
    "reshape": op(lambda x: topi.reshape(x, (4, 3, 2)), f32(3, 8)),
    "squeeze": op(lambda x: topi.squeeze(x), f32(1, 1)),
    "flatten": op(nn.flatten, f32(2, 3, 4)),
    "flip": op(lambda x: topi.flip(x, 1), f32(3, "n")),
    "concatenate": op(lambda *all: topi.concatenate(all, 1), f32(2, 3), f32(2, "n"), f32(2, 1)),
    "stack": op(lambda *all: topi.stack(all, 1), f32(4), f32(4), f32(4)),
    "split": op(lambda x: topi.split(x, [2, 3], 1), f32(2, 7)),
    "strided_slice": op(lambda x: topi.strided_slice(x, [4, 1], [0, 7], [-2, 3]), f32(5, 8)),
    "tile": op(lambda x: topi.tile(x, (2, 3)), f32(2, 3)),
    "repeat": op(lambda x: topi.repeat(x, 3, 0), f32("n", 2)),
    "take_clip": op(lambda x, i: topi.take(x, i, 0, mode="clip"), f32(5, 3), ints(-2, 8, 7)),
    "take_wrap": op(lambda x, i: topi.take(x, i, mode="wrap"), f32(3, 4), ints(-30, 30, 9, dtype="int64")),
    "gather": op(lambda x, i: topi.gather(x, 1, i), f32(3, 5), ints(0, 5, 3, 4)),
    "gather_nd": op(topi.gather_nd, f32(4, 4, 2), ints(0, 4, 2, 5)),
    "one_hot": op(lambda i: topi.one_hot(i, te.const(1.0), te.const(0.0), 4, -1, "float32"), ints(0, 4, 6)),
    "reverse_sequence": op(topi.reverse_sequence, f32(3, 5), ints(1, 6, 3)),
    "sequence_mask": op(topi.sequence_mask, f32(5, 3), ints(0, 6, 3)),
    "trilu": op(lambda x: topi.trilu(x, te.const(1, "int64"), True), f32(4, 5)),
    "layout_transform": op(lambda x: topi.layout_transform(x, "NCW", "NCW2c"), f32(2, 4, 3)),
    "sliding_window": op(lambda x: topi.sliding_window(x, 1, [3], [2]), f32(2, 9)),
    "pad": op(lambda x: nn.pad(x, (1, 2), (0, 3), 7.0), f32(3, "n")),
    "mirror_pad": op(lambda x: nn.mirror_pad(x, (1, 2), (2, 1), "REFLECT"), f32(3, 4)),
    "circular_pad": op(lambda x: nn.circular_pad(x, (1, 2), (2, 1)), f32(3, 4)),
    "dilate": op(lambda x: nn.dilate(x, (2, 3)), f32(3, 3)),
    "depth_to_space": op(lambda x: nn.depth_to_space(x, 2), f32(1, 8, 2, 2)),
    "space_to_batch": op(lambda x: nn.space_to_batch_nd(x, [2, 2], [1, 0], [0, 1]), f32(1, 3, 3, 2)),
    "scatter_elements": op(
        lambda *all: topi.scatter_elements(*all, axis=1, reduction="add"),
        f32(3, 5),
        ints(-5, 5, 3, 4),
        f32(3, 4),
    ),
    "scatter_nd": op(lambda *all: topi.scatter_nd(*all, "max"), f32(4, 3), ints(0, 4, 1, 5), f32(5, 3)),
    "searchsorted": op(topi.searchsorted, Input((9,), is_sorted=True), f32(2, 5)),
    "resize_nearest": resize("nearest_neighbor", "asymmetric"),
    "resize_linear": resize("linear", "half_pixel"),
    "resize_cubic": resize("cubic", "align_corners"),
    "grid_sample": op(image.grid_sample, f32(1, 2, 4, 4), Input((1, 2, 3, 3), low=-1.25, high=1.25)),
    "affine_grid": op(lambda x: image.affine_grid(x, (3, 4)), f32(1, 2, 3)),
    "roi_align": op(
        lambda x, r: vision.roi_align(x, r, (2, 2), 4.0, "avg"),
        f32(1, 2, 5, 5),
        Input((2, 5), low=0, high=0.9, is_sorted=True),
    ),
    "get_valid_counts": op(lambda x: vision.get_valid_counts(x, 0.0), f32(2, 5, 6)),
}

FAMILIES = {
    "elementwise": ELEMENTWISE,
    "reductions": REDUCTIONS,
    "products": PRODUCTS,
    "movements": MOVEMENTS,
}
