# Printed by TVM 0.27.0.post1 for tools/translate/topi/generate.py.


@T.prim_func(s_tir=True)
def transpose(A: T.Buffer(("n", 9), "float32"), T_transpose: T.Buffer((9, n), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(9, n):
        with T.sblock("T_transpose"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax1, v_ax0])
            T.writes(T_transpose[v_ax0, v_ax1])
            T_transpose[v_ax0, v_ax1] = A[v_ax1, v_ax0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def transpose__cuda_transpose(A: T.Buffer((n, T.int64(9)), "float32"), T_transpose: T.Buffer((T.int64(9), n), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_shared = T.sblock_alloc_buffer((n, T.int64(9)), scope="shared")
    for ax0_0_0 in T.thread_binding(T.int64(2), thread="blockIdx.y", annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
        for ax1_0 in T.thread_binding((n + T.int64(15)) // T.int64(16), thread="blockIdx.x"):
            for ax0_ax1_fused_0 in range(T.int64(1)):
                for ax0_ax1_fused_1 in T.thread_binding(T.int64(8), thread="threadIdx.y"):
                    for ax0_ax1_fused_2 in T.thread_binding(T.int64(16), thread="threadIdx.x"):
                        for ax0_ax1_fused_3 in T.unroll(T.int64(1)):
                            with T.sblock("A_shared"):
                                v0 = T.axis.spatial(n, ax1_0 * T.int64(16) + (ax0_ax1_fused_0 * T.int64(128) + ax0_ax1_fused_1 * T.int64(16) + ax0_ax1_fused_2 + ax0_ax1_fused_3) // T.int64(8))
                                v1 = T.axis.spatial(T.int64(9), ax0_0_0 * T.int64(8) + (ax0_ax1_fused_0 * T.int64(128) + ax0_ax1_fused_1 * T.int64(16) + ax0_ax1_fused_2 + ax0_ax1_fused_3) % T.int64(8))
                                T.where(ax1_0 * T.int64(16) + ((ax0_ax1_fused_0 * T.int64(8) + ax0_ax1_fused_1) * T.int64(16) + ax0_ax1_fused_2 + ax0_ax1_fused_3) // T.int64(8) < n and ax0_0_0 * T.int64(8) + ((ax0_ax1_fused_0 * T.int64(8) + ax0_ax1_fused_1) * T.int64(16) + ax0_ax1_fused_2 + ax0_ax1_fused_3) % T.int64(8) < T.int64(9))
                                T.reads(A[v0, v1])
                                T.writes(A_shared[v0, v1])
                                T.sblock_attr({"buffer_dim_align": [[0, 0, 32, 1]]})
                                A_shared[v0, v1] = A[v0, v1]
            for ax0_0_1 in T.thread_binding(T.int64(8), thread="threadIdx.y"):
                for ax1_1 in T.thread_binding(T.int64(16), thread="threadIdx.x"):
                    for ax0_1_0, ax0_1_1 in T.grid(T.int64(1), T.int64(1)):
                        with T.sblock("T_transpose"):
                            v0 = T.axis.spatial(T.int64(9), ax0_0_0 * T.int64(8) + ax0_0_1 + ax0_1_0 + ax0_1_1)
                            v1 = T.axis.spatial(n, ax1_0 * T.int64(16) + ax1_1)
                            T.where(ax0_0_0 * T.int64(8) + ax0_0_1 < T.int64(9) and ax1_0 * T.int64(16) + ax1_1 < n)
                            T.reads(A_shared[v1, v0])
                            T.writes(T_transpose[v0, v1])
                            T_transpose[v0, v1] = A_shared[v1, v0]


@T.prim_func(s_tir=True)
def reshape(A: T.Buffer((3, 8), "float32"), T_reshape: T.Buffer((4, 3, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, ax2 in T.grid(4, 3, 2):
        with T.sblock("T_reshape"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[(v_ax0 * 6 + v_ax1 * 2 + v_ax2) % 24 // 8, (v_ax0 * 6 + v_ax1 * 2 + v_ax2) % 8])
            T.writes(T_reshape[v_ax0, v_ax1, v_ax2])
            T_reshape[v_ax0, v_ax1, v_ax2] = A[(v_ax0 * 6 + v_ax1 * 2 + v_ax2) % 24 // 8, (v_ax0 * 6 + v_ax1 * 2 + v_ax2) % 8]


@T.prim_func(s_tir=True)
def squeeze(A: T.Buffer((T.int64(1), T.int64(1)), "float32"), T_squeeze: T.Buffer((), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    with T.sblock("T_squeeze"):
        vi = T.axis.spatial(1, 0)
        T.reads(A[0, 0])
        T.writes(T_squeeze[()])
        T_squeeze[()] = A[0, 0]


@T.prim_func(s_tir=True)
def flatten(A: T.Buffer((T.int64(2), T.int64(3), T.int64(4)), "float32"), compute: T.Buffer((T.int64(2), T.int64(12)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i, j in T.grid(T.int64(2), T.int64(12)):
        with T.sblock("compute"):
            v_i = T.axis.spatial(T.int64(2), i)
            v_j = T.axis.spatial(T.int64(12), j)
            T.reads(A[v_i, v_j % T.int64(12) // T.int64(4), v_j % T.int64(4)])
            T.writes(compute[v_i, v_j])
            compute[v_i, v_j] = A[v_i, v_j % T.int64(12) // T.int64(4), v_j % T.int64(4)]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def flip(A: T.Buffer((T.int64(3), n), "float32"), T_reverse_sequence: T.Buffer((T.int64(3), n), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(3), n):
        with T.sblock("T_reverse_sequence"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, n - v_ax1 - T.int64(1)])
            T.writes(T_reverse_sequence[v_ax0, v_ax1])
            T_reverse_sequence[v_ax0, v_ax1] = A[v_ax0, n - v_ax1 - T.int64(1)]


@T.prim_func(s_tir=True)
def concatenate(A: T.Buffer((2, 3), "float32"), B: T.Buffer((2, "n"), "float32"), C: T.Buffer((2, 1), "float32"), T_concat: T.Buffer((2, n + 4), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(2, n + 4):
        with T.sblock("T_concat"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(C[v_ax0, v_ax1 - n - 3], B[v_ax0, v_ax1 - 3], A[v_ax0, v_ax1])
            T.writes(T_concat[v_ax0, v_ax1])
            T_concat[v_ax0, v_ax1] = T.if_then_else(3 <= v_ax1 - n, C[v_ax0, v_ax1 - n - 3], T.if_then_else(3 <= v_ax1, B[v_ax0, v_ax1 - 3], A[v_ax0, v_ax1]))


@T.prim_func(s_tir=True)
def stack(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), C: T.Buffer((4,), "float32"), T_stack: T.Buffer((4, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(4, 3):
        with T.sblock("T_stack"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(C[v_ax0], B[v_ax0], A[v_ax0])
            T.writes(T_stack[v_ax0, v_ax1])
            T_stack[v_ax0, v_ax1] = T.if_then_else(v_ax1 == 2, C[v_ax0], T.if_then_else(v_ax1 == 1, B[v_ax0], A[v_ax0]))


@T.prim_func(s_tir=True)
def split(A: T.Buffer((2, 7), "float32"), T_split: T.Buffer((2, 2), "float32"), T_split_1: T.Buffer((2, 1), "float32"), T_split_2: T.Buffer((2, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(2, 2):
        with T.sblock("T_split"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1])
            T.writes(T_split[v_ax0, v_ax1])
            T_split[v_ax0, v_ax1] = A[v_ax0, v_ax1]
    for ax0, ax1 in T.grid(2, 1):
        with T.sblock("T_split_1"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1 + 2])
            T.writes(T_split_1[v_ax0, v_ax1])
            T_split_1[v_ax0, v_ax1] = A[v_ax0, v_ax1 + 2]
    for ax0, ax1 in T.grid(2, 4):
        with T.sblock("T_split_2"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1 + 3])
            T.writes(T_split_2[v_ax0, v_ax1])
            T_split_2[v_ax0, v_ax1] = A[v_ax0, v_ax1 + 3]


@T.prim_func(s_tir=True)
def strided_slice(A: T.Buffer((5, 8), "float32"), T_strided_slice: T.Buffer((2, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(2, 2):
        with T.sblock("T_strided_slice"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[4 - v_ax0 * 2, v_ax1 * 3 + 1])
            T.writes(T_strided_slice[v_ax0, v_ax1])
            T_strided_slice[v_ax0, v_ax1] = A[4 - v_ax0 * 2, v_ax1 * 3 + 1]


@T.prim_func(s_tir=True)
def tile(A: T.Buffer((T.int64(2), T.int64(3)), "float32"), T_tile: T.Buffer((T.int64(4), T.int64(9)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(4), T.int64(9)):
        with T.sblock("T_tile"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0 % T.int64(2), v_ax1 % T.int64(3)])
            T.writes(T_tile[v_ax0, v_ax1])
            T_tile[v_ax0, v_ax1] = A[v_ax0 % T.int64(2), v_ax1 % T.int64(3)]


@T.prim_func(s_tir=True)
def repeat(A: T.Buffer(("n", 2), "float32"), T_repeat: T.Buffer((3 * n, 2), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(n * 3, 2):
        with T.sblock("T_repeat"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0 // 3, v_ax1])
            T.writes(T_repeat[v_ax0, v_ax1])
            T_repeat[v_ax0, v_ax1] = A[v_ax0 // 3, v_ax1]


@T.prim_func(s_tir=True)
def take_clip(A: T.Buffer((T.int64(5), T.int64(3)), "float32"), B: T.Buffer((T.int64(7),), "int32"), T_take: T.Buffer((T.int64(7), T.int64(3)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(7), T.int64(3)):
        with T.sblock("T_take"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[T.min(T.Cast("int64", T.max(0, B[v_ax0])), T.int64(4)), v_ax1], B[v_ax0])
            T.writes(T_take[v_ax0, v_ax1])
            T_take[v_ax0, v_ax1] = A[T.min(T.Cast("int64", T.max(0, B[v_ax0])), T.int64(4)), v_ax1]


@T.prim_func(s_tir=True)
def take_wrap(A: T.Buffer((T.int64(3), T.int64(4)), "float32"), B: T.Buffer((T.int64(9),), "int64"), T_take: T.Buffer((T.int64(9),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(T.int64(9)):
        with T.sblock("T_take"):
            v_ax0 = T.axis.spatial(T.int64(9), ax0)
            T.reads(A[T.truncmod(T.truncmod(B[v_ax0], T.int64(12)) + T.int64(12), T.int64(12)) // T.int64(4), T.truncmod(T.truncmod(B[v_ax0], T.int64(12)) + T.int64(12), T.int64(12)) % T.int64(4)], B[v_ax0])
            T.writes(T_take[v_ax0])
            T_take[v_ax0] = A[T.truncmod(T.truncmod(B[v_ax0], T.int64(12)) + T.int64(12), T.int64(12)) // T.int64(4), T.truncmod(T.truncmod(B[v_ax0], T.int64(12)) + T.int64(12), T.int64(12)) % T.int64(4)]


@T.prim_func(s_tir=True)
def gather(A: T.Buffer((T.int64(3), T.int64(5)), "float32"), B: T.Buffer((T.int64(3), T.int64(4)), "int32"), T_gather: T.Buffer((T.int64(3), T.int64(4)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(3), T.int64(4)):
        with T.sblock("T_gather"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, B[v_ax0, v_ax1]], B[v_ax0, v_ax1])
            T.writes(T_gather[v_ax0, v_ax1])
            T_gather[v_ax0, v_ax1] = A[v_ax0, B[v_ax0, v_ax1]]


@T.prim_func(s_tir=True)
def gather_nd(A: T.Buffer((T.int64(4), T.int64(4), T.int64(2)), "float32"), B: T.Buffer((T.int64(2), T.int64(5)), "int32"), T_gather_nd: T.Buffer((T.int64(5), T.int64(2)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(5), T.int64(2)):
        with T.sblock("T_gather_nd"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[B[0, v_ax0], B[1, v_ax0], v_ax1], B[0:2, v_ax0])
            T.writes(T_gather_nd[v_ax0, v_ax1])
            T_gather_nd[v_ax0, v_ax1] = A[B[0, v_ax0], B[1, v_ax0], v_ax1]


@T.prim_func(s_tir=True)
def one_hot(A: T.Buffer((6,), "int32"), T_one_hot: T.Buffer((6, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(6, 4):
        with T.sblock("T_one_hot"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0])
            T.writes(T_one_hot[v_ax0, v_ax1])
            T_one_hot[v_ax0, v_ax1] = T.Select(A[v_ax0] == v_ax1, T.float32(1.0), T.float32(0.0))


@T.prim_func(s_tir=True)
def reverse_sequence(A: T.Buffer((3, 5), "float32"), B: T.Buffer((3,), "int32"), T_reverse_sequence: T.Buffer((3, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(3, 5):
        with T.sblock("T_reverse_sequence"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, 0:5], B[v_ax0])
            T.writes(T_reverse_sequence[v_ax0, v_ax1])
            T_reverse_sequence[v_ax0, v_ax1] = A[v_ax0, T.if_then_else(B[v_ax0] <= 1 or B[v_ax0] <= v_ax1, v_ax1, T.if_then_else(5 < B[v_ax0], 4 - v_ax1, B[v_ax0] - v_ax1 - 1))]


@T.prim_func(s_tir=True)
def sequence_mask(A: T.Buffer((5, 3), "float32"), B: T.Buffer((3,), "int32"), T_sequence_mask: T.Buffer((5, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(5, 3):
        with T.sblock("T_sequence_mask"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(B[v_ax1], A[v_ax0, v_ax1])
            T.writes(T_sequence_mask[v_ax0, v_ax1])
            T_sequence_mask[v_ax0, v_ax1] = T.if_then_else(B[v_ax1] <= v_ax0, T.float32(0.0), A[v_ax0, v_ax1])


@T.prim_func(s_tir=True)
def trilu(A: T.Buffer((4, 5), "float32"), trilu: T.Buffer((4, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(4, 5):
        with T.sblock("trilu"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1])
            T.writes(trilu[v_i0, v_i1])
            trilu[v_i0, v_i1] = T.Select(v_i0 < v_i1, A[v_i0, v_i1], T.float32(0.0))


@T.prim_func(s_tir=True)
def layout_transform(A: T.Buffer((2, 4, 3), "float32"), T_layout_trans: T.Buffer((2, 2, 3, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, ax2, ax3 in T.grid(2, 2, 3, 2):
        with T.sblock("T_layout_trans"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1 * 2 + v_ax3, v_ax2])
            T.writes(T_layout_trans[v_ax0, v_ax1, v_ax2, v_ax3])
            T.sblock_attr({"dst_layout": "NCW2c", "input_shape": [2, 4, 3], "schedule_rule": "None", "src_layout": "NCW"})
            T_layout_trans[v_ax0, v_ax1, v_ax2, v_ax3] = T.if_then_else(v_ax0 < 2 and v_ax1 * 2 + v_ax3 < 4 and v_ax2 < 3, A[v_ax0, v_ax1 * 2 + v_ax3, v_ax2], T.float32(0.0))


@T.prim_func(s_tir=True)
def sliding_window(A: T.Buffer((T.int64(2), T.int64(9)), "float32"), T_sliding_window: T.Buffer((T.int64(2), T.int64(4), T.int64(3)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, ax2 in T.grid(T.int64(2), T.int64(4), T.int64(3)):
        with T.sblock("T_sliding_window"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[v_ax0, v_ax1 * T.int64(2) + v_ax2])
            T.writes(T_sliding_window[v_ax0, v_ax1, v_ax2])
            T_sliding_window[v_ax0, v_ax1, v_ax2] = A[v_ax0, v_ax1 * T.int64(2) + v_ax2]


@T.prim_func(s_tir=True)
def pad(A: T.Buffer((3, "n"), "float32"), PadInput: T.Buffer((4, n + 5), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(4, n + 5):
        with T.sblock("PadInput"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0 - 1, v_i1 - 2])
            T.writes(PadInput[v_i0, v_i1])
            PadInput[v_i0, v_i1] = T.if_then_else(1 <= v_i0 and v_i0 < 4 and 2 <= v_i1 and v_i1 < n + 2, A[v_i0 - 1, v_i1 - 2], T.float32(7.0))


@T.prim_func(s_tir=True)
def pad__random1(A: T.Buffer((3, "n"), "float32"), PadInput: T.Buffer((4, n + 5), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0_0, i0_1, i1_0 in T.grid(3, 2, (n + 7) // 3):
        for i1_1 in T.unroll(3):
            with T.sblock("PadInput_pad_const"):
                v_i0 = T.axis.spatial(4, i0_0 * 2 + i0_1)
                v_i1 = T.axis.spatial(n + 5, i1_0 * 3 + i1_1)
                T.where(i0_0 * 2 + i0_1 < 4 and i1_0 * 3 + i1_1 < n + 5)
                T.reads()
                T.writes(PadInput[v_i0, v_i1])
                PadInput[v_i0, v_i1] = T.float32(7.0)
    for i0_0 in T.unroll(1):
        for i0_1, i1 in T.grid(3, T.min(n + 5, n + 2) - 2):
            with T.sblock("PadInput"):
                v_i0 = T.axis.spatial(3, i0_0 * 3 + i0_1)
                v_i1 = T.axis.spatial(T.min(n + 5, n + 2) - 2, i1)
                T.where(i1 < n)
                T.reads(A[v_i0, v_i1])
                T.writes(PadInput[v_i0 + 1, v_i1 + 2])
                PadInput[v_i0 + 1, v_i1 + 2] = A[v_i0, v_i1]


@T.prim_func(s_tir=True)
def mirror_pad(A: T.Buffer((3, 4), "float32"), MirrorPadInput: T.Buffer((6, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(6, 7):
        with T.sblock("MirrorPadInput"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[0:3, 0:4])
            T.writes(MirrorPadInput[v_i0, v_i1])
            MirrorPadInput[v_i0, v_i1] = A[T.if_then_else(4 <= v_i0, 5 - v_i0, T.if_then_else(v_i0 < 1, 1 - v_i0, v_i0 - 1)), T.if_then_else(6 <= v_i1, 8 - v_i1, T.if_then_else(v_i1 < 2, 2 - v_i1, v_i1 - 2))]


@T.prim_func(s_tir=True)
def circular_pad(A: T.Buffer((T.int64(3), T.int64(4)), "float32"), CircularPadInput: T.Buffer((T.int64(6), T.int64(7)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(T.int64(6), T.int64(7)):
        with T.sblock("CircularPadInput"):
            v_i0 = T.axis.spatial(T.int64(6), i0)
            v_i1 = T.axis.spatial(T.int64(7), i1)
            T.reads(A[(v_i0 + T.int64(2)) % T.int64(3), (v_i1 + T.int64(2)) % T.int64(4)])
            T.writes(CircularPadInput[v_i0, v_i1])
            CircularPadInput[v_i0, v_i1] = A[(v_i0 + T.int64(2)) % T.int64(3), (v_i1 + T.int64(2)) % T.int64(4)]


@T.prim_func(s_tir=True)
def dilate(A: T.Buffer((3, 3), "float32"), DilatedInput: T.Buffer((5, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(5, 7):
        with T.sblock("DilatedInput"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0 // 2, v_i1 // 3])
            T.writes(DilatedInput[v_i0, v_i1])
            DilatedInput[v_i0, v_i1] = T.if_then_else(v_i0 % 2 == 0 and v_i1 % 3 == 0, A[v_i0 // 2, v_i1 // 3], T.float32(0.0))


@T.prim_func(s_tir=True)
def depth_to_space(A: T.Buffer((1, 8, 2, 2), "float32"), depth_to_space: T.Buffer((1, 2, 4, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, i2, i3 in T.grid(1, 2, 4, 4):
        with T.sblock("depth_to_space"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, T.truncmod(v_i2, 2) * 4 + T.truncmod(v_i3, 2) * 2 + v_i1, T.Div(v_i2, 2), T.Div(v_i3, 2)])
            T.writes(depth_to_space[v_i0, v_i1, v_i2, v_i3])
            depth_to_space[v_i0, v_i1, v_i2, v_i3] = A[v_i0, T.truncmod(v_i2, 2) * 4 + T.truncmod(v_i3, 2) * 2 + v_i1, T.Div(v_i2, 2), T.Div(v_i3, 2)]


@T.prim_func(s_tir=True)
def space_to_batch(A: T.Buffer((1, 3, 3, 2), "float32"), T_reshape: T.Buffer((T.int64(4), T.int64(2), T.int64(2), 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_pad = T.sblock_alloc_buffer((1, 4, 4, 2))
    T_reshape_1 = T.sblock_alloc_buffer((1, T.int64(2), T.int64(2), T.int64(2), T.int64(2), 2))
    T_transpose = T.sblock_alloc_buffer((T.int64(2), T.int64(2), 1, T.int64(2), T.int64(2), 2))
    for ax0, ax1, ax2, ax3 in T.grid(1, 4, 4, 2):
        with T.sblock("T_pad"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1 - 1, v_ax2, v_ax3])
            T.writes(T_pad[v_ax0, v_ax1, v_ax2, v_ax3])
            T_pad[v_ax0, v_ax1, v_ax2, v_ax3] = T.if_then_else(1 <= v_ax1 and v_ax2 < 3, A[v_ax0, v_ax1 - 1, v_ax2, v_ax3], T.float32(0.0))
    for ax0, ax1, ax2, ax3, ax4, ax5 in T.grid(1, T.int64(2), T.int64(2), T.int64(2), T.int64(2), 2):
        with T.sblock("T_reshape"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5 = T.axis.remap("SSSSSS", [ax0, ax1, ax2, ax3, ax4, ax5])
            T.reads(T_pad[T.int64(0), (v_ax1 * T.int64(2) + (v_ax3 * T.int64(2) + T.Cast("int64", v_ax5) // T.int64(2) + v_ax4) // T.int64(4) + v_ax2) % T.int64(4), (v_ax3 * T.int64(2) + T.Cast("int64", v_ax5) // T.int64(2) + v_ax4) % T.int64(4), T.Cast("int64", v_ax5) % T.int64(2)])
            T.writes(T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5])
            T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5] = T_pad[T.int64(0), (v_ax1 * T.int64(2) + (v_ax3 * T.int64(2) + T.Cast("int64", v_ax5) // T.int64(2) + v_ax4) // T.int64(4) + v_ax2) % T.int64(4), (v_ax3 * T.int64(2) + T.Cast("int64", v_ax5) // T.int64(2) + v_ax4) % T.int64(4), T.Cast("int64", v_ax5) % T.int64(2)]
    for ax0, ax1, ax2, ax3, ax4, ax5 in T.grid(T.int64(2), T.int64(2), 1, T.int64(2), T.int64(2), 2):
        with T.sblock("T_transpose"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5 = T.axis.remap("SSSSSS", [ax0, ax1, ax2, ax3, ax4, ax5])
            T.reads(T_reshape_1[v_ax2, v_ax3, v_ax0, v_ax4, v_ax1, v_ax5])
            T.writes(T_transpose[v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5])
            T_transpose[v_ax0, v_ax1, v_ax2, v_ax3, v_ax4, v_ax5] = T_reshape_1[v_ax2, v_ax3, v_ax0, v_ax4, v_ax1, v_ax5]
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(4), T.int64(2), T.int64(2), 2):
        with T.sblock("T_reshape_1"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(T_transpose[(((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) // T.int64(2) + v_ax0) % T.int64(4) // T.int64(2), (((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) // T.int64(2) + v_ax0) % T.int64(2), T.int64(0), ((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) % T.int64(2), (T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) % T.int64(2), T.Cast("int64", v_ax3) % T.int64(2)])
            T.writes(T_reshape[v_ax0, v_ax1, v_ax2, v_ax3])
            T_reshape[v_ax0, v_ax1, v_ax2, v_ax3] = T_transpose[(((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) // T.int64(2) + v_ax0) % T.int64(4) // T.int64(2), (((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) // T.int64(2) + v_ax0) % T.int64(2), T.int64(0), ((T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) // T.int64(2) + v_ax1) % T.int64(2), (T.Cast("int64", v_ax3) // T.int64(2) + v_ax2) % T.int64(2), T.Cast("int64", v_ax3) % T.int64(2)]


@T.prim_func(s_tir=True)
def scatter_elements(A: T.Buffer((T.int64(3), T.int64(5)), "float32", offset_factor=1), B: T.Buffer((T.int64(3), T.int64(4)), "int32", offset_factor=1), C: T.Buffer((T.int64(3), T.int64(4)), "float32", offset_factor=1), out_buf: T.Buffer((T.int64(3), T.int64(5)), "float32")):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("scatter_elements_generic"):
        T.reads()
        T.writes()
        T.attr({"pragma_scope": "seq"})
        for v in T.parallel(T.int64(15)):
            out_buf[v // T.int64(5), v % T.int64(5)] = A[v // T.int64(5), v % T.int64(5)]
        for v in T.parallel(T.int64(3)):
            for v_1 in range(T.int64(4)):
                out_buf[(v * T.int64(5) + T.Cast("int64", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] + T.Cast("int32", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] < 0) * 5)) // T.int64(5), (v * T.int64(5) + T.Cast("int64", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] + T.Cast("int32", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] < 0) * 5)) % T.int64(5)] = out_buf[(v * T.int64(5) + T.Cast("int64", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] + T.Cast("int32", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] < 0) * 5)) // T.int64(5), (v * T.int64(5) + T.Cast("int64", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] + T.Cast("int32", B[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)] < 0) * 5)) % T.int64(5)] + C[(v * T.int64(4) + v_1) // T.int64(4), (v * T.int64(4) + v_1) % T.int64(4)]


@T.prim_func(s_tir=True)
def scatter_nd(A: T.Buffer((4, 3), "float32", offset_factor=1), B: T.Buffer((1, 5), "int32", offset_factor=1), C: T.Buffer((5, 3), "float32", offset_factor=1), out_buf: T.Buffer((4, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("scatter_nd_generic"):
        T.reads()
        T.writes()
        T.attr({"pragma_scope": "seq"})
        for v in range(12):
            out_buf[v // 3, v % 3] = A[v // 3, v % 3]
        for v in range(5):
            for v_1 in T.parallel(3):
                out_buf[(v_1 + 3 * B[v // 5, v % 5]) // 3, (v_1 + 3 * B[v // 5, v % 5]) % 3] = T.max(out_buf[(v_1 + 3 * B[v // 5, v % 5]) // 3, (v_1 + 3 * B[v // 5, v % 5]) % 3], C[(v * 3 + v_1) // 3, (v * 3 + v_1) % 3])


@T.prim_func(s_tir=True)
def searchsorted(A: T.Buffer((T.int64(9),), "float32", offset_factor=1), B: T.Buffer((T.int64(2), T.int64(5)), "float32", offset_factor=1), searchsorted: T.Buffer((T.int64(2), T.int64(5)), "int64", offset_factor=1)):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("searchsorted"):
        T.reads()
        T.writes()
        for v in T.parallel(T.int64(10)):
            buffer: T.int64
            buffer_1: T.int64
            buffer = T.int64(0)
            buffer_1 = T.int64(9)
            while buffer < buffer_1:
                if A[buffer + (buffer_1 - buffer >> T.int64(1))] < B[v // T.int64(5), v % T.int64(5)]:
                    buffer = buffer + (buffer_1 - buffer >> T.int64(1)) + T.int64(1)
                else:
                    buffer_1 = buffer + (buffer_1 - buffer >> T.int64(1))
            searchsorted[v // T.int64(5), v % T.int64(5)] = buffer


@T.prim_func(s_tir=True)
def resize_nearest(A: T.Buffer((1, 2, 3, 4), "float32"), resize: T.Buffer((1, 2, 5, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, i2, i3 in T.grid(1, 2, 5, 7):
        with T.sblock("resize"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, 0:3, 0:4])
            T.writes(resize[v_i0, v_i1, v_i2, v_i3])
            resize[v_i0, v_i1, v_i2, v_i3] = A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.60000002384185791) * T.Cast("float32", v_i2) + T.float32(1.0000000000000001e-05))), 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.57142859697341919) * T.Cast("float32", v_i3) + T.float32(1.0000000000000001e-05))), 3), 0)]


@T.prim_func(s_tir=True)
def resize_linear(A: T.Buffer((T.int64(1), T.int64(2), T.int64(3), T.int64(4)), "float32"), resize: T.Buffer((T.int64(1), T.int64(2), 5, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, i2, i3 in T.grid(T.int64(1), T.int64(2), 5, 7):
        with T.sblock("resize"):
            v_i0 = T.axis.spatial(T.int64(1), i0)
            v_i1 = T.axis.spatial(T.int64(2), i1)
            v_i2, v_i3 = T.axis.remap("SS", [i2, i3])
            T.reads(A[v_i0, v_i1, T.int64(0):T.int64(3), T.int64(0):T.int64(4)])
            T.writes(resize[v_i0, v_i1, v_i2, v_i3])
            resize[v_i0, v_i1, v_i2, v_i3] = (A[v_i0, v_i1, T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))), T.int64(2)), T.int64(0)), T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))), T.int64(3)), T.int64(0))] * (T.float32(1.0) - ((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))), T.int64(2)), T.int64(0)), T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))) + T.int64(1), T.int64(3)), T.int64(0))] * ((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))))) * (T.float32(1.0) - ((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))))) + (A[v_i0, v_i1, T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))) + T.int64(1), T.int64(2)), T.int64(0)), T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))), T.int64(3)), T.int64(0))] * (T.float32(1.0) - ((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))) + T.int64(1), T.int64(2)), T.int64(0)), T.max(T.min(T.Cast("int64", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))) + T.int64(1), T.int64(3)), T.int64(0))] * ((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i3) + T.float32(0.5)) * T.float32(0.57142859697341919) - T.float32(0.5)))))) * ((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5) - T.Cast("float32", T.Cast("int32", T.floor((T.Cast("float32", v_i2) + T.float32(0.5)) * T.float32(0.60000002384185791) - T.float32(0.5)))))


@T.prim_func(s_tir=True)
def resize_cubic(A: T.Buffer((1, 2, 3, 4), "float32"), resize: T.Buffer((1, 2, 5, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, i2, i3 in T.grid(1, 2, 5, 7):
        with T.sblock("resize"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, 0:3, 0:4])
            T.writes(resize[v_i0, v_i1, v_i2, v_i3])
            resize[v_i0, v_i1, v_i2, v_i3] = (A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) - 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - 1, 3), 0)] * (T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - T.float32(2.0) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) - 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))), 3), 0)] * (T.float32(1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(2.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.0)) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) - 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 1, 3), 0)] * (T.float32(-1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.5) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(-0.75) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) - 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 2, 3), 0)] * (T.float32(0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))))) * (T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) - T.float32(2.0) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) + (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))))) + (A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))), 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - 1, 3), 0)] * (T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - T.float32(2.0) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))), 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))), 3), 0)] * (T.float32(1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(2.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.0)) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))), 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 1, 3), 0)] * (T.float32(-1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.5) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(-0.75) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))), 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 2, 3), 0)] * (T.float32(0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))))) * (T.float32(1.25) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) - T.float32(2.25) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) + T.float32(1.0)) + (A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - 1, 3), 0)] * (T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - T.float32(2.0) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))), 3), 0)] * (T.float32(1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(2.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.0)) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 1, 3), 0)] * (T.float32(-1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.5) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(-0.75) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 1, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 2, 3), 0)] * (T.float32(0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))))) * (T.float32(-1.25) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) + T.float32(1.5) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) - T.float32(-0.75) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) + (A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 2, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - 1, 3), 0)] * (T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) - T.float32(2.0) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 2, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))), 3), 0)] * (T.float32(1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(2.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.0)) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 2, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 1, 3), 0)] * (T.float32(-1.25) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(1.5) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) - T.float32(-0.75) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + A[v_i0, v_i1, T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) + 2, 2), 0), T.max(T.min(T.Cast("int32", T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) + 2, 3), 0)] * (T.float32(0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))) + T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3))) * (T.float32(0.5) * T.Cast("float32", v_i3) - T.floor(T.float32(0.5) * T.Cast("float32", v_i3)))))) * (T.float32(0.75) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))) + T.float32(-0.75) * ((T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2))) * (T.float32(0.5) * T.Cast("float32", v_i2) - T.floor(T.float32(0.5) * T.Cast("float32", v_i2)))))


