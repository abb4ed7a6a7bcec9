"""lent_torch.py LIBRARY: PyTorch's tensors and streams, with a library of lent.mlir."""

import sys

import torch
import tvm_ffi

spread = tvm_ffi.load_module(sys.argv[1]).spread
weights = torch.tensor([1.0, 2.0, 3.0], device="cuda")


def check(a, out):
    assert torch.equal(out.cuda(), (a[:100].amax(0).flip(0) * weights).expand_as(a))


for skipped in (0, 1):
    a, out = torch.randn(1001, 3, device="cuda")[skipped:], torch.zeros(1001, 3, device="cuda")[skipped:]
    spread(a, out)
    check(a, out)
    on_host = torch.zeros_like(out, device="cpu")
    spread(a, on_host)
    check(a, on_host)

    # On any other stream the call would overtake the update.
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(100_000_000)
        a += 5
        spread(a, out)
        check(a, out)

    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        spread(a, out)
    for _ in range(3):
        a.normal_()
        graph.replay()
        check(a, out)
print("streams and graphs agree")
