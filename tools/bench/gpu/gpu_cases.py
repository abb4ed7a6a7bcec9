"""The programs that `make bench-gpu` times, each with the same computation in PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch  # type: ignore[import-not-found]

KERNELS = "tools/bench/kernels"
LAYER_ROWS = [1, 17, 128, 1000, 4096]
F = torch.nn.functional

Shape = tuple[int, ...]


@dataclass(frozen=True)
class Case:
    name: str
    program: str
    # It is also the reference, on inputs of float64.
    peer: Callable[..., Any]
    shapes: list[Shape]
    dtypes: tuple[Any, ...] = (torch.float32,)
    uses_tf32: bool = False

    def inputs(self) -> list[Any]:
        dtypes = self.dtypes * len(self.shapes)
        return [random(shape, dtype) for shape, dtype in zip(self.shapes, dtypes, strict=False)]


def random(shape: Shape, dtype: Any) -> Any:
    if dtype == torch.int8:
        return torch.randint(-128, 128, shape, dtype=dtype, device="cuda")
    return (torch.randn(shape, device="cuda") / 4).to(dtype)


def gated_layer(x: Any, w: Any, g: Any) -> Any:
    product = x @ w.T
    return g[0].to(x.dtype) * (product * torch.sigmoid(product))


def layer(n: int) -> Case:
    shapes: list[Shape] = [(n, 2048), (2048, 2048), (1, n, 2048)]
    dtypes = (torch.float16, torch.float16, torch.float32)
    return Case(f"gated matmul, n = {n}", "examples/gated_matmul.mlir", gated_layer, shapes, dtypes)


def linear_i8(x: Any, w: Any) -> Any:
    return torch._int_mm(x, w.T) if x.dtype == torch.int8 else x @ w.T


def layer_norm(x: Any, scale: Any, shift: Any) -> Any:
    return F.layer_norm(x, scale.shape, scale, shift)


def convolve(x: Any, w: Any) -> Any:
    return F.conv2d(x, w, padding=1)


def convolve_channels_last(x: Any, w: Any) -> Any:
    return convolve(x.permute(0, 3, 1, 2), w.permute(0, 3, 1, 2)).permute(0, 2, 3, 1)


def others() -> list[Case]:
    half, square, rows = (torch.float16,), (4096, 4096), (16384, 4096)
    image: list[Shape] = [(1, 64, 224, 224), (64, 64, 3, 3)]
    matmul, matmul_f16 = "examples/matmul.mlir", f"{KERNELS}/matmul_f16.mlir"
    return [
        Case("f16 matmul 4096³", matmul_f16, torch.mm, [square] * 2, half),
        Case("f16 matmul 1000×776×1112", matmul_f16, torch.mm, [(1000, 776), (776, 1112)], half),
        Case("f16 matmul 1000×777×1111", matmul_f16, torch.mm, [(1000, 777), (777, 1111)], half),
        Case("int8 matmul 4096³", f"{KERNELS}/linear_i8.mlir", linear_i8, [square] * 2, (torch.int8,)),
        Case("TF32 matmul 4096³", matmul, torch.mm, [square] * 2, uses_tf32=True),
        Case("f32 matmul 4096³", matmul, torch.mm, [square] * 2),
        Case("f32 matmul 1000×777×1111", matmul, torch.mm, [(1000, 777), (777, 1111)]),
        Case(
            "f16 conv2d 32×56×56×128, channels last",
            f"{KERNELS}/conv_channels_last.mlir",
            convolve_channels_last,
            [(32, 56, 56, 128), (128, 3, 3, 128)],
            half,
        ),
        Case("TF32 conv2d 64×224×224", "examples/conv2d.mlir", convolve, image, uses_tf32=True),
        Case("f32 conv2d 64×224×224", "examples/conv2d.mlir", convolve, image),
        Case("softmax 16384×4096", f"{KERNELS}/softmax.mlir", lambda x: x.softmax(1), [rows]),
        Case("layer norm 16384×4096", f"{KERNELS}/layer_norm.mlir", layer_norm, [rows, rows[1:], rows[1:]]),
        Case("matrix × vector 16384×4096", f"{KERNELS}/matrix_vector.mlir", torch.mv, [rows, rows[1:]]),
        Case("column sums 16384×4096", f"{KERNELS}/column_sums.mlir", lambda x: x.sum(0), [rows]),
        Case("transpose 16384×4096", f"{KERNELS}/transpose.mlir", lambda x: x.t().contiguous(), [rows]),
    ]