@T.prim_func(s_tir=True)
def grid_sample(A: T.Buffer((1, 2, 4, 4), "float32"), B: T.Buffer((1, 2, 3, 3), "float32"), compute: T.Buffer((1, 2, 3, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for n, c, h, w in T.grid(1, 2, 3, 3):
        with T.sblock("compute"):
            v_n, v_c, v_h, v_w = T.axis.remap("SSSS", [n, c, h, w])
            T.reads(B[v_n, 0:2, v_h, v_w], A[v_n, v_c, 0:4, 0:4])
            T.writes(compute[v_n, v_c, v_h, v_w])
            compute[v_n, v_c, v_h, v_w] = T.if_then_else(0 <= T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and 0 <= T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 4 and T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 4, A[v_n, v_c, T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))), T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))], T.float32(0.0)) * (T.float32(1.0) - ((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))))) * (T.float32(1.0) - ((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))))) + T.if_then_else(0 <= T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and -1 <= T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 4 and T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 3, A[v_n, v_c, T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))), T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) + 1], T.float32(0.0)) * (T.float32(1.0) - ((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))))) * ((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))))) + T.if_then_else(-1 <= T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and 0 <= T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 3 and T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 4, A[v_n, v_c, T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) + 1, T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))], T.float32(0.0)) * ((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))))) * (T.float32(1.0) - ((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))))) + T.if_then_else(-1 <= T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and -1 <= T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) and T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 3 and T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) < 3, A[v_n, v_c, T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) + 1, T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))) + 1], T.float32(0.0)) * ((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 1, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0))))) * ((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0) - T.Cast("float32", T.Cast("int32", T.floor((B[v_n, 0, v_h, v_w] + T.float32(1.0)) * T.float32(3.0) / T.float32(2.0)))))


