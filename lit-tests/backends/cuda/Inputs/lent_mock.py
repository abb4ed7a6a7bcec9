"""lent_mock.py LIBRARY: calls a library of lent.mlir with tensors that the mock driver takes for the device's."""

import ctypes
import os
import sys
from ctypes import POINTER, c_int32, c_int64, c_long, c_uint8, c_uint16, c_void_p

import numpy as np

CPU, CUDA, TENSOR = 1, 2, 7


class Tensor(ctypes.Structure):
    _fields_ = [
        ("data", c_void_p),
        *[(name, c_int32) for name in ("device_type", "device_id", "rank")],
        *[("code", c_uint8), ("bits", c_uint8), ("lanes", c_uint16)],
        *[("shape", POINTER(c_int64)), ("strides", c_void_p), ("byte_offset", c_int64)],
    ]


class Stream(ctypes.Structure):
    _fields_ = [
        (name, c_long) for name in ("stream", "is_capturing", "launches", "copies", "waits", "allocations")
    ]


stream = Stream.in_dll(ctypes.CDLL(os.environ["TERRACE_CUDA"], ctypes.RTLD_GLOBAL), "mock_stream")
library = ctypes.CDLL(sys.argv[1])
library.terrace_last_error.restype = ctypes.c_char_p


def call(label, devices, function="spread", skipped=0, device_id=0, is_capturing=False):
    a, out = (np.random.default_rng(seed).random((200, 3), "f4")[skipped:] for seed in (1, 2))
    shape = (c_int64 * 2)(*a.shape)
    tensors = [
        Tensor(x.ctypes.data, on, device_id, 2, 2, 32, 1, shape)
        for x, on in zip((a, out), devices, strict=True)
    ]
    arguments = (c_int64 * 4)(*[word for tensor in tensors for word in (TENSOR, ctypes.addressof(tensor))])
    stream.__init__(7, is_capturing, 0, 0, 0, 0)
    if library[f"__tvm_ffi_{function}"](None, arguments, 2, None) != 0:
        print(library.terrace_last_error().decode())
        return
    assert (out == a[:100].max(0)[::-1] * np.array([1, 2, 3], "f4")).all()
    counts = f"{stream.copies} copies, {stream.waits} waits, {stream.allocations} allocations"
    print(f"{label}: {stream.launches} launches on stream {stream.stream}, {counts}")


call("lent", [CUDA, CUDA])
call("misaligned", [CUDA, CUDA], skipped=1)
call("mixed", [CUDA, CPU])
call("captured", [CUDA, CUDA], is_capturing=True)
call("captured with a copy", [CPU, CUDA], is_capturing=True)
call("another device", [CUDA, CUDA], device_id=1)
call("host code", [CUDA, CUDA], function="first")
