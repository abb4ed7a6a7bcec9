# Printed by TVM 0.27.0.post1 for tools/translate/topi/generate.py.


@T.prim_func(s_tir=True)
def matmul(A: T.Buffer(("n", 9), "float32"), B: T.Buffer((9, 11), "float32"), T_matmul: T.Buffer((n, 11), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, k in T.grid(n, 11, 9):
        with T.sblock("T_matmul"):
            v_ax0, v_ax1, v_k = T.axis.remap("SSR", [ax0, ax1, k])
            T.reads(A[v_ax0, v_k], B[v_k, v_ax1])
            T.writes(T_matmul[v_ax0, v_ax1])
            with T.init():
                T_matmul[v_ax0, v_ax1] = T.float32(0.0)
            T_matmul[v_ax0, v_ax1] = T_matmul[v_ax0, v_ax1] + A[v_ax0, v_k] * B[v_k, v_ax1]


@T.prim_func(s_tir=True)
def matmul__random0(A: T.Buffer(("n", 9), "float32"), B: T.Buffer((9, 11), "float32"), T_matmul: T.Buffer((n, 11), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0_0_0_0, ax0_0_0_1, ax0_0_1, ax0_1 in T.grid(2, 1, (n + 7) // 8, 4):
        for ax1_k_fused_0_init, ax1_k_fused_1_init in T.grid(33, 3):
            with T.sblock("T_matmul_init"):
                v_ax0 = T.axis.spatial(n, (ax0_0_0_0 * ((n + 7) // 8) + ax0_0_0_1 * ((n + 7) // 8) + ax0_0_1) * 4 + ax0_1)
                v_ax1 = T.axis.spatial(11, (ax1_k_fused_0_init * 3 + ax1_k_fused_1_init) // 9)
                T.where(((ax0_0_0_0 + ax0_0_0_1) * ((n + 7) // 8) + ax0_0_1) * 4 + ax0_1 < n and (ax0_0_0_0 + ax0_0_0_1) * ((n + 7) // 8) + ax0_0_1 < (n + 3) // 4)
                T.reads()
                T.writes(T_matmul[v_ax0, v_ax1])
                T_matmul[v_ax0, v_ax1] = T.float32(0.0)
        for ax1_k_fused_0, ax1_k_fused_1 in T.grid(33, 3):
            with T.sblock("T_matmul_update"):
                v_ax0 = T.axis.spatial(n, (ax0_0_0_0 * ((n + 7) // 8) + ax0_0_0_1 * ((n + 7) // 8) + ax0_0_1) * 4 + ax0_1)
                v_ax1 = T.axis.spatial(11, (ax1_k_fused_0 * 3 + ax1_k_fused_1) // 9)
                v_k = T.axis.reduce(9, (ax1_k_fused_0 * 3 + ax1_k_fused_1) % 9)
                T.where(((ax0_0_0_0 + ax0_0_0_1) * ((n + 7) // 8) + ax0_0_1) * 4 + ax0_1 < n and (ax0_0_0_0 + ax0_0_0_1) * ((n + 7) // 8) + ax0_0_1 < (n + 3) // 4)
                T.reads(T_matmul[v_ax0, v_ax1], A[v_ax0, v_k], B[v_k, v_ax1])
                T.writes(T_matmul[v_ax0, v_ax1])
                T_matmul[v_ax0, v_ax1] = T_matmul[v_ax0, v_ax1] + A[v_ax0, v_k] * B[v_k, v_ax1]


@T.prim_func(s_tir=True)
def matmul__random1(A: T.Buffer(("n", 9), "float32"), B: T.Buffer((9, 11), "float32"), T_matmul: T.Buffer((n, 11), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_global = T.sblock_alloc_buffer((n, 9))
    A_global_global = T.sblock_alloc_buffer((n, 9))
    for k_0, k_1, ax0_0 in T.grid(5, 2, (n + 1) // 2):
        for ax0_1 in T.serial(2, annotations={"pragma_auto_unroll_max_step": 16}):
            with T.sblock("A_global"):
                v0 = T.axis.spatial(n, ax0_0 * 2 + ax0_1)
                v1 = T.axis.spatial(9, k_0 * 2 + k_1)
                T.where(k_0 * 2 + k_1 < 9 and ax0_0 * 2 + ax0_1 < n)
                T.reads(A[v0, v1])
                T.writes(A_global[v0, v1])
                A_global[v0, v1] = A[v0, v1]
            for ax0 in range(1):
                for ax1 in T.vectorized(1):
                    with T.sblock("A_global_global"):
                        v0 = T.axis.spatial(n, ax0_0 * 2 + ax0_1 + ax0)
                        v1 = T.axis.spatial(9, k_0 * 2 + k_1 + ax1)
                        T.where(k_0 * 2 + k_1 < 9 and ax0_0 * 2 + ax0_1 < n)
                        T.reads(A_global[v0, v1])
                        T.writes(A_global_global[v0, v1])
                        T.sblock_attr({"buffer_dim_align": [[0, 0, 8, 1]]})
                        A_global_global[v0, v1] = A_global[v0, v1]
            for ax1 in range(11):
                with T.sblock("T_matmul"):
                    v_ax0 = T.axis.spatial(n, ax0_0 * 2 + ax0_1)
                    v_ax1 = T.axis.spatial(11, ax1)
                    v_k = T.axis.reduce(9, k_0 * 2 + k_1)
                    T.where(k_0 * 2 + k_1 < 9 and ax0_0 * 2 + ax0_1 < n)
                    T.reads(A_global_global[v_ax0, v_k], B[v_k, v_ax1])
                    T.writes(T_matmul[v_ax0, v_ax1])
                    with T.init():
                        T_matmul[v_ax0, v_ax1] = T.float32(0.0)
                    T_matmul[v_ax0, v_ax1] = T_matmul[v_ax0, v_ax1] + A_global_global[v_ax0, v_k] * B[v_k, v_ax1]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def matmul__cuda_matmul(A: T.Buffer((n, T.int64(9)), "float32"), B: T.Buffer((T.int64(9), T.int64(11)), "float32"), T_matmul: T.Buffer((n, T.int64(11)), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_reindex_pad_local = T.sblock_alloc_buffer((T.int64(1), (n + T.int64(31)) // T.int64(32) * T.int64(32), T.int64(64)), scope="local")
    A_reindex_pad_shared = T.sblock_alloc_buffer((T.int64(1), (n + T.int64(31)) // T.int64(32) * T.int64(32), T.int64(16)), scope="shared")
    B_reindex_pad_shared = T.sblock_alloc_buffer((T.int64(1), T.int64(64), T.int64(16)), scope="shared")
    for ax0_ax2_0_fused in T.thread_binding(T.int64(1), thread="blockIdx.y"):
        for ax1_0 in T.thread_binding((n + T.int64(31)) // T.int64(32), thread="blockIdx.x"):
            for ax2_1 in T.thread_binding(T.int64(1), thread="vthread.y"):
                for ax1_1 in T.thread_binding(T.int64(1), thread="vthread.x"):
                    for ax2_2 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                        for ax1_2 in T.thread_binding(T.int64(8), thread="threadIdx.x", annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                            for ax1_3_init, ax2_3_0_init in T.grid(T.int64(4), T.int64(2)):
                                for ax2_3_1_init in T.vectorized(T.int64(2)):
                                    with T.sblock("T_matmul_init"):
                                        v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                        v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_1 * T.int64(32) + ax1_2 * T.int64(4) + ax1_3_init)
                                        v2 = T.axis.spatial(T.int64(64), ax2_1 * T.int64(64) + ax2_2 * T.int64(4) + ax2_3_0_init * T.int64(2) + ax2_3_1_init)
                                        T.reads()
                                        T.writes(T_matmul_reindex_pad_local[T.int64(0), v1, v2])
                                        T_matmul_reindex_pad_local[T.int64(0), v1, v2] = T.float32(0.0)
                            for ax3_0 in range(T.int64(1)):
                                for ax0_ax1_ax2_fused_0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                                    for ax0_ax1_ax2_fused_1 in T.thread_binding(T.int64(8), thread="threadIdx.x"):
                                        for ax0_ax1_ax2_fused_2 in range(T.int64(2)):
                                            for ax0_ax1_ax2_fused_3 in T.vectorized(T.int64(2)):
                                                with T.sblock("A_reindex_pad_shared"):
                                                    v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                                    v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + (ax0_ax1_ax2_fused_0 * T.int64(32) + ax0_ax1_ax2_fused_1 * T.int64(4) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) // T.int64(16))
                                                    v2 = T.axis.spatial(T.int64(16), (ax0_ax1_ax2_fused_0 * T.int64(32) + ax0_ax1_ax2_fused_1 * T.int64(4) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) % T.int64(16))
                                                    T.reads(A[v1, v2])
                                                    T.writes(A_reindex_pad_shared[v0, v1, v2])
                                                    T.sblock_attr({"buffer_dim_align": [[0, 1, 8, 2]]})
                                                    A_reindex_pad_shared[v0, v1, v2] = T.if_then_else(v1 < n and v2 < T.int64(9), A[v1, v2], T.float32(0.0))
                                for ax0_ax1_ax2_fused_0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                                    for ax0_ax1_ax2_fused_1 in T.thread_binding(T.int64(8), thread="threadIdx.x"):
                                        for ax0_ax1_ax2_fused_2 in range(T.int64(4)):
                                            for ax0_ax1_ax2_fused_3 in T.vectorized(T.int64(2)):
                                                with T.sblock("B_reindex_pad_shared"):
                                                    v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                                    v1 = T.axis.spatial(T.int64(64), (ax0_ax1_ax2_fused_0 * T.int64(64) + ax0_ax1_ax2_fused_1 * T.int64(8) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) // T.int64(16))
                                                    v2 = T.axis.spatial(T.int64(16), (ax0_ax1_ax2_fused_0 * T.int64(64) + ax0_ax1_ax2_fused_1 * T.int64(8) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) % T.int64(16))
                                                    T.reads(B[v2, v1])
                                                    T.writes(B_reindex_pad_shared[v0, v1, v2])
                                                    T.sblock_attr({"buffer_dim_align": [[0, 1, 8, 2]]})
                                                    B_reindex_pad_shared[v0, v1, v2] = T.if_then_else(v1 < T.int64(11) and v2 < T.int64(9), B[v2, v1], T.float32(0.0))
                                for ax3_1, ax1_3, ax2_3_0 in T.grid(T.int64(16), T.int64(4), T.int64(2)):
                                    for ax2_3_1 in T.vectorized(T.int64(2)):
                                        with T.sblock("T_matmul_update"):
                                            v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                            v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_1 * T.int64(32) + ax1_2 * T.int64(4) + ax1_3)
                                            v2 = T.axis.spatial(T.int64(64), ax2_1 * T.int64(64) + ax2_2 * T.int64(4) + ax2_3_0 * T.int64(2) + ax2_3_1)
                                            v3 = T.axis.reduce(T.int64(16), ax3_0 * T.int64(16) + ax3_1)
                                            T.reads(T_matmul_reindex_pad_local[T.int64(0), v1, v2], A_reindex_pad_shared[T.int64(0), v1, v3], B_reindex_pad_shared[T.int64(0), v2, v3])
                                            T.writes(T_matmul_reindex_pad_local[T.int64(0), v1, v2])
                                            T_matmul_reindex_pad_local[T.int64(0), v1, v2] = T_matmul_reindex_pad_local[T.int64(0), v1, v2] + A_reindex_pad_shared[T.int64(0), v1, v3] * B_reindex_pad_shared[T.int64(0), v2, v3]
                            for ax0, ax1, ax2_0 in T.grid(T.int64(1), T.int64(4), T.int64(2)):
                                for ax2_1_1 in T.vectorized(T.int64(2)):
                                    with T.sblock("T_matmul_reindex_pad_local"):
                                        v0 = T.axis.spatial(T.int64(1), ax0)
                                        v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_2 * T.int64(4) + ax1)
                                        v2 = T.axis.spatial(T.int64(64), ax2_2 * T.int64(4) + ax2_0 * T.int64(2) + ax2_1_1)
                                        T.where(ax1_0 * T.int64(32) + ax1_2 * T.int64(4) + ax1 < n and ax2_2 * T.int64(4) + ax2_0 * T.int64(2) + ax2_1_1 < T.int64(11))
                                        T.reads(T_matmul_reindex_pad_local[v0, v1, v2])
                                        T.writes(T_matmul[v1, v2])
                                        T_matmul[v1, v2] = T_matmul_reindex_pad_local[v0, v1, v2]


@T.prim_func(s_tir=True)
def dense_bias(A: T.Buffer((T.int64(5), T.int64(12)), "float32"), B: T.Buffer((T.int64(7), T.int64(12)), "float32"), C: T.Buffer((T.int64(7),), "float32"), T_add: T.Buffer((T.int64(5), T.int64(7)), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_NT = T.sblock_alloc_buffer((T.int64(5), T.int64(7)))
    compute = T.sblock_alloc_buffer((T.int64(7),))
    for i0, i1, k in T.grid(T.int64(5), T.int64(7), T.int64(12)):
        with T.sblock("T_matmul_NT"):
            v_i0 = T.axis.spatial(T.int64(5), i0)
            v_i1 = T.axis.spatial(T.int64(7), i1)
            v_k = T.axis.reduce(T.int64(12), k)
            T.reads(A[v_i0, v_k], B[v_i1, v_k])
            T.writes(T_matmul_NT[v_i0, v_i1])
            with T.init():
                T_matmul_NT[v_i0, v_i1] = T.float32(0.0)
            T_matmul_NT[v_i0, v_i1] = T_matmul_NT[v_i0, v_i1] + A[v_i0, v_k] * B[v_i1, v_k]
    for i0 in range(T.int64(7)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(7), i0)
            T.reads(C[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = C[v_i0]
    for ax0, ax1 in T.grid(T.int64(5), T.int64(7)):
        with T.sblock("T_add"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(T_matmul_NT[v_ax0, v_ax1], compute[v_ax1])
            T.writes(T_add[v_ax0, v_ax1])
            T_add[v_ax0, v_ax1] = T_matmul_NT[v_ax0, v_ax1] + compute[v_ax1]


@T.prim_func(s_tir=True)
def dense_f16(A: T.Buffer(("n", 32), "float16"), B: T.Buffer((12, 32), "float16"), T_matmul_NT: T.Buffer((n, 12), "float16")):
    n = T.int32()
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, k in T.grid(n, 12, 32):
        with T.sblock("T_matmul_NT"):
            v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
            T.reads(A[v_i0, v_k], B[v_i1, v_k])
            T.writes(T_matmul_NT[v_i0, v_i1])
            with T.init():
                T_matmul_NT[v_i0, v_i1] = T.float16(0.0)
            T_matmul_NT[v_i0, v_i1] = T_matmul_NT[v_i0, v_i1] + A[v_i0, v_k] * B[v_i1, v_k]


@T.prim_func(s_tir=True)
def dense_f16__random0(A: T.Buffer(("n", 32), "float16"), B: T.Buffer((12, 32), "float16"), T_matmul_NT: T.Buffer((n, 12), "float16")):
    n = T.int32()
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_NT_global = T.sblock_alloc_buffer((n, 12), "float16")
    A_local = T.sblock_alloc_buffer((n, 32), "float16", scope="local")
    T_matmul_NT_global_local = T.sblock_alloc_buffer((n, 12), "float16", scope="local")
    for i0_0 in T.parallel((n + 3) // 4):
        for i0_1 in range(4):
            for ax0 in range(32):
                with T.sblock("A_local"):
                    v0 = T.axis.spatial(n, i0_0 * 4 + i0_1)
                    v1 = T.axis.spatial(32, ax0)
                    T.where(i0_0 * 4 + i0_1 < n)
                    T.reads(A[v0, v1])
                    T.writes(A_local[v0, v1])
                    A_local[v0, v1] = A[v0, v1]
            for i1_0 in T.serial(3, annotations={"pragma_auto_unroll_max_step": 16}):
                for i1_1 in range(4):
                    for k in range(32):
                        with T.sblock("T_matmul_NT"):
                            v_i0 = T.axis.spatial(n, i0_0 * 4 + i0_1)
                            v_i1 = T.axis.spatial(12, i1_0 * 4 + i1_1)
                            v_k = T.axis.reduce(32, k)
                            T.where(i0_0 * 4 + i0_1 < n)
                            T.reads(A_local[v_i0, v_k], B[v_i1, v_k])
                            T.writes(T_matmul_NT_global[v_i0, v_i1])
                            with T.init():
                                T_matmul_NT_global[v_i0, v_i1] = T.float16(0.0)
                            T_matmul_NT_global[v_i0, v_i1] = T_matmul_NT_global[v_i0, v_i1] + A_local[v_i0, v_k] * B[v_i1, v_k]
                    for ax0, ax1 in T.grid(1, 1):
                        with T.sblock("T_matmul_NT_global_local"):
                            v0 = T.axis.spatial(n, i0_0 * 4 + i0_1 + ax0)
                            v1 = T.axis.spatial(12, i1_0 * 4 + i1_1 + ax1)
                            T.where(i0_0 * 4 + i0_1 < n)
                            T.reads(T_matmul_NT_global[v0, v1])
                            T.writes(T_matmul_NT_global_local[v0, v1])
                            T_matmul_NT_global_local[v0, v1] = T_matmul_NT_global[v0, v1]
                    with T.sblock("T_matmul_NT_global"):
                        v0 = T.axis.spatial(n, i0_0 * 4 + i0_1)
                        v1 = T.axis.spatial(12, i1_0 * 4 + i1_1)
                        T.where(i0_0 * 4 + i0_1 < n)
                        T.reads(T_matmul_NT_global_local[v0, v1])
                        T.writes(T_matmul_NT[v0, v1])
                        T_matmul_NT[v0, v1] = T_matmul_NT_global_local[v0, v1]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def dense_f16__cuda_lowbatchgemv(A: T.Buffer((n, T.int64(32)), "float16"), B: T.Buffer((T.int64(12), T.int64(32)), "float16"), T_matmul_NT: T.Buffer((n, T.int64(12)), "float16")):
    T.func_attr({"layout_free_buffers": [1], "tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_NT_pad_local = T.sblock_alloc_buffer(((n + T.int64(3)) // T.int64(4) * T.int64(4), T.int64(12)), "float16", scope="local")
    T_matmul_NT_pad_rf_local = T.sblock_alloc_buffer((T.int64(32), (n + T.int64(3)) // T.int64(4) * T.int64(4), T.int64(12)), "float16", scope="local")
    T_matmul_NT_pad_rf_local_1 = T.sblock_alloc_buffer((T.int64(32), (n + T.int64(3)) // T.int64(4) * T.int64(4), T.int64(12)), "float16", scope="local")
    for ax0_0 in T.thread_binding((n + T.int64(3)) // T.int64(4), thread="blockIdx.y"):
        for ax1_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
            for ax1_fused_1 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                for ax2_fused_1_ax2_fused_3_fused_0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                    for ax0_1_init, ax1_fused_2_init in T.grid(T.int64(4), T.int64(2)):
                        for ax2_fused_1_ax2_fused_3_fused_1_init in T.vectorized(T.int64(1)):
                            with T.sblock("T_matmul_NT_rf_init"):
                                vax2_fused_1_ax2_fused_3_fused = T.axis.spatial(T.int64(32), ax2_fused_1_ax2_fused_3_fused_0 + ax2_fused_1_ax2_fused_3_fused_1_init)
                                v0 = T.axis.spatial((n + T.int64(3)) // T.int64(4) * T.int64(4), ax0_0 * T.int64(4) + ax0_1_init)
                                v1 = T.axis.spatial(T.int64(12), ax1_fused_0 * T.int64(32) + ax1_fused_1 * T.int64(2) + ax1_fused_2_init)
                                T.where((ax1_fused_0 * T.int64(16) + ax1_fused_1) * T.int64(2) + ax1_fused_2_init < T.int64(12))
                                T.reads()
                                T.writes(T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1])
                                T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1] = T.float16(0.0)
                    for ax2_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                        for ax0_1, ax1_fused_2, ax2_fused_2 in T.grid(T.int64(4), T.int64(2), T.int64(1)):
                            for ax2_fused_1_ax2_fused_3_fused_1 in T.vectorized(T.int64(1)):
                                with T.sblock("T_matmul_NT_rf_update"):
                                    vax2_fused_1_ax2_fused_3_fused = T.axis.spatial(T.int64(32), ax2_fused_1_ax2_fused_3_fused_0 + ax2_fused_1_ax2_fused_3_fused_1)
                                    v0 = T.axis.spatial((n + T.int64(3)) // T.int64(4) * T.int64(4), ax0_0 * T.int64(4) + ax0_1)
                                    v1 = T.axis.spatial(T.int64(12), ax1_fused_0 * T.int64(32) + ax1_fused_1 * T.int64(2) + ax1_fused_2)
                                    vax2_fused_0, vax2_fused_2 = T.axis.remap("RR", [ax2_fused_0, ax2_fused_2])
                                    T.where((ax1_fused_0 * T.int64(16) + ax1_fused_1) * T.int64(2) + ax1_fused_2 < T.int64(12))
                                    T.reads(T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1], A[v0, vax2_fused_0 * T.int64(32) + vax2_fused_1_ax2_fused_3_fused + vax2_fused_2], B[v1, vax2_fused_0 * T.int64(32) + vax2_fused_1_ax2_fused_3_fused + vax2_fused_2])
                                    T.writes(T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1])
                                    T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1] = T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused, v0, v1] + T.if_then_else(v0 < n, A[v0, vax2_fused_0 * T.int64(32) + vax2_fused_1_ax2_fused_3_fused + vax2_fused_2], T.float16(0.0)) * B[v1, vax2_fused_0 * T.int64(32) + vax2_fused_1_ax2_fused_3_fused + vax2_fused_2]
            for ax3_fused_0_ax3_fused_1_fused in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                for ax0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                    for ax3_fused_2_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                        for ax2 in range(T.int64(4)):
                            for ax3_fused_2_1 in T.vectorized(T.int64(2)):
                                with T.sblock("T_matmul_NT_rf_init"):
                                    vax2_fused_1_ax2_fused_3_fused_0 = T.axis.spatial(T.int64(32), ax0)
                                    v0 = T.axis.spatial((n + T.int64(3)) // T.int64(4) * T.int64(4), ax0_0 * T.int64(4) + ax2)
                                    v1 = T.axis.spatial(T.int64(12), ax3_fused_0_ax3_fused_1_fused * T.int64(2) + ax3_fused_2_0 * T.int64(2) + ax3_fused_2_1)
                                    T.where((T.Mul(T.int64(0), T.int64(16)) + ax3_fused_0_ax3_fused_1_fused % T.int64(16)) * T.int64(2) + (ax3_fused_2_0 * T.int64(2) + ax3_fused_2_1) < T.int64(12))
                                    T.reads()
                                    T.writes(T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1])
                                    T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1] = T.float16(0.0)
                                for ax1 in range(T.int64(1)):
                                    with T.sblock("T_matmul_NT_rf_update"):
                                        vax2_fused_1_ax2_fused_3_fused_0, vax2_fused_1_ax2_fused_3_fused_1 = T.axis.remap("SR", [ax0, ax1])
                                        v0 = T.axis.spatial((n + T.int64(3)) // T.int64(4) * T.int64(4), ax0_0 * T.int64(4) + ax2)
                                        v1 = T.axis.spatial(T.int64(12), ax3_fused_0_ax3_fused_1_fused * T.int64(2) + ax3_fused_2_0 * T.int64(2) + ax3_fused_2_1)
                                        T.where((T.Mul(T.int64(0), T.int64(16)) + ax3_fused_0_ax3_fused_1_fused % T.int64(16)) * T.int64(2) + (ax3_fused_2_0 * T.int64(2) + ax3_fused_2_1) < T.int64(12))
                                        T.reads(T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1], T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused_0 + vax2_fused_1_ax2_fused_3_fused_1, v0, v1])
                                        T.writes(T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1])
                                        T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1] = T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1] + T_matmul_NT_pad_rf_local[vax2_fused_1_ax2_fused_3_fused_0 + vax2_fused_1_ax2_fused_3_fused_1, v0, v1]
            for ax2_fused_2, ax1 in T.grid(T.int64(2), T.int64(4)):
                for ax2_fused_0_ax2_fused_1_fused in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                    for ax0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                        with T.sblock("T_matmul_NT"):
                            vax2_fused_1_ax2_fused_3_fused_0 = T.axis.reduce(T.int64(32), ax0)
                            v0 = T.axis.spatial((n + T.int64(3)) // T.int64(4) * T.int64(4), ax0_0 * T.int64(4) + ax1)
                            v1 = T.axis.spatial(T.int64(12), ax2_fused_0_ax2_fused_1_fused * T.int64(2) + ax2_fused_2)
                            T.where((T.Mul(T.int64(0), T.int64(16)) + ax2_fused_0_ax2_fused_1_fused % T.int64(16)) * T.int64(2) + ax2_fused_2 < T.int64(12))
                            T.reads(T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1])
                            T.writes(T_matmul_NT_pad_local[v0, v1])
                            with T.init():
                                T_matmul_NT_pad_local[v0, v1] = T.float16(0.0)
                            T_matmul_NT_pad_local[v0, v1] = T_matmul_NT_pad_local[v0, v1] + T_matmul_NT_pad_rf_local_1[vax2_fused_1_ax2_fused_3_fused_0, v0, v1]
            for ax0 in range(T.int64(4)):
                for ax1_fused_0_ax1_fused_1_fused in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                    for ax1_fused_2 in range(T.int64(2)):
                        with T.sblock("T_matmul_NT_pad"):
                            v0 = T.axis.spatial(n, ax0_0 * T.int64(4) + ax0)
                            v1 = T.axis.spatial(T.int64(12), ax1_fused_0_ax1_fused_1_fused * T.int64(2) + ax1_fused_2)
                            T.where((ax0_0 - (n + T.int64(3)) // T.int64(4) < T.int64(0) or ax0_0 * T.int64(4) + ax0 == T.int64(0)) and ax0_0 * T.int64(4) + ax0 < n and (T.Mul(T.int64(0), T.int64(16)) + ax1_fused_0_ax1_fused_1_fused % T.int64(16)) * T.int64(2) + ax1_fused_2 < T.int64(12))
                            T.reads(T_matmul_NT_pad_local[v0, v1])
                            T.writes(T_matmul_NT[v0, v1])
                            T_matmul_NT[v0, v1] = T_matmul_NT_pad_local[v0, v1]


@T.prim_func(s_tir=True)
def dense_int8(A: T.Buffer((5, 16), "uint8"), B: T.Buffer((6, 16), "int8"), T_matmul_NT: T.Buffer((5, 6), "int32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, k in T.grid(5, 6, 16):
        with T.sblock("T_matmul_NT"):
            v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
            T.reads(A[v_i0, v_k], B[v_i1, v_k])
            T.writes(T_matmul_NT[v_i0, v_i1])
            with T.init():
                T_matmul_NT[v_i0, v_i1] = 0
            T_matmul_NT[v_i0, v_i1] = T_matmul_NT[v_i0, v_i1] + T.Cast("int32", A[v_i0, v_k]) * T.Cast("int32", B[v_i1, v_k])


@T.prim_func(s_tir=True)
def gemv(A: T.Buffer((1, 32), "float32"), B: T.Buffer((16, 32), "float32"), T_matmul_NT: T.Buffer((1, 16), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, k in T.grid(1, 16, 32):
        with T.sblock("T_matmul_NT"):
            v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
            T.reads(A[v_i0, v_k], B[v_i1, v_k])
            T.writes(T_matmul_NT[v_i0, v_i1])
            with T.init():
                T_matmul_NT[v_i0, v_i1] = T.float32(0.0)
            T_matmul_NT[v_i0, v_i1] = T_matmul_NT[v_i0, v_i1] + A[v_i0, v_k] * B[v_i1, v_k]


@T.prim_func(s_tir=True)
def gemv__cuda_gemv(A: T.Buffer((T.int64(1), T.int64(32)), "float32"), B: T.Buffer((T.int64(16), T.int64(32)), "float32"), T_matmul_NT: T.Buffer((T.int64(1), T.int64(16)), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_NT_rf_local = T.sblock_alloc_buffer((T.int64(32), T.int64(1), T.int64(16)), scope="local")
    T_matmul_NT_rf_local_1 = T.sblock_alloc_buffer((T.int64(32), T.int64(1), T.int64(16)), scope="local")
    B_local = T.sblock_alloc_buffer((T.int64(16), T.int64(32)), scope="local")
    A_shared = T.sblock_alloc_buffer((T.int64(1), T.int64(32)), scope="shared")
    for u_fused_ax0_fused_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
        for u_fused_ax0_fused_fused_1 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
            for ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                for ax0 in range(T.int64(1)):
                    for ax1_0 in T.serial(T.int64(1), annotations={"pragma_unroll_explicit": 256, "pragma_vectorize": 1}):
                        for ax1_1 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                            for ax1_2 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                                for ax1_3 in T.vectorized(T.int64(1)):
                                    with T.sblock("A_shared"):
                                        v0 = T.axis.spatial(T.int64(1), ax0)
                                        v1 = T.axis.spatial(T.int64(32), ax1_0 * T.int64(512) + ax1_1 * T.int64(32) + ax1_2 + ax1_3)
                                        T.where((ax1_0 * T.int64(16) + ax1_1) * T.int64(32) + ax1_2 + ax1_3 < T.int64(32))
                                        T.reads(A[v0, v1])
                                        T.writes(A_shared[v0, v1])
                                        A_shared[v0, v1] = A[v0, v1]
                for u_fused_ax0_fused_fused_2_init in range(T.int64(1)):
                    for ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1_init in T.vectorized(T.int64(1)):
                        with T.sblock("T_matmul_NT_rf_init"):
                            vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused = T.axis.spatial(T.int64(32), ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 + ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1_init)
                            v0 = T.axis.spatial(T.int64(16), u_fused_ax0_fused_fused_0 * T.int64(16) + u_fused_ax0_fused_fused_1 + u_fused_ax0_fused_fused_2_init)
                            T.reads()
                            T.writes(T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0])
                            T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0] = T.float32(0.0)
                for ax1_fused_u_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    for ax0_ax1_fused_0 in range(T.int64(1)):
                        for ax0_ax1_fused_1 in T.vectorized(T.int64(1)):
                            with T.sblock("B_local"):
                                v0, v1 = T.axis.remap("SS", [u_fused_ax0_fused_fused_1, ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0])
                                T.reads(B[v0, v1])
                                T.writes(B_local[v0, v1])
                                B_local[v0, v1] = B[v0, v1]
                    for u_fused_ax0_fused_fused_2, ax1_fused_u_fused_2 in T.grid(T.int64(1), T.int64(1)):
                        for ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1 in T.vectorized(T.int64(1)):
                            with T.sblock("T_matmul_NT_rf_update"):
                                vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused = T.axis.spatial(T.int64(32), ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 + ax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1)
                                v0 = T.axis.spatial(T.int64(16), u_fused_ax0_fused_fused_0 * T.int64(16) + u_fused_ax0_fused_fused_1 + u_fused_ax0_fused_fused_2)
                                vax1_fused_u_fused_0, vax1_fused_u_fused_2 = T.axis.remap("RR", [ax1_fused_u_fused_0, ax1_fused_u_fused_2])
                                T.reads(T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0], A_shared[T.int64(0), vax1_fused_u_fused_0 * T.int64(32) + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused + vax1_fused_u_fused_2], B_local[v0, vax1_fused_u_fused_0 * T.int64(32) + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused + vax1_fused_u_fused_2])
                                T.writes(T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0])
                                T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0] = T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused, T.int64(0), v0] + A_shared[T.int64(0), vax1_fused_u_fused_0 * T.int64(32) + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused + vax1_fused_u_fused_2] * B_local[v0, vax1_fused_u_fused_0 * T.int64(32) + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused + vax1_fused_u_fused_2]
        for ax2_fused_0_ax2_fused_1_fused in T.thread_binding(T.int64(16), thread="threadIdx.y"):
            for ax0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                for ax2_fused_2_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    for ax2_fused_2_1 in T.vectorized(T.int64(1)):
                        with T.sblock("T_matmul_NT_rf_init"):
                            vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 = T.axis.spatial(T.int64(32), ax0)
                            v0 = T.axis.spatial(T.int64(16), ax2_fused_0_ax2_fused_1_fused + ax2_fused_2_0 + ax2_fused_2_1)
                            T.reads()
                            T.writes(T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0])
                            T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0] = T.float32(0.0)
                        for ax1 in range(T.int64(1)):
                            with T.sblock("T_matmul_NT_rf_update"):
                                vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1 = T.axis.remap("SR", [ax0, ax1])
                                v0 = T.axis.spatial(T.int64(16), ax2_fused_0_ax2_fused_1_fused + ax2_fused_2_0 + ax2_fused_2_1)
                                T.reads(T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0], T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1, T.int64(0), v0])
                                T.writes(T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0])
                                T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0] = T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0] + T_matmul_NT_rf_local[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 + vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_1, T.int64(0), v0]
        for ax1_fused_2 in range(T.int64(1)):
            for ax1_fused_0_ax1_fused_1_fused in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                for ax0 in T.thread_binding(T.int64(32), thread="threadIdx.x"):
                    with T.sblock("T_matmul_NT"):
                        vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0 = T.axis.reduce(T.int64(32), ax0)
                        v0 = T.axis.spatial(T.int64(16), ax1_fused_0_ax1_fused_1_fused + ax1_fused_2)
                        T.reads(T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0])
                        T.writes(T_matmul_NT[T.int64(0), v0])
                        with T.init():
                            T_matmul_NT[T.int64(0), v0] = T.float32(0.0)
                        T_matmul_NT[T.int64(0), v0] = T_matmul_NT[T.int64(0), v0] + T_matmul_NT_rf_local_1[vax1_fused_u_fused_1_ax1_fused_u_fused_3_fused_0, T.int64(0), v0]


@T.prim_func(s_tir=True)
def gemv__cpu_gemv(A: T.Buffer((T.int64(1), T.int64(32)), "float32"), B: T.Buffer((T.int64(16), T.int64(32)), "float32"), T_matmul_NT: T.Buffer((T.int64(1), T.int64(16)), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    for u_fused in range(1):
        for ax0_fused_0 in T.parallel(T.int64(1)):
            for ax0_fused_1 in T.vectorized(T.int64(64)):
                for ax1_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    for ax1_fused_1, u_0, u_1 in T.grid(T.int64(128), 1, 1):
                        with T.sblock("T_matmul_NT"):
                            v0 = T.axis.spatial(T.int64(16), ax0_fused_0 * T.int64(64) + ax0_fused_1)
                            v1 = T.axis.reduce(T.int64(32), ax1_fused_0 * T.int64(128) + ax1_fused_1)
                            T.where(ax0_fused_0 * T.int64(64) + ax0_fused_1 < T.int64(16) and ax1_fused_0 * T.int64(128) + ax1_fused_1 < T.int64(32))
                            T.reads(A[T.int64(0), v1], B[v0, v1])
                            T.writes(T_matmul_NT[T.int64(0), v0])
                            with T.init():
                                T_matmul_NT[T.int64(0), v0] = T.float32(0.0)
                            T_matmul_NT[T.int64(0), v0] = T_matmul_NT[T.int64(0), v0] + A[T.int64(0), v1] * B[v0, v1]


@T.prim_func(s_tir=True)
def gemv_f16(A: T.Buffer((1, 32), "float16"), B: T.Buffer((32, 16), "float16"), T_matmul: T.Buffer((1, 16), "float16")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, k in T.grid(1, 16, 32):
        with T.sblock("T_matmul"):
            v_ax0, v_ax1, v_k = T.axis.remap("SSR", [ax0, ax1, k])
            T.reads(A[v_ax0, v_k], B[v_k, v_ax1])
            T.writes(T_matmul[v_ax0, v_ax1])
            with T.init():
                T_matmul[v_ax0, v_ax1] = T.float16(0.0)
            T_matmul[v_ax0, v_ax1] = T_matmul[v_ax0, v_ax1] + A[v_ax0, v_k] * B[v_k, v_ax1]


@T.prim_func(s_tir=True)
def gemv_f16__cuda_reduction(A: T.Buffer((T.int64(1), T.int64(32)), "float16"), B: T.Buffer((T.int64(32), T.int64(16)), "float16"), T_matmul: T.Buffer((T.int64(1), T.int64(16)), "float16")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_rf_local = T.sblock_alloc_buffer((T.int64(16), T.int64(1), T.int64(16)), "float16", scope="local")
    for ax0_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
        for ax0_fused_1 in T.thread_binding(T.int64(16), thread="threadIdx.x"):
            for ax1_fused_1 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                with T.sblock("T_matmul_rf_init"):
                    vax1_fused_1 = T.axis.spatial(T.int64(16), ax1_fused_1)
                    v0 = T.axis.spatial(T.int64(16), ax0_fused_0 * T.int64(16) + ax0_fused_1)
                    T.reads()
                    T.writes(T_matmul_rf_local[vax1_fused_1, T.int64(0), v0])
                    T_matmul_rf_local[vax1_fused_1, T.int64(0), v0] = T.float16(0.0)
                for ax1_fused_0, u in T.grid(T.int64(2), 1):
                    with T.sblock("T_matmul_rf_update"):
                        vax1_fused_1 = T.axis.spatial(T.int64(16), ax1_fused_1)
                        v0 = T.axis.spatial(T.int64(16), ax0_fused_0 * T.int64(16) + ax0_fused_1)
                        vax1_fused_0 = T.axis.reduce(T.int64(2), ax1_fused_0)
                        T.reads(T_matmul_rf_local[vax1_fused_1, T.int64(0), v0], A[T.int64(0), vax1_fused_0 * T.int64(16) + vax1_fused_1], B[vax1_fused_0 * T.int64(16) + vax1_fused_1, v0])
                        T.writes(T_matmul_rf_local[vax1_fused_1, T.int64(0), v0])
                        T_matmul_rf_local[vax1_fused_1, T.int64(0), v0] = T_matmul_rf_local[vax1_fused_1, T.int64(0), v0] + A[T.int64(0), vax1_fused_0 * T.int64(16) + vax1_fused_1] * B[vax1_fused_0 * T.int64(16) + vax1_fused_1, v0]
        for ax1_fused in T.thread_binding(T.int64(16), thread="threadIdx.x"):
            for ax0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                with T.sblock("T_matmul"):
                    vax1_fused_1, v0 = T.axis.remap("RS", [ax0, ax1_fused])
                    T.reads(T_matmul_rf_local[vax1_fused_1, T.int64(0), v0])
                    T.writes(T_matmul[T.int64(0), v0])
                    with T.init():
                        T_matmul[T.int64(0), v0] = T.float16(0.0)
                    T_matmul[T.int64(0), v0] = T_matmul[T.int64(0), v0] + T_matmul_rf_local[vax1_fused_1, T.int64(0), v0]


@T.prim_func(s_tir=True)
def gated_matmul(A: T.Buffer(("n", 16), "float16"), B: T.Buffer((16, 16), "float16"), C: T.Buffer((1, n, 16), "float32"), T_multiply: T.Buffer((n, 16), "float16")):
    n = T.int32()
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    T_squeeze = T.sblock_alloc_buffer((n, 16))
    compute = T.sblock_alloc_buffer((n, 16), "float16")
    T_matmul_NT = T.sblock_alloc_buffer((n, 16), "float16")
    compute_1 = T.sblock_alloc_buffer((n, 16), "float16")
    T_multiply_1 = T.sblock_alloc_buffer((n, 16), "float16")
    for ax0, ax1 in T.grid(n, 16):
        with T.sblock("T_squeeze"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(C[0, v_ax0, v_ax1])
            T.writes(T_squeeze[v_ax0, v_ax1])
            T_squeeze[v_ax0, v_ax1] = C[0, v_ax0, v_ax1]
    for i0, i1 in T.grid(n, 16):
        with T.sblock("compute"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(T_squeeze[v_i0, v_i1])
            T.writes(compute[v_i0, v_i1])
            compute[v_i0, v_i1] = T.Cast("float16", T_squeeze[v_i0, v_i1])
    for i0, i1, k in T.grid(n, 16, 16):
        with T.sblock("T_matmul_NT"):
            v_i0, v_i1, v_k = T.axis.remap("SSR", [i0, i1, k])
            T.reads(A[v_i0, v_k], B[v_i1, v_k])
            T.writes(T_matmul_NT[v_i0, v_i1])
            with T.init():
                T_matmul_NT[v_i0, v_i1] = T.float16(0.0)
            T_matmul_NT[v_i0, v_i1] = T_matmul_NT[v_i0, v_i1] + A[v_i0, v_k] * B[v_i1, v_k]
    for i0, i1 in T.grid(n, 16):
        with T.sblock("compute_1"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(T_matmul_NT[v_i0, v_i1])
            T.writes(compute_1[v_i0, v_i1])
            compute_1[v_i0, v_i1] = T.sigmoid(T_matmul_NT[v_i0, v_i1])
    for ax0, ax1 in T.grid(n, 16):
        with T.sblock("T_multiply"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(T_matmul_NT[v_ax0, v_ax1], compute_1[v_ax0, v_ax1])
            T.writes(T_multiply_1[v_ax0, v_ax1])
            T_multiply_1[v_ax0, v_ax1] = T_matmul_NT[v_ax0, v_ax1] * compute_1[v_ax0, v_ax1]
    for ax0, ax1 in T.grid(n, 16):
        with T.sblock("T_multiply_1"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(compute[v_ax0, v_ax1], T_multiply_1[v_ax0, v_ax1])
            T.writes(T_multiply[v_ax0, v_ax1])
            T_multiply[v_ax0, v_ax1] = compute[v_ax0, v_ax1] * T_multiply_1[v_ax0, v_ax1]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def gated_matmul__cuda_matmul(A: T.Buffer((n, T.int64(16)), "float16"), B: T.Buffer((T.int64(16), T.int64(16)), "float16"), C: T.Buffer((T.int64(1), n, T.int64(16)), "float32"), T_multiply: T.Buffer((n, T.int64(16)), "float16")):
    T.func_attr({"layout_free_buffers": [1], "tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_matmul_NT_reindex_pad_local = T.sblock_alloc_buffer((T.int64(1), (n + T.int64(31)) // T.int64(32) * T.int64(32), T.int64(64)), "float16", scope="local")
    A_reindex_pad_shared = T.sblock_alloc_buffer((T.int64(1), (n + T.int64(31)) // T.int64(32) * T.int64(32), T.int64(16)), "float16", scope="shared")
    B_reindex_pad_shared = T.sblock_alloc_buffer((T.int64(1), T.int64(64), T.int64(16)), "float16", scope="shared")
    for ax0_ax2_0_fused in T.thread_binding(T.int64(1), thread="blockIdx.y"):
        for ax1_0 in T.thread_binding((n + T.int64(31)) // T.int64(32), thread="blockIdx.x"):
            for ax2_1 in T.thread_binding(T.int64(1), thread="vthread.y"):
                for ax1_1 in T.thread_binding(T.int64(1), thread="vthread.x"):
                    for ax2_2 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                        for ax1_2 in T.thread_binding(T.int64(8), thread="threadIdx.x", annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                            for ax1_3_init, ax2_3_0_init in T.grid(T.int64(4), T.int64(2)):
                                for ax2_3_1_init in T.vectorized(T.int64(2)):
                                    with T.sblock("T_matmul_NT_init"):
                                        v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                        v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_1 * T.int64(32) + ax1_2 * T.int64(4) + ax1_3_init)
                                        v2 = T.axis.spatial(T.int64(64), ax2_1 * T.int64(64) + ax2_2 * T.int64(4) + ax2_3_0_init * T.int64(2) + ax2_3_1_init)
                                        T.reads()
                                        T.writes(T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2])
                                        T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2] = T.float16(0.0)
                            for ax3_0 in range(T.int64(1)):
                                for ax0_ax1_ax2_fused_0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                                    for ax0_ax1_ax2_fused_1 in T.thread_binding(T.int64(8), thread="threadIdx.x"):
                                        for ax0_ax1_ax2_fused_2 in range(T.int64(2)):
                                            for ax0_ax1_ax2_fused_3 in T.vectorized(T.int64(2)):
                                                with T.sblock("A_reindex_pad_shared"):
                                                    v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                                    v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + (ax0_ax1_ax2_fused_0 * T.int64(32) + ax0_ax1_ax2_fused_1 * T.int64(4) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) // T.int64(16))
                                                    v2 = T.axis.spatial(T.int64(16), (ax0_ax1_ax2_fused_0 * T.int64(32) + ax0_ax1_ax2_fused_1 * T.int64(4) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) % T.int64(16))
                                                    T.reads(A[v1, v2])
                                                    T.writes(A_reindex_pad_shared[v0, v1, v2])
                                                    T.sblock_attr({"buffer_dim_align": [[0, 1, 8, 2]]})
                                                    A_reindex_pad_shared[v0, v1, v2] = T.if_then_else(v1 < n, A[v1, v2], T.float16(0.0))
                                for ax0_ax1_ax2_fused_0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                                    for ax0_ax1_ax2_fused_1 in T.thread_binding(T.int64(8), thread="threadIdx.x"):
                                        for ax0_ax1_ax2_fused_2 in range(T.int64(4)):
                                            for ax0_ax1_ax2_fused_3 in T.vectorized(T.int64(2)):
                                                with T.sblock("B_reindex_pad_shared"):
                                                    v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                                    v1 = T.axis.spatial(T.int64(64), (ax0_ax1_ax2_fused_0 * T.int64(64) + ax0_ax1_ax2_fused_1 * T.int64(8) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) // T.int64(16))
                                                    v2 = T.axis.spatial(T.int64(16), (ax0_ax1_ax2_fused_0 * T.int64(64) + ax0_ax1_ax2_fused_1 * T.int64(8) + ax0_ax1_ax2_fused_2 * T.int64(2) + ax0_ax1_ax2_fused_3) % T.int64(16))
                                                    T.reads(B[v1, v2])
                                                    T.writes(B_reindex_pad_shared[v0, v1, v2])
                                                    T.sblock_attr({"buffer_dim_align": [[0, 1, 8, 2]]})
                                                    B_reindex_pad_shared[v0, v1, v2] = T.if_then_else(v1 < T.int64(16), B[v1, v2], T.float16(0.0))
                                for ax3_1, ax1_3, ax2_3_0 in T.grid(T.int64(16), T.int64(4), T.int64(2)):
                                    for ax2_3_1 in T.vectorized(T.int64(2)):
                                        with T.sblock("T_matmul_NT_update"):
                                            v0 = T.axis.spatial(T.int64(1), T.int64(0))
                                            v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_1 * T.int64(32) + ax1_2 * T.int64(4) + ax1_3)
                                            v2 = T.axis.spatial(T.int64(64), ax2_1 * T.int64(64) + ax2_2 * T.int64(4) + ax2_3_0 * T.int64(2) + ax2_3_1)
                                            v3 = T.axis.reduce(T.int64(16), ax3_0 * T.int64(16) + ax3_1)
                                            T.reads(T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2], A_reindex_pad_shared[T.int64(0), v1, v3], B_reindex_pad_shared[T.int64(0), v2, v3])
                                            T.writes(T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2])
                                            T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2] = T_matmul_NT_reindex_pad_local[T.int64(0), v1, v2] + A_reindex_pad_shared[T.int64(0), v1, v3] * B_reindex_pad_shared[T.int64(0), v2, v3]
                            for ax0, ax1, ax2_0 in T.grid(T.int64(1), T.int64(4), T.int64(2)):
                                for ax2_1_1 in T.vectorized(T.int64(2)):
                                    with T.sblock("T_matmul_NT_reindex_pad_local"):
                                        v0 = T.axis.spatial(T.int64(1), ax0)
                                        v1 = T.axis.spatial((n + T.int64(31)) // T.int64(32) * T.int64(32), ax1_0 * T.int64(32) + ax1_2 * T.int64(4) + ax1)
                                        v2 = T.axis.spatial(T.int64(64), ax2_2 * T.int64(4) + ax2_0 * T.int64(2) + ax2_1_1)
                                        T.where(ax1_0 * T.int64(32) + ax1_2 * T.int64(4) + ax1 < n and ax2_2 * T.int64(4) + ax2_0 * T.int64(2) + ax2_1_1 < T.int64(16))
                                        T.reads(C[0, v1, v2], T_matmul_NT_reindex_pad_local[v0, v1, v2])
                                        T.writes(T_multiply[v1, v2])
                                        T_multiply[v1, v2] = T.Cast("float16", C[0, v1, v2]) * (T_matmul_NT_reindex_pad_local[v0, v1, v2] * T.sigmoid(T_matmul_NT_reindex_pad_local[v0, v1, v2]))


@T.prim_func(s_tir=True)
def batch_matmul(A: T.Buffer((2, 5, 6), "float32"), B: T.Buffer((2, 3, 6), "float32"), T_batch_matmul_NT: T.Buffer((2, 5, 3), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    for b, i, j, k in T.grid(2, 5, 3, 6):
        with T.sblock("T_batch_matmul_NT"):
            v_b, v_i, v_j, v_k = T.axis.remap("SSSR", [b, i, j, k])
            T.reads(A[v_b, v_i, v_k], B[v_b, v_j, v_k])
            T.writes(T_batch_matmul_NT[v_b, v_i, v_j])
            with T.init():
                T_batch_matmul_NT[v_b, v_i, v_j] = T.float32(0.0)
            T_batch_matmul_NT[v_b, v_i, v_j] = T_batch_matmul_NT[v_b, v_i, v_j] + A[v_b, v_i, v_k] * B[v_b, v_j, v_k]


@T.prim_func(s_tir=True)
def einsum(A: T.Buffer((2, 3, 4), "float32"), B: T.Buffer((3, 2, 5), "float32"), T_einsum: T.Buffer((4, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, i, j in T.grid(4, 5, 2, 3):
        with T.sblock("T_einsum"):
            v_ax0, v_ax1, v_i, v_j = T.axis.remap("SSRR", [ax0, ax1, i, j])
            T.reads(A[v_i, v_j, v_ax0], B[v_j, v_i, v_ax1])
            T.writes(T_einsum[v_ax0, v_ax1])
            with T.init():
                T_einsum[v_ax0, v_ax1] = T.float32(0.0)
            T_einsum[v_ax0, v_ax1] = T_einsum[v_ax0, v_ax1] + A[v_i, v_j, v_ax0] * B[v_j, v_i, v_ax1]


@T.prim_func(s_tir=True)
def tensordot(A: T.Buffer((3, 2, 4), "float32"), B: T.Buffer((2, 4, 5), "float32"), T_tensordot: T.Buffer((3, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, k0, k1 in T.grid(3, 5, 2, 4):
        with T.sblock("T_tensordot"):
            v_ax0, v_ax1, v_k0, v_k1 = T.axis.remap("SSRR", [ax0, ax1, k0, k1])
            T.reads(A[v_ax0, v_k0, v_k1], B[v_k0, v_k1, v_ax1])
            T.writes(T_tensordot[v_ax0, v_ax1])
            with T.init():
                T_tensordot[v_ax0, v_ax1] = T.float32(0.0)
            T_tensordot[v_ax0, v_ax1] = T_tensordot[v_ax0, v_ax1] + A[v_ax0, v_k0, v_k1] * B[v_k0, v_k1, v_ax1]


@T.prim_func(s_tir=True)
def cblas_matmul(A: T.Buffer((3, 5), "float32", offset_factor=1), B: T.Buffer((4, 5), "float32", offset_factor=1), C: T.Buffer((3, 4), "float32", offset_factor=1)):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("C"):
        T.reads()
        T.writes()
        T.call_packed("tvm.contrib.cblas.matmul", T.tvm_stack_make_array(A.data, T.tvm_stack_make_shape(3, 5), 0, 2, T.float32(0.0), A.elem_offset), T.tvm_stack_make_array(B.data, T.tvm_stack_make_shape(4, 5), 0, 2, T.float32(0.0), B.elem_offset), T.tvm_stack_make_array(C.data, T.tvm_stack_make_shape(3, 4), 0, 2, T.float32(0.0), C.elem_offset), T.bool(False), T.bool(True))


@T.prim_func(s_tir=True)
def conv1d(A: T.Buffer((1, 3, 11), "float32"), B: T.Buffer((4, 3, 3), "float32"), conv1d_ncw: T.Buffer((1, 4, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 3, 13))
    for i0, i1, i2 in T.grid(1, 3, 13):
        with T.sblock("pad_temp"):
            v_i0, v_i1, v_i2 = T.axis.remap("SSS", [i0, i1, i2])
            T.reads(A[v_i0, v_i1, v_i2 - 1])
            T.writes(pad_temp[v_i0, v_i1, v_i2])
            pad_temp[v_i0, v_i1, v_i2] = T.if_then_else(1 <= v_i2 and v_i2 < 12, A[v_i0, v_i1, v_i2 - 1], T.float32(0.0))
    for nn, ff, yy, rc, ry in T.grid(1, 4, 6, 3, 3):
        with T.sblock("conv1d_ncw"):
            v_nn, v_ff, v_yy, v_rc, v_ry = T.axis.remap("SSSRR", [nn, ff, yy, rc, ry])
            T.reads(pad_temp[v_nn, v_rc, v_yy * 2 + v_ry], B[v_ff, v_rc, v_ry])
            T.writes(conv1d_ncw[v_nn, v_ff, v_yy])
            with T.init():
                conv1d_ncw[v_nn, v_ff, v_yy] = T.float32(0.0)
            conv1d_ncw[v_nn, v_ff, v_yy] = conv1d_ncw[v_nn, v_ff, v_yy] + pad_temp[v_nn, v_rc, v_yy * 2 + v_ry] * B[v_ff, v_rc, v_ry]


@T.prim_func(s_tir=True)
def conv2d_nchw(A: T.Buffer((1, 2, 5, 6), "float32"), B: T.Buffer((3, 2, 3, 3), "float32"), conv2d_nchw: T.Buffer((1, 3, 5, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 2, 7, 8))
    for i0, i1, i2, i3 in T.grid(1, 2, 7, 8):
        with T.sblock("pad_temp"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3])
            pad_temp[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 6 and 1 <= v_i3 and v_i3 < 7, A[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for nn, ff, yy, xx, rc, ry, rx in T.grid(1, 3, 5, 6, 2, 3, 3):
        with T.sblock("conv2d_nchw"):
            v_nn, v_ff, v_yy, v_xx, v_rc, v_ry, v_rx = T.axis.remap("SSSSRRR", [nn, ff, yy, xx, rc, ry, rx])
            T.reads(pad_temp[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx], B[v_ff, v_rc, v_ry, v_rx])
            T.writes(conv2d_nchw[v_nn, v_ff, v_yy, v_xx])
            with T.init():
                conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = T.float32(0.0)
            conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = conv2d_nchw[v_nn, v_ff, v_yy, v_xx] + pad_temp[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx] * B[v_ff, v_rc, v_ry, v_rx]


@T.prim_func(s_tir=True)
def conv2d_nchw__random0(A: T.Buffer((1, 2, 5, 6), "float32"), B: T.Buffer((3, 2, 3, 3), "float32"), conv2d_nchw: T.Buffer((1, 3, 5, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for nn_0 in T.parallel(3):
        for nn_1, ff, yy, xx, rc_ry_fused, rx_0, rx_1 in T.grid(1, 3, 5, 6, 6, 2, 2):
            with T.sblock("conv2d_nchw"):
                v_nn = T.axis.spatial(1, nn_0 + nn_1)
                v_ff, v_yy, v_xx = T.axis.remap("SSS", [ff, yy, xx])
                v_rc = T.axis.reduce(2, rc_ry_fused // 3)
                v_ry = T.axis.reduce(3, rc_ry_fused % 3)
                v_rx = T.axis.reduce(3, rx_0 * 2 + rx_1)
                T.where(rx_0 * 2 + rx_1 < 3 and nn_0 + nn_1 < 1)
                T.reads(A[v_nn, v_rc, v_yy + v_ry - 1, v_xx + v_rx - 1], B[v_ff, v_rc, v_ry, v_rx])
                T.writes(conv2d_nchw[v_nn, v_ff, v_yy, v_xx])
                with T.init():
                    conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = T.float32(0.0)
                conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = conv2d_nchw[v_nn, v_ff, v_yy, v_xx] + T.if_then_else(1 <= v_yy + v_ry and v_yy + v_ry < 6 and 1 <= v_xx + v_rx and v_xx + v_rx < 7, A[v_nn, v_rc, v_yy + v_ry - 1, v_xx + v_rx - 1], T.float32(0.0)) * B[v_ff, v_rc, v_ry, v_rx]


@T.prim_func(s_tir=True)
def conv2d_nchw__random1(A: T.Buffer((1, 2, 5, 6), "float32"), B: T.Buffer((3, 2, 3, 3), "float32"), conv2d_nchw: T.Buffer((1, 3, 5, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 2, 7, 8))
    conv2d_nchw_local = T.sblock_alloc_buffer((1, 3, 5, 6), scope="local")
    A_global = T.sblock_alloc_buffer((1, 2, 5, 6))
    pad_temp_global = T.sblock_alloc_buffer((1, 2, 7, 8))
    for i3_i0_fused, i2, i1 in T.grid(8, 7, 2):
        with T.sblock("A_global"):
            v0 = T.axis.spatial(1, 0)
            v1 = T.axis.spatial(2, i1)
            v2 = T.axis.spatial(5, i2 - 1)
            v3 = T.axis.spatial(6, i3_i0_fused - 1)
            T.where(1 <= i2 and i2 < 6 and 1 <= i3_i0_fused and i3_i0_fused < 7)
            T.reads(A[v0, v1, v2, v3])
            T.writes(A_global[v0, v1, v2, v3])
            A_global[v0, v1, v2, v3] = A[v0, v1, v2, v3]
        with T.sblock("pad_temp"):
            v_i0 = T.axis.spatial(1, 0)
            v_i1, v_i2, v_i3 = T.axis.remap("SSS", [i1, i2, i3_i0_fused])
            T.reads(A_global[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3])
            pad_temp[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 6 and 1 <= v_i3 and v_i3 < 7, A_global[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for nn, ff, yy_0 in T.grid(1, 3, 2):
        for ax0, ax1, ax2 in T.grid(2, 5, 8):
            with T.sblock("pad_temp_global"):
                v0 = T.axis.spatial(1, 0)
                v1 = T.axis.spatial(2, ax0)
                v2 = T.axis.spatial(7, yy_0 * 3 + ax1)
                v3 = T.axis.spatial(8, ax2)
                T.where(yy_0 * 3 + ax1 < 7)
                T.reads(pad_temp[v0, v1, v2, v3])
                T.writes(pad_temp_global[v0, v1, v2, v3])
                pad_temp_global[v0, v1, v2, v3] = pad_temp[v0, v1, v2, v3]
        for yy_1, xx in T.grid(3, 6):
            for rc, ry, rx in T.grid(2, 3, 3):
                with T.sblock("conv2d_nchw"):
                    v_nn, v_ff = T.axis.remap("SS", [nn, ff])
                    v_yy = T.axis.spatial(5, yy_0 * 3 + yy_1)
                    v_xx, v_rc, v_ry, v_rx = T.axis.remap("SRRR", [xx, rc, ry, rx])
                    T.where(yy_0 * 3 + yy_1 < 5)
                    T.reads(pad_temp_global[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx], B[v_ff, v_rc, v_ry, v_rx])
                    T.writes(conv2d_nchw_local[v_nn, v_ff, v_yy, v_xx])
                    with T.init():
                        conv2d_nchw_local[v_nn, v_ff, v_yy, v_xx] = T.float32(0.0)
                    conv2d_nchw_local[v_nn, v_ff, v_yy, v_xx] = conv2d_nchw_local[v_nn, v_ff, v_yy, v_xx] + pad_temp_global[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx] * B[v_ff, v_rc, v_ry, v_rx]
            with T.sblock("conv2d_nchw_local"):
                v0 = T.axis.spatial(1, 0)
                v1 = T.axis.spatial(3, ff)
                v2 = T.axis.spatial(5, yy_0 * 3 + yy_1)
                v3 = T.axis.spatial(6, xx)
                T.where(yy_0 * 3 + yy_1 < 5)
                T.reads(conv2d_nchw_local[v0, v1, v2, v3])
                T.writes(conv2d_nchw[v0, v1, v2, v3])
                conv2d_nchw[v0, v1, v2, v3] = conv2d_nchw_local[v0, v1, v2, v3]


@T.prim_func(s_tir=True)
def conv2d_nhwc_dilated(A: T.Buffer((1, 7, 6, 2), "float32"), B: T.Buffer((3, 3, 2, 4), "float32"), conv2d_nhwc: T.Buffer((1, 4, 3, 4), "float32")):
    T.func_attr({"layout_free_buffers": [1], "tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 11, 10, 2))
    for i0, i1, i2, i3 in T.grid(1, 11, 10, 2):
        with T.sblock("pad_temp"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1 - 2, v_i2 - 2, v_i3])
            T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3])
            pad_temp[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(2 <= v_i1 and v_i1 < 9 and 2 <= v_i2 and v_i2 < 8, A[v_i0, v_i1 - 2, v_i2 - 2, v_i3], T.float32(0.0))
    for nn, yy, xx, ff, ry, rx, rc in T.grid(1, 4, 3, 4, 3, 3, 2):
        with T.sblock("conv2d_nhwc"):
            v_nn, v_yy, v_xx, v_ff, v_ry, v_rx, v_rc = T.axis.remap("SSSSRRR", [nn, yy, xx, ff, ry, rx, rc])
            T.reads(pad_temp[v_nn, v_yy * 2 + v_ry * 2, v_xx * 2 + v_rx * 2, v_rc], B[v_ry, v_rx, v_rc, v_ff])
            T.writes(conv2d_nhwc[v_nn, v_yy, v_xx, v_ff])
            with T.init():
                conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] = T.float32(0.0)
            conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] = conv2d_nhwc[v_nn, v_yy, v_xx, v_ff] + pad_temp[v_nn, v_yy * 2 + v_ry * 2, v_xx * 2 + v_rx * 2, v_rc] * B[v_ry, v_rx, v_rc, v_ff]


@T.prim_func(s_tir=True)
def group_conv2d(A: T.Buffer((T.int64(1), T.int64(4), T.int64(4), T.int64(5)), "float32"), B: T.Buffer((T.int64(4), T.int64(2), T.int64(2), T.int64(2)), "float32"), group_conv2d_nchw: T.Buffer((1, 4, 3, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((T.int64(1), T.int64(4), T.int64(4), T.int64(5)))
    for i0, i1, i2, i3 in T.grid(T.int64(1), T.int64(4), T.int64(4), T.int64(5)):
        with T.sblock("pad_temp"):
            v_i0 = T.axis.spatial(T.int64(1), i0)
            v_i1 = T.axis.spatial(T.int64(4), i1)
            v_i2 = T.axis.spatial(T.int64(4), i2)
            v_i3 = T.axis.spatial(T.int64(5), i3)
            T.reads(A[v_i0, v_i1, v_i2, v_i3])
            T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3])
            pad_temp[v_i0, v_i1, v_i2, v_i3] = A[v_i0, v_i1, v_i2, v_i3]
    for nn, ff, yy, xx, rc, ry, rx in T.grid(1, 4, 3, 4, 2, 2, 2):
        with T.sblock("group_conv2d_nchw"):
            v_nn, v_ff, v_yy, v_xx, v_rc, v_ry, v_rx = T.axis.remap("SSSSRRR", [nn, ff, yy, xx, rc, ry, rx])
            T.reads(pad_temp[v_nn, v_ff // 2 * 2 + v_rc, v_yy + v_ry, v_xx + v_rx], B[v_ff, v_rc, v_ry, v_rx])
            T.writes(group_conv2d_nchw[v_nn, v_ff, v_yy, v_xx])
            with T.init():
                group_conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = T.float32(0.0)
            group_conv2d_nchw[v_nn, v_ff, v_yy, v_xx] = group_conv2d_nchw[v_nn, v_ff, v_yy, v_xx] + pad_temp[v_nn, v_ff // 2 * 2 + v_rc, v_yy + v_ry, v_xx + v_rx] * B[v_ff, v_rc, v_ry, v_rx]


@T.prim_func(s_tir=True)
def depthwise(A: T.Buffer((1, 3, 4, 5), "float32"), B: T.Buffer((3, 2, 3, 3), "float32"), DepthwiseConv2d: T.Buffer((1, 6, 4, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    PaddedInput = T.sblock_alloc_buffer((1, 3, 6, 7))
    for i0, i1, i2, i3 in T.grid(1, 3, 6, 7):
        with T.sblock("PaddedInput"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(PaddedInput[v_i0, v_i1, v_i2, v_i3])
            PaddedInput[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 5 and 1 <= v_i3 and v_i3 < 6, A[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for b, c, i, j, di, dj in T.grid(1, 6, 4, 5, 3, 3):
        with T.sblock("DepthwiseConv2d"):
            v_b, v_c, v_i, v_j, v_di, v_dj = T.axis.remap("SSSSRR", [b, c, i, j, di, dj])
            T.reads(PaddedInput[v_b, v_c // 2, v_i + v_di, v_j + v_dj], B[v_c // 2, v_c % 2, v_di, v_dj])
            T.writes(DepthwiseConv2d[v_b, v_c, v_i, v_j])
            with T.init():
                DepthwiseConv2d[v_b, v_c, v_i, v_j] = T.float32(0.0)
            DepthwiseConv2d[v_b, v_c, v_i, v_j] = DepthwiseConv2d[v_b, v_c, v_i, v_j] + PaddedInput[v_b, v_c // 2, v_i + v_di, v_j + v_dj] * B[v_c // 2, v_c % 2, v_di, v_dj]


@T.prim_func(s_tir=True)
def conv2d_transpose(A: T.Buffer((1, 2, 3, 3), "float32"), B: T.Buffer((2, 2, 3, 3), "float32"), compute: T.Buffer((1, 2, 6, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    data_dilate = T.sblock_alloc_buffer((1, 2, 5, 5))
    data_pad = T.sblock_alloc_buffer((1, 2, 8, 7))
    kernel_transform = T.sblock_alloc_buffer((2, 2, 3, 3))
    for i0, i1, i2, i3 in T.grid(1, 2, 5, 5):
        with T.sblock("data_dilate"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, v_i2 // 2, v_i3 // 2])
            T.writes(data_dilate[v_i0, v_i1, v_i2, v_i3])
            data_dilate[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(v_i2 % 2 == 0 and v_i3 % 2 == 0, A[v_i0, v_i1, v_i2 // 2, v_i3 // 2], T.float32(0.0))
    for i0, i1, i2, i3 in T.grid(1, 2, 8, 7):
        with T.sblock("data_pad"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(data_dilate[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(data_pad[v_i0, v_i1, v_i2, v_i3])
            data_pad[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 6 and 1 <= v_i3 and v_i3 < 6, data_dilate[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for o, i, h, w in T.grid(2, 2, 3, 3):
        with T.sblock("kernel_transform"):
            v_o, v_i, v_h, v_w = T.axis.remap("SSSS", [o, i, h, w])
            T.reads(B[v_i, v_o, 2 - v_h, 2 - v_w])
            T.writes(kernel_transform[v_o, v_i, v_h, v_w])
            kernel_transform[v_o, v_i, v_h, v_w] = B[v_i, v_o, 2 - v_h, 2 - v_w]
    for b, c, h, w, dc, dh, dw in T.grid(1, 2, 6, 5, 2, 3, 3):
        with T.sblock("compute"):
            v_b, v_c, v_h, v_w, v_dc, v_dh, v_dw = T.axis.remap("SSSSRRR", [b, c, h, w, dc, dh, dw])
            T.reads(data_pad[v_b, v_dc, v_h + v_dh, v_w + v_dw], kernel_transform[v_c, v_dc, v_dh, v_dw])
            T.writes(compute[v_b, v_c, v_h, v_w])
            with T.init():
                compute[v_b, v_c, v_h, v_w] = T.float32(0.0)
            compute[v_b, v_c, v_h, v_w] = compute[v_b, v_c, v_h, v_w] + data_pad[v_b, v_dc, v_h + v_dh, v_w + v_dw] * kernel_transform[v_c, v_dc, v_dh, v_dw]


@T.prim_func(s_tir=True)
def conv3d(A: T.Buffer((1, 2, 3, 3, 3), "float32"), B: T.Buffer((2, 2, 2, 2, 2), "float32"), conv3d_ncdhw: T.Buffer((1, 2, 4, 4, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 2, 5, 5, 5))
    for i0, i1, i2, i3, i4 in T.grid(1, 2, 5, 5, 5):
        with T.sblock("pad_temp"):
            v_i0, v_i1, v_i2, v_i3, v_i4 = T.axis.remap("SSSSS", [i0, i1, i2, i3, i4])
            T.reads(A[v_i0, v_i1, v_i2 - 1, v_i3 - 1, v_i4 - 1])
            T.writes(pad_temp[v_i0, v_i1, v_i2, v_i3, v_i4])
            pad_temp[v_i0, v_i1, v_i2, v_i3, v_i4] = T.if_then_else(1 <= v_i2 and v_i2 < 4 and 1 <= v_i3 and v_i3 < 4 and 1 <= v_i4 and v_i4 < 4, A[v_i0, v_i1, v_i2 - 1, v_i3 - 1, v_i4 - 1], T.float32(0.0))
    for nn, ff, yy, xx, zz, rc, ry, rx, rz in T.grid(1, 2, 4, 4, 4, 2, 2, 2, 2):
        with T.sblock("conv3d_ncdhw"):
            v_nn, v_ff, v_yy, v_xx, v_zz, v_rc, v_ry, v_rx, v_rz = T.axis.remap("SSSSSRRRR", [nn, ff, yy, xx, zz, rc, ry, rx, rz])
            T.reads(pad_temp[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx, v_zz + v_rz], B[v_ff, v_rc, v_ry, v_rx, v_rz])
            T.writes(conv3d_ncdhw[v_nn, v_ff, v_yy, v_xx, v_zz])
            with T.init():
                conv3d_ncdhw[v_nn, v_ff, v_yy, v_xx, v_zz] = T.float32(0.0)
            conv3d_ncdhw[v_nn, v_ff, v_yy, v_xx, v_zz] = conv3d_ncdhw[v_nn, v_ff, v_yy, v_xx, v_zz] + pad_temp[v_nn, v_rc, v_yy + v_ry, v_xx + v_rx, v_zz + v_rz] * B[v_ff, v_rc, v_ry, v_rx, v_rz]


@T.prim_func(s_tir=True)
def winograd(A: T.Buffer((1, 4, 4, 2), "float32"), B: T.Buffer((3, 3, 2, 2), "float32"), conv2d_winograd: T.Buffer((1, 4, 4, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    data_pad = T.sblock_alloc_buffer((1, 6, 6, 2))
    input_tile = T.sblock_alloc_buffer((6, 6, 1, 2))
    B_1 = T.sblock_alloc_buffer((6, 6))
    data_pack = T.sblock_alloc_buffer((6, 6, 1, 2))
    G = T.sblock_alloc_buffer((6, 3))
    kernel_pack = T.sblock_alloc_buffer((6, 6, 2, 2))
    bgemm = T.sblock_alloc_buffer((6, 6, 1, 2))
    A_1 = T.sblock_alloc_buffer((6, 4))
    inverse = T.sblock_alloc_buffer((4, 4, 1, 2))
    for i0, i1, i2, i3 in T.grid(1, 6, 6, 2):
        with T.sblock("data_pad"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1 - 1, v_i2 - 1, v_i3])
            T.writes(data_pad[v_i0, v_i1, v_i2, v_i3])
            T.sblock_attr({"schedule_rule": "None"})
            data_pad[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i1 and v_i1 < 5 and 1 <= v_i2 and v_i2 < 5, A[v_i0, v_i1 - 1, v_i2 - 1, v_i3], T.float32(0.0))
    for eps, nu, p, ci in T.grid(6, 6, 1, 2):
        with T.sblock("input_tile"):
            v_eps, v_nu, v_p, v_ci = T.axis.remap("SSSS", [eps, nu, p, ci])
            T.reads(data_pad[v_p, v_eps, v_nu, v_ci])
            T.writes(input_tile[v_eps, v_nu, v_p, v_ci])
            T.sblock_attr({"schedule_rule": "None"})
            input_tile[v_eps, v_nu, v_p, v_ci] = data_pad[v_p, v_eps, v_nu, v_ci]
    for i, j in T.grid(6, 6):
        with T.sblock("B"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads()
            T.writes(B_1[v_i, v_j])
            T.sblock_attr({"schedule_rule": "None"})
            B_1[v_i, v_j] = T.Select(v_i % 6 == 5 and v_j % 6 == 5, T.float32(1.0), T.Select(v_i % 6 == 5 and v_j % 6 == 4, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 6 == 3, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 6 == 2, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 6 == 1, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 6 == 0, T.float32(0.0), T.Select(v_i % 6 == 4 and v_j % 6 == 5, T.float32(1.5), T.Select(v_i % 6 == 4 and v_j % 6 == 4, T.float32(1.0), T.Select(v_i % 6 == 4 and v_j % 6 == 3, T.float32(1.0), T.Select(v_i % 6 == 4 and v_j % 6 == 2, T.float32(1.0), T.Select(v_i % 6 == 4 and v_j % 6 == 1, T.float32(1.0), T.Select(v_i % 6 == 4 and v_j % 6 == 0, T.float32(1.0), T.Select(v_i % 6 == 3 and v_j % 6 == 5, T.float32(-2.0), T.Select(v_i % 6 == 3 and v_j % 6 == 4, T.float32(-0.5), T.Select(v_i % 6 == 3 and v_j % 6 == 3, T.float32(2.0), T.Select(v_i % 6 == 3 and v_j % 6 == 2, T.float32(2.5), T.Select(v_i % 6 == 3 and v_j % 6 == 1, T.float32(0.5), T.Select(v_i % 6 == 3 and v_j % 6 == 0, T.float32(1.5), T.Select(v_i % 6 == 2 and v_j % 6 == 5, T.float32(-1.5), T.Select(v_i % 6 == 2 and v_j % 6 == 4, T.float32(-1.0), T.Select(v_i % 6 == 2 and v_j % 6 == 3, T.float32(-1.0), T.Select(v_i % 6 == 2 and v_j % 6 == 2, T.float32(0.5), T.Select(v_i % 6 == 2 and v_j % 6 == 1, T.float32(-2.5), T.Select(v_i % 6 == 2 and v_j % 6 == 0, T.float32(-2.0), T.Select(v_i % 6 == 1 and v_j % 6 == 5, T.float32(1.0), T.Select(v_i % 6 == 1 and v_j % 6 == 4, T.float32(0.5), T.Select(v_i % 6 == 1 and v_j % 6 == 3, T.float32(-2.0), T.Select(v_i % 6 == 1 and v_j % 6 == 2, T.float32(-1.0), T.Select(v_i % 6 == 1 and v_j % 6 == 1, T.float32(1.0), T.Select(v_i % 6 == 1 and v_j % 6 == 0, T.float32(-1.5), T.Select(v_i % 6 == 0 and v_j % 6 == 5, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 6 == 4, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 6 == 3, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 6 == 2, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 6 == 1, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 6 == 0, T.float32(1.0), T.float32(0.0)))))))))))))))))))))))))))))))))))))
    for eps, nu, p, ci, r_a, r_b in T.grid(6, 6, 1, 2, 6, 6):
        with T.sblock("data_pack"):
            v_eps, v_nu, v_p, v_ci, v_r_a, v_r_b = T.axis.remap("SSSSRR", [eps, nu, p, ci, r_a, r_b])
            T.reads(input_tile[v_r_a, v_r_b, v_p, v_ci], B_1[T.min(v_r_a, v_r_b):T.min(v_r_a, v_r_b) + (T.max(v_r_a, v_r_b) + 1 - T.min(v_r_a, v_r_b)), T.min(v_eps, v_nu):T.min(v_eps, v_nu) + (T.max(v_eps, v_nu) + 1 - T.min(v_eps, v_nu))])
            T.writes(data_pack[v_eps, v_nu, v_p, v_ci])
            T.sblock_attr({"schedule_rule": "conv2d_nhwc_winograd_data_pack"})
            with T.init():
                data_pack[v_eps, v_nu, v_p, v_ci] = T.float32(0.0)
            data_pack[v_eps, v_nu, v_p, v_ci] = data_pack[v_eps, v_nu, v_p, v_ci] + input_tile[v_r_a, v_r_b, v_p, v_ci] * B_1[v_r_a, v_eps] * B_1[v_r_b, v_nu]
    for i, j in T.grid(6, 3):
        with T.sblock("G"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads()
            T.writes(G[v_i, v_j])
            T.sblock_attr({"schedule_rule": "None"})
            G[v_i, v_j] = T.Select(v_i % 6 == 5 and v_j % 3 == 2, T.float32(1.0), T.Select(v_i % 6 == 5 and v_j % 3 == 1, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 3 == 0, T.float32(0.0), T.Select(v_i % 6 == 4 and v_j % 3 == 2, T.float32(0.26666668057441711), T.Select(v_i % 6 == 4 and v_j % 3 == 1, T.float32(-0.13333334028720856), T.Select(v_i % 6 == 4 and v_j % 3 == 0, T.float32(0.066666670143604279), T.Select(v_i % 6 == 3 and v_j % 3 == 2, T.float32(-0.26666668057441711), T.Select(v_i % 6 == 3 and v_j % 3 == 1, T.float32(-0.53333336114883423), T.Select(v_i % 6 == 3 and v_j % 3 == 0, T.float32(-1.0666667222976685), T.Select(v_i % 6 == 2 and v_j % 3 == 2, T.float32(0.3333333432674408), T.Select(v_i % 6 == 2 and v_j % 3 == 1, T.float32(0.3333333432674408), T.Select(v_i % 6 == 2 and v_j % 3 == 0, T.float32(0.3333333432674408), T.Select(v_i % 6 == 1 and v_j % 3 == 2, T.float32(-0.3333333432674408), T.Select(v_i % 6 == 1 and v_j % 3 == 1, T.float32(0.3333333432674408), T.Select(v_i % 6 == 1 and v_j % 3 == 0, T.float32(-0.3333333432674408), T.Select(v_i % 6 == 0 and v_j % 3 == 2, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 3 == 1, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 3 == 0, T.float32(1.0), T.float32(0.0)))))))))))))))))))
    for eps, nu, co, ci, r_kh, r_kw in T.grid(6, 6, 2, 2, 3, 3):
        with T.sblock("kernel_pack"):
            v_eps, v_nu, v_co, v_ci, v_r_kh, v_r_kw = T.axis.remap("SSSSRR", [eps, nu, co, ci, r_kh, r_kw])
            T.reads(B[v_r_kh, v_r_kw, v_ci, v_co], G[T.min(v_eps, v_nu):T.min(v_eps, v_nu) + (T.max(v_eps, v_nu) + 1 - T.min(v_eps, v_nu)), T.min(v_r_kh, v_r_kw):T.min(v_r_kh, v_r_kw) + (T.max(v_r_kh, v_r_kw) + 1 - T.min(v_r_kh, v_r_kw))])
            T.writes(kernel_pack[v_eps, v_nu, v_co, v_ci])
            with T.init():
                kernel_pack[v_eps, v_nu, v_co, v_ci] = T.float32(0.0)
            kernel_pack[v_eps, v_nu, v_co, v_ci] = kernel_pack[v_eps, v_nu, v_co, v_ci] + B[v_r_kh, v_r_kw, v_ci, v_co] * G[v_eps, v_r_kh] * G[v_nu, v_r_kw]
    for eps, nu, p, co, ci in T.grid(6, 6, 1, 2, 2):
        with T.sblock("bgemm"):
            v_eps, v_nu, v_p, v_co, v_ci = T.axis.remap("SSSSR", [eps, nu, p, co, ci])
            T.reads(data_pack[v_eps, v_nu, v_p, v_ci], kernel_pack[v_eps, v_nu, v_co, v_ci])
            T.writes(bgemm[v_eps, v_nu, v_p, v_co])
            T.sblock_attr({"meta_schedule.write_cache_level": [2]})
            with T.init():
                bgemm[v_eps, v_nu, v_p, v_co] = T.float32(0.0)
            bgemm[v_eps, v_nu, v_p, v_co] = bgemm[v_eps, v_nu, v_p, v_co] + data_pack[v_eps, v_nu, v_p, v_ci] * kernel_pack[v_eps, v_nu, v_co, v_ci]
    for i, j in T.grid(6, 4):
        with T.sblock("A"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads()
            T.writes(A_1[v_i, v_j])
            T.sblock_attr({"schedule_rule": "None"})
            A_1[v_i, v_j] = T.Select(v_i % 6 == 5 and v_j % 4 == 3, T.float32(1.0), T.Select(v_i % 6 == 5 and v_j % 4 == 2, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 4 == 1, T.float32(0.0), T.Select(v_i % 6 == 5 and v_j % 4 == 0, T.float32(0.0), T.Select(v_i % 6 == 4 and v_j % 4 == 3, T.float32(-8.0), T.Select(v_i % 6 == 4 and v_j % 4 == 2, T.float32(4.0), T.Select(v_i % 6 == 4 and v_j % 4 == 1, T.float32(-2.0), T.Select(v_i % 6 == 4 and v_j % 4 == 0, T.float32(1.0), T.Select(v_i % 6 == 3 and v_j % 4 == 3, T.float32(0.125), T.Select(v_i % 6 == 3 and v_j % 4 == 2, T.float32(0.25), T.Select(v_i % 6 == 3 and v_j % 4 == 1, T.float32(0.5), T.Select(v_i % 6 == 3 and v_j % 4 == 0, T.float32(1.0), T.Select(v_i % 6 == 2 and v_j % 4 == 3, T.float32(1.0), T.Select(v_i % 6 == 2 and v_j % 4 == 2, T.float32(1.0), T.Select(v_i % 6 == 2 and v_j % 4 == 1, T.float32(1.0), T.Select(v_i % 6 == 2 and v_j % 4 == 0, T.float32(1.0), T.Select(v_i % 6 == 1 and v_j % 4 == 3, T.float32(-1.0), T.Select(v_i % 6 == 1 and v_j % 4 == 2, T.float32(1.0), T.Select(v_i % 6 == 1 and v_j % 4 == 1, T.float32(-1.0), T.Select(v_i % 6 == 1 and v_j % 4 == 0, T.float32(1.0), T.Select(v_i % 6 == 0 and v_j % 4 == 3, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 4 == 2, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 4 == 1, T.float32(0.0), T.Select(v_i % 6 == 0 and v_j % 4 == 0, T.float32(1.0), T.float32(0.0)))))))))))))))))))))))))
    for vh, vw, p, co, r_a, r_b in T.grid(4, 4, 1, 2, 6, 6):
        with T.sblock("inverse"):
            v_vh, v_vw, v_p, v_co, v_r_a, v_r_b = T.axis.remap("SSSSRR", [vh, vw, p, co, r_a, r_b])
            T.reads(bgemm[v_r_a, v_r_b, v_p, v_co], A_1[T.min(v_r_a, v_r_b):T.min(v_r_a, v_r_b) + (T.max(v_r_a, v_r_b) + 1 - T.min(v_r_a, v_r_b)), T.min(v_vh, v_vw):T.min(v_vh, v_vw) + (T.max(v_vh, v_vw) + 1 - T.min(v_vh, v_vw))])
            T.writes(inverse[v_vh, v_vw, v_p, v_co])
            T.sblock_attr({"schedule_rule": "conv2d_nhwc_winograd_inverse"})
            with T.init():
                inverse[v_vh, v_vw, v_p, v_co] = T.float32(0.0)
            inverse[v_vh, v_vw, v_p, v_co] = inverse[v_vh, v_vw, v_p, v_co] + bgemm[v_r_a, v_r_b, v_p, v_co] * A_1[v_r_a, v_vh] * A_1[v_r_b, v_vw]
    for n, h, w, co in T.grid(1, 4, 4, 2):
        with T.sblock("conv2d_winograd"):
            v_n, v_h, v_w, v_co = T.axis.remap("SSSS", [n, h, w, co])
            T.reads(inverse[v_h % 4, v_w % 4, v_h // 4 + v_w // 4 + v_n, v_co])
            T.writes(conv2d_winograd[v_n, v_h, v_w, v_co])
            conv2d_winograd[v_n, v_h, v_w, v_co] = inverse[v_h % 4, v_w % 4, v_h // 4 + v_w // 4 + v_n, v_co]


@T.prim_func(s_tir=True)
def deformable_conv2d(A: T.Buffer((1, 2, 4, 4), "float32"), B: T.Buffer((1, 8, 3, 3), "float32"), C: T.Buffer((2, 2, 2, 2), "float32"), compute: T.Buffer((1, 2, 3, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    compute_1 = T.sblock_alloc_buffer((1, 2, 2, 2, 3, 3))
    for n, c, kh, kw, y, x in T.grid(1, 2, 2, 2, 3, 3):
        with T.sblock("compute"):
            v_n, v_c, v_kh, v_kw, v_y, v_x = T.axis.remap("SSSSSS", [n, c, kh, kw, y, x])
            T.reads(B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2:v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 2, v_y, v_x], A[v_n, v_c, 0:4, 0:4])
            T.writes(compute_1[v_n, v_c, v_kh, v_kw, v_y, v_x])
            compute_1[v_n, v_c, v_kh, v_kw, v_y, v_x] = T.if_then_else(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] < T.float32(0.0) or T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x] < T.float32(0.0) or T.float32(4.0) <= T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] or T.float32(4.0) <= T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x], T.float32(0.0), T.if_then_else(0 <= T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) <= 3 and 0 <= T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) <= 3, (T.float32(1.0) - (T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x]))))) * (T.float32(1.0) - (T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x]))))) * A[v_n, v_c, T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])), T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x]))], T.float32(0.0)) + T.if_then_else(-1 <= T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) <= 2 and 0 <= T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) <= 3, (T.float32(1.0) - (T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x]))))) * (T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])))) * A[v_n, v_c, T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) + 1, T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x]))], T.float32(0.0)) + T.if_then_else(0 <= T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) <= 3 and -1 <= T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) <= 2, (T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])))) * (T.float32(1.0) - (T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x]))))) * A[v_n, v_c, T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])), T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) + 1], T.float32(0.0)) + T.if_then_else(-1 <= T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) <= 2 and -1 <= T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) and T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) <= 2, (T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])))) * (T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x] - T.Cast("float32", T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])))) * A[v_n, v_c, T.Cast("int32", T.floor(T.Cast("float32", v_y + v_kh) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2, v_y, v_x])) + 1, T.Cast("int32", T.floor(T.Cast("float32", v_x + v_kw) + B[v_n, v_c // 2 * 8 + v_kh * 4 + v_kw * 2 + 1, v_y, v_x])) + 1], T.float32(0.0)))
    for n, f, y, x, rc, ry, rx in T.grid(1, 2, 3, 3, 2, 2, 2):
        with T.sblock("compute_1"):
            v_n, v_f, v_y, v_x, v_rc, v_ry, v_rx = T.axis.remap("SSSSRRR", [n, f, y, x, rc, ry, rx])
            T.reads(compute_1[v_n, v_rc, v_ry, v_rx, v_y, v_x], C[v_f, v_rc, v_ry, v_rx])
            T.writes(compute[v_n, v_f, v_y, v_x])
            with T.init():
                compute[v_n, v_f, v_y, v_x] = T.float32(0.0)
            compute[v_n, v_f, v_y, v_x] = compute[v_n, v_f, v_y, v_x] + compute_1[v_n, v_rc, v_ry, v_rx, v_y, v_x] * C[v_f, v_rc, v_ry, v_rx]


@T.prim_func(s_tir=True)
def correlation(A: T.Buffer((1, 2, 3, 3), "float32"), B: T.Buffer((1, 2, 3, 3), "float32"), T_divide: T.Buffer((1, 9, 3, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    PadInput = T.sblock_alloc_buffer((1, 2, 5, 5))
    PadInput_1 = T.sblock_alloc_buffer((1, 2, 5, 5))
    compute = T.sblock_alloc_buffer((1, 9, 3, 3))
    for i0, i1, i2, i3 in T.grid(1, 2, 5, 5):
        with T.sblock("PadInput"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(A[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(PadInput[v_i0, v_i1, v_i2, v_i3])
            PadInput[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 4 and 1 <= v_i3 and v_i3 < 4, A[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for i0, i1, i2, i3 in T.grid(1, 2, 5, 5):
        with T.sblock("PadInput_1"):
            v_i0, v_i1, v_i2, v_i3 = T.axis.remap("SSSS", [i0, i1, i2, i3])
            T.reads(B[v_i0, v_i1, v_i2 - 1, v_i3 - 1])
            T.writes(PadInput_1[v_i0, v_i1, v_i2, v_i3])
            PadInput_1[v_i0, v_i1, v_i2, v_i3] = T.if_then_else(1 <= v_i2 and v_i2 < 4 and 1 <= v_i3 and v_i3 < 4, B[v_i0, v_i1, v_i2 - 1, v_i3 - 1], T.float32(0.0))
    for n, q, i, j, rc, ry, rx in T.grid(1, 9, 3, 3, 2, 1, 1):
        with T.sblock("compute"):
            v_n, v_q, v_i, v_j, v_rc, v_ry, v_rx = T.axis.remap("SSSSRRR", [n, q, i, j, rc, ry, rx])
            T.reads(PadInput[v_n, v_rc, v_i + v_ry + 1, v_j + v_rx + 1], PadInput_1[v_n, v_rc, v_q // 3 + v_i + v_ry, v_j + v_rx + v_q % 3])
            T.writes(compute[v_n, v_q, v_i, v_j])
            with T.init():
                compute[v_n, v_q, v_i, v_j] = T.float32(0.0)
            compute[v_n, v_q, v_i, v_j] = compute[v_n, v_q, v_i, v_j] + PadInput[v_n, v_rc, v_i + v_ry + 1, v_j + v_rx + 1] * PadInput_1[v_n, v_rc, v_q // 3 + v_i + v_ry, v_j + v_rx + v_q % 3]
    for ax0, ax1, ax2, ax3 in T.grid(1, 9, 3, 3):
        with T.sblock("T_divide"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(compute[v_ax0, v_ax1, v_ax2, v_ax3])
            T.writes(T_divide[v_ax0, v_ax1, v_ax2, v_ax3])
            T_divide[v_ax0, v_ax1, v_ax2, v_ax3] = compute[v_ax0, v_ax1, v_ax2, v_ax3] / T.float32(2.0)


@T.prim_func(s_tir=True)
def binary_dense(A: T.Buffer((2, 32), "float32"), B: T.Buffer((3, 32), "float32"), compute: T.Buffer((2, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    PackedInput = T.sblock_alloc_buffer((2, 1), "uint32")
    PackedInput_1 = T.sblock_alloc_buffer((3, 1), "uint32")
    compute_1 = T.sblock_alloc_buffer((2, 3), "uint32")
    for i0, i1 in T.grid(2, 1):
        with T.sblock("PackedInput"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1 * 32:v_i1 * 32 + 32])
            T.writes(PackedInput[v_i0, v_i1])
            PackedInput[v_i0, v_i1] = (((((((((((((((((((((((((((((((T.uint32(0) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 1])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 2])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 3])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 4])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 5])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 6])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 7])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 8])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 9])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 10])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 11])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 12])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 13])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 14])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 15])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 16])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 17])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 18])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 19])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 20])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 21])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 22])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 23])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 24])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 25])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 26])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 27])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 28])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 29])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 30])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= A[v_i0, v_i1 * 32 + 31])
    for i0, i1 in T.grid(3, 1):
        with T.sblock("PackedInput_1"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(B[v_i0, v_i1 * 32:v_i1 * 32 + 32])
            T.writes(PackedInput_1[v_i0, v_i1])
            PackedInput_1[v_i0, v_i1] = (((((((((((((((((((((((((((((((T.uint32(0) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 1])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 2])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 3])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 4])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 5])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 6])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 7])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 8])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 9])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 10])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 11])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 12])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 13])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 14])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 15])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 16])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 17])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 18])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 19])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 20])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 21])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 22])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 23])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 24])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 25])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 26])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 27])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 28])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 29])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 30])) << T.uint32(1) | T.Cast("uint32", T.float32(0.0) <= B[v_i0, v_i1 * 32 + 31])
    for i, j, k in T.grid(2, 3, 1):
        with T.sblock("compute"):
            v_i, v_j, v_k = T.axis.remap("SSR", [i, j, k])
            T.reads(PackedInput[v_i, v_k], PackedInput_1[v_j, v_k])
            T.writes(compute_1[v_i, v_j])
            with T.init():
                compute_1[v_i, v_j] = T.uint32(0)
            compute_1[v_i, v_j] = compute_1[v_i, v_j] + T.popcount(PackedInput[v_i, v_k] ^ PackedInput_1[v_j, v_k])
    for i, j in T.grid(2, 3):
        with T.sblock("compute_1"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads(compute_1[v_i, v_j])
            T.writes(compute[v_i, v_j])
            compute[v_i, v_j] = T.float32(32.0) - T.float32(2.0) * T.Cast("float32", compute_1[v_i, v_j])


@T.prim_func(s_tir=True)
def dft(A: T.Buffer((2, 6), "float32", offset_factor=1), B: T.Buffer((2, 6), "float32", offset_factor=1), dft_cpu: T.Buffer((2, 6), "float32", offset_factor=1), dft_cpu_1: T.Buffer((2, 6), "float32", offset_factor=1)):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("dft_cpu"):
        T.reads()
        T.writes()
        for v in T.parallel(2):
            for v_1 in range(6):
                dft_cpu[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = T.Cast("float32", 0)
                dft_cpu_1[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = T.Cast("float32", 0)
                for v_2 in range(6):
                    dft_cpu[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = dft_cpu[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] + (A[(v * 6 + v_2) // 6, (v * 6 + v_2) % 6] * T.Cast("float32", T.cos(T.float32(-6.2831853071795862) * T.Cast("float32", v_1) / T.float32(6.0) * T.Cast("float32", v_2))) - B[(v * 6 + v_2) // 6, (v * 6 + v_2) % 6] * T.Cast("float32", T.sin(T.float32(-6.2831853071795862) * T.Cast("float32", v_1) / T.float32(6.0) * T.Cast("float32", v_2))))
                    dft_cpu_1[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = dft_cpu_1[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] + (A[(v * 6 + v_2) // 6, (v * 6 + v_2) % 6] * T.Cast("float32", T.sin(T.float32(-6.2831853071795862) * T.Cast("float32", v_1) / T.float32(6.0) * T.Cast("float32", v_2))) + B[(v * 6 + v_2) // 6, (v * 6 + v_2) % 6] * T.Cast("float32", T.cos(T.float32(-6.2831853071795862) * T.Cast("float32", v_1) / T.float32(6.0) * T.Cast("float32", v_2))))
                dft_cpu[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = dft_cpu[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] * T.Cast("float32", T.float32(1.0))
                dft_cpu_1[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] = dft_cpu_1[(v * 6 + v_1) // 6, (v * 6 + v_1) % 6] * T.Cast("float32", T.float32(1.0))