@T.prim_func(s_tir=True)
def affine_grid(A: T.Buffer((T.int64(1), T.int64(2), T.int64(3)), "float32"), compute: T.Buffer((T.int64(1), 2, 3, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for n, dim, i0, i1 in T.grid(T.int64(1), 2, 3, 4):
        with T.sblock("compute"):
            v_n = T.axis.spatial(T.int64(1), n)
            v_dim, v_i0, v_i1 = T.axis.remap("SSS", [dim, i0, i1])
            T.reads(A[v_n, v_dim, 0:3])
            T.writes(compute[v_n, v_dim, v_i0, v_i1])
            compute[v_n, v_dim, v_i0, v_i1] = A[v_n, v_dim, 2] + A[v_n, v_dim, 1] * (T.float32(-1.0) + T.Cast("float32", v_i0) * T.float32(0.99999994999999997)) + A[v_n, v_dim, 0] * (T.float32(-1.0) + T.Cast("float32", v_i1) * T.float32(0.66666663333333331))


@T.prim_func(s_tir=True)
def roi_align(A: T.Buffer((1, 2, 5, 5), "float32"), B: T.Buffer((2, 5), "float32"), compute: T.Buffer((2, 2, 2, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i, c, ph, pw in T.grid(2, 2, 2, 2):
        with T.sblock("compute_l1"):
            v_i, v_c, v_ph, v_pw = T.axis.remap("SSSS", [i, c, ph, pw])
            T.reads(B[v_i, 0:5], A[0, v_c, 0:5, 0:5])
            T.writes(compute[v_i, v_c, v_ph, v_pw])
            for rh, rw in T.grid(T.Cast("int32", T.ceil(T.max(B[v_i, 4] * T.float32(4.0) - B[v_i, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0))), T.Cast("int32", T.ceil(T.max(B[v_i, 3] * T.float32(4.0) - B[v_i, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))):
                with T.sblock("compute"):
                    v_i_1 = T.axis.spatial((v_i, v_i + 1), v_i)
                    v_c_1 = T.axis.spatial((v_c, v_c + 1), v_c)
                    v_ph_1 = T.axis.spatial((v_ph, v_ph + 1), v_ph)
                    v_pw_1 = T.axis.spatial((v_pw, v_pw + 1), v_pw)
                    v_rh, v_rw = T.axis.remap("RR", [rh, rw])
                    T.reads(B[T.min(v_i, v_i_1):T.min(v_i, v_i_1) + (T.max(v_i, v_i_1) + 1 - T.min(v_i, v_i_1)), 0:5], A[0, v_c_1, 0:5, 0:5])
                    T.writes(compute[v_i_1, v_c_1, v_ph_1, v_pw_1])
                    with T.init():
                        compute[v_i_1, v_c_1, v_ph_1, v_pw_1] = T.float32(0.0)
                    compute[v_i_1, v_c_1, v_ph_1, v_pw_1] = compute[v_i_1, v_c_1, v_ph_1, v_pw_1] + T.if_then_else(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))) < T.float32(-1.0) or B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))) < T.float32(-1.0) or T.float32(5.0) < B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))) or T.float32(5.0) < B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0), T.if_then_else(0 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 4 and 0 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 4, (T.float32(1.0) - (T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))))) * (T.float32(1.0) - (T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))))) * A[T.Cast("int32", B[v_i_1, 0]), v_c_1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))), T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))], T.float32(0.0)) + T.if_then_else(-1 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 3 and 0 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 4, (T.float32(1.0) - (T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))))) * (T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))))) * A[T.Cast("int32", B[v_i_1, 0]), v_c_1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) + 1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))], T.float32(0.0)) + T.if_then_else(0 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 4 and -1 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 3, (T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))))) * (T.float32(1.0) - (T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0))))))) * A[T.Cast("int32", B[v_i_1, 0]), v_c_1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))), T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) + 1], T.float32(0.0)) + T.if_then_else(-1 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 3 and -1 <= T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) and T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) <= 3, (T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))))) * (T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)) - T.Cast("float32", T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))))) * A[T.Cast("int32", B[v_i_1, 0]), v_c_1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 2] * T.float32(4.0) + T.Cast("float32", v_ph_1) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rh) + T.float32(0.5)) * (T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) + 1, T.Cast("int32", T.floor(T.min(T.max(B[v_i_1, 1] * T.float32(4.0) + T.Cast("float32", v_pw_1) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) + (T.Cast("float32", v_rw) + T.float32(0.5)) * (T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0)))), T.float32(0.0)), T.float32(4.0)))) + 1], T.float32(0.0))) / T.Cast("float32", T.Cast("int32", T.ceil(T.max(B[v_i_1, 4] * T.float32(4.0) - B[v_i_1, 2] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0))) * T.Cast("int32", T.ceil(T.max(B[v_i_1, 3] * T.float32(4.0) - B[v_i_1, 1] * T.float32(4.0), T.float32(1.0)) / T.float32(2.0))))


@T.prim_func(s_tir=True)
def get_valid_counts(data: T.Buffer((T.int64(2), T.int64(5), T.int64(6)), "float32"), valid_count: T.Buffer((T.int64(2),), "int32"), out_tensor: T.Buffer((T.int64(2), T.int64(5), T.int64(6)), "float32"), out_indices: T.Buffer((T.int64(2), T.int64(5)), "int32")):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("get_valid_counts"):
        T.reads()
        T.writes()
        for v in T.parallel(T.int64(2)):
            valid_count[v] = 0
            for v_1 in range(T.int64(5)):
                if data[v, v_1, 1] > T.float32(0.0) and data[v, v_1, 0] >= T.float32(0.0):
                    for v_2 in range(T.int64(6)):
                        out_tensor[v, valid_count[v], v_2] = data[v, v_1, v_2]
                    out_indices[v, valid_count[v]] = T.Cast("int32", v_1)
                    valid_count[v] = valid_count[v] + 1
            for v_1 in range(T.int64(5)):
                if v_1 >= T.Cast("int64", valid_count[v]):
                    for v_2 in range(T.int64(6)):
                        out_tensor[v, v_1, v_2] = T.Cast("float32", T.float32(-1.0))
                    out_indices[v, v_1] = -1
