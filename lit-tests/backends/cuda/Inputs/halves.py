"""halves.py LIBRARY: every quotient and inverse of f16 must be correctly rounded, and every exp within 1 ulp."""

import sys

import torch
import tvm_ffi

module = tvm_ffi.load_module(sys.argv[1])
every = torch.arange(-(2**15), 2**15, dtype=torch.int16, device="cuda").view(torch.float16)


def ulps(name, exact, *inputs):
    found = torch.empty_like(exact, dtype=torch.float16)
    module[name](*inputs, found)
    # Rounding twice is harmless, since f32 has over twice the bits.
    expected = exact.float().half()
    distance = (found.view(torch.int16).int() - expected.view(torch.int16).int()).abs()
    assert torch.equal(found.isnan(), expected.isnan()), name
    return int(distance[~expected.isnan()].max())


assert ulps("exp", every.double().exp(), every) <= 1
assert ulps("inverse", 1 / every.double(), every) == 0
for numerators in every.split(2048):
    if not numerators.isnan().all():
        assert ulps("quotient", numerators.double()[:, None] / every.double(), numerators, every) == 0
print("all halves agree")
