# gated_matmul.mlir as TVMScript, in the spelling of 2023: out = f16(g[0]) * silu(x * transpose(w)).
# Terrace reads this file and never runs it, so TVM need not be installed.
#
#   terrace-run examples/gated_matmul.py --dim n=17 --check --bench

from tvm.script import tir as T

WIDTH = 2048


@T.prim_func
def gated_matmul(p_x: T.handle, w: T.Buffer((WIDTH, WIDTH), "float16"), p_g: T.handle, p_out: T.handle):
    T.func_attr({"tir.noalias": T.bool(True)})
    n = T.int64()
    x = T.match_buffer(p_x, (n, T.int64(WIDTH)), "float16")
    g = T.match_buffer(p_g, (T.int64(1), n, T.int64(WIDTH)))
    out = T.match_buffer(p_out, (n, T.int64(WIDTH)), "float16")
    mm = T.alloc_buffer((n, WIDTH), "float16")
    s = T.alloc_buffer((n, WIDTH), "float16")
    act = T.alloc_buffer((n, WIDTH), "float16")
    sq = T.alloc_buffer((n, WIDTH))
    c = T.alloc_buffer((n, WIDTH), "float16")
    for i, j, k in T.grid(n, WIDTH, WIDTH):
        with T.block("mm"):
            vi, vj, vk = T.axis.remap("SSR", [i, j, k])
            T.reads(x[vi, vk], w[vj, vk])
            T.writes(mm[vi, vj])
            with T.init():
                mm[vi, vj] = T.float16(0)
            mm[vi, vj] = mm[vi, vj] + x[vi, vk] * w[vj, vk]
    for i, j in T.grid(n, WIDTH):
        with T.block("s"):
            vi, vj = T.axis.remap("SS", [i, j])
            s[vi, vj] = T.sigmoid(mm[vi, vj])
    for i, j in T.grid(n, WIDTH):
        with T.block("act"):
            vi, vj = T.axis.remap("SS", [i, j])
            act[vi, vj] = mm[vi, vj] * s[vi, vj]
    for i, j in T.grid(n, WIDTH):
        with T.block("sq"):
            vi, vj = T.axis.remap("SS", [i, j])
            sq[vi, vj] = g[T.int64(0), vi, vj]
    for i, j in T.grid(n, WIDTH):
        with T.block("c"):
            vi, vj = T.axis.remap("SS", [i, j])
            c[vi, vj] = T.Cast("float16", sq[vi, vj])
    for i, j in T.grid(n, WIDTH):
        with T.block("out"):
            vi, vj = T.axis.remap("SS", [i, j])
            out[vi, vj] = c[vi, vj] * act[vi, vj]
