# Printed by TVM 0.27.0.post1 for tools/translate/topi/generate.py.


n = TypeVar("n")
@T.prim_func(s_tir=True)
def sum_rows(A: T.Buffer((T.int64(5), n), "float32"), A_red: T.Buffer((T.int64(5),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k1 in T.grid(T.int64(5), n):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(5), ax0)
            v_k1 = T.axis.reduce(n, k1)
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.float32(0.0)
            A_red[v_ax0] = A_red[v_ax0] + A[v_ax0, v_k1]


@T.prim_func(s_tir=True)
def sum_rows__random0(A: T.Buffer((5, "n"), "float32"), A_red: T.Buffer((5,), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_global_local = T.sblock_alloc_buffer((5,), scope="local")
    for ax0 in T.parallel(5):
        with T.sblock("A_red_k1_0_common"):
            T.reads()
            T.writes()
            with T.sblock("A_red_k1_00_partition"):
                T.reads()
                T.writes()
                for k1_00 in range(2):
                    for k1_1 in T.serial((n + 2) // 3, annotations={"pragma_auto_unroll_max_step": 16}):
                        with T.sblock("A_red_k1_00"):
                            v_ax0 = T.axis.spatial(5, ax0)
                            v_k1 = T.axis.reduce(n, k1_00 * ((n + 2) // 3) + k1_1)
                            T.where(k1_00 * ((n + 2) // 3) + k1_1 < n)
                            T.reads(A[v_ax0, v_k1])
                            T.writes(A_red_global_local[v_ax0])
                            with T.init():
                                A_red_global_local[v_ax0] = T.float32(0.0)
                            A_red_global_local[v_ax0] = A_red_global_local[v_ax0] + A[v_ax0, v_k1]
            with T.sblock("A_red_k1_01_partition"):
                T.reads()
                T.writes()
                for k1_01 in range(2, 3):
                    for k1_1 in range((n + 2) // 3):
                        with T.sblock("A_red_k1_01"):
                            v_ax0 = T.axis.spatial(5, ax0)
                            v_k1 = T.axis.reduce(n, k1_01 * ((n + 2) // 3) + k1_1)
                            T.where(k1_01 * ((n + 2) // 3) + k1_1 < n)
                            T.reads(A[v_ax0, v_k1])
                            T.writes(A_red_global_local[v_ax0])
                            with T.init():
                                A_red_global_local[v_ax0] = T.float32(0.0)
                            A_red_global_local[v_ax0] = A_red_global_local[v_ax0] + A[v_ax0, v_k1]
        with T.sblock("A_red_global"):
            v0 = T.axis.spatial(5, ax0)
            T.reads(A_red_global_local[v0])
            T.writes(A_red[v0])
            A_red[v0] = A_red_global_local[v0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def sum_rows__cuda_reduction(A: T.Buffer((T.int64(5), n), "float32"), A_red: T.Buffer((T.int64(5),), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_red_rf_local = T.sblock_alloc_buffer((T.int64(1024), T.int64(5)), scope="local")
    for ax0_fused in T.thread_binding(T.int64(5), thread="blockIdx.x"):
        for ax1_fused_1 in T.thread_binding(T.int64(1024), thread="threadIdx.x", annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
            with T.sblock("A_red_rf_init"):
                vax1_fused_1, v0 = T.axis.remap("SS", [ax1_fused_1, ax0_fused])
                T.reads()
                T.writes(A_red_rf_local[vax1_fused_1, v0])
                A_red_rf_local[vax1_fused_1, v0] = T.float32(0.0)
            for ax1_fused_0, u in T.grid((n + T.int64(1023)) // T.int64(1024), 1):
                with T.sblock("A_red_rf_update"):
                    vax1_fused_1, v0, vax1_fused_0 = T.axis.remap("SSR", [ax1_fused_1, ax0_fused, ax1_fused_0])
                    T.where(ax1_fused_0 * T.int64(1024) + ax1_fused_1 < n)
                    T.reads(A_red_rf_local[vax1_fused_1, v0], A[v0, vax1_fused_0 * T.int64(1024) + vax1_fused_1])
                    T.writes(A_red_rf_local[vax1_fused_1, v0])
                    A_red_rf_local[vax1_fused_1, v0] = A_red_rf_local[vax1_fused_1, v0] + A[v0, vax1_fused_0 * T.int64(1024) + vax1_fused_1]
        for ax1_fused in range(T.int64(1)):
            for ax0 in T.thread_binding(T.int64(1024), thread="threadIdx.x"):
                with T.sblock("A_red"):
                    vax1_fused_1, v0 = T.axis.remap("RS", [ax0, ax0_fused])
                    T.reads(A_red_rf_local[vax1_fused_1, v0])
                    T.writes(A_red[v0])
                    with T.init():
                        A_red[v0] = T.float32(0.0)
                    A_red[v0] = A_red[v0] + A_red_rf_local[vax1_fused_1, v0]


@T.prim_func(s_tir=True)
def sum_columns(A: T.Buffer((19, 6), "float32"), A_red: T.Buffer((1, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, k0 in T.grid(1, 6, 19):
        with T.sblock("A_red"):
            v_ax0, v_ax1, v_k0 = T.axis.remap("SSR", [ax0, ax1, k0])
            T.reads(A[v_k0, v_ax1])
            T.writes(A_red[v_ax0, v_ax1])
            with T.init():
                A_red[v_ax0, v_ax1] = T.float32(0.0)
            A_red[v_ax0, v_ax1] = A_red[v_ax0, v_ax1] + A[v_k0, v_ax1]


@T.prim_func(s_tir=True)
def sum_columns__cuda_reduction(A: T.Buffer((T.int64(19), T.int64(6)), "float32"), A_red: T.Buffer((1, T.int64(6)), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_red_rf_local = T.sblock_alloc_buffer((T.int64(16), 1, T.int64(6)), elem_offset=0, scope="local")
    for ax0_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
        for ax0_fused_1 in T.thread_binding(T.int64(6), thread="threadIdx.x"):
            for ax1_fused_1 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                with T.sblock("A_red_rf_init"):
                    vax1_fused_1 = T.axis.spatial(T.int64(16), ax1_fused_1)
                    v0 = T.axis.spatial(T.int64(6), ax0_fused_0 * T.int64(6) + ax0_fused_1)
                    T.reads()
                    T.writes(A_red_rf_local[vax1_fused_1, 0, v0])
                    A_red_rf_local[vax1_fused_1, 0, v0] = T.float32(0.0)
                for ax1_fused_0, u in T.grid(T.int64(2), 1):
                    with T.sblock("A_red_rf_update"):
                        vax1_fused_1 = T.axis.spatial(T.int64(16), ax1_fused_1)
                        v0 = T.axis.spatial(T.int64(6), ax0_fused_0 * T.int64(6) + ax0_fused_1)
                        vax1_fused_0 = T.axis.reduce(T.int64(2), ax1_fused_0)
                        T.where(ax1_fused_0 * T.int64(16) + ax1_fused_1 < T.int64(19))
                        T.reads(A_red_rf_local[vax1_fused_1, 0, v0], A[vax1_fused_0 * T.int64(16) + vax1_fused_1, v0])
                        T.writes(A_red_rf_local[vax1_fused_1, 0, v0])
                        A_red_rf_local[vax1_fused_1, 0, v0] = A_red_rf_local[vax1_fused_1, 0, v0] + A[vax1_fused_0 * T.int64(16) + vax1_fused_1, v0]
        for ax1_fused in T.thread_binding(T.int64(6), thread="threadIdx.x"):
            for ax0 in T.thread_binding(T.int64(16), thread="threadIdx.y"):
                with T.sblock("A_red"):
                    vax1_fused_1, v0 = T.axis.remap("RS", [ax0, ax1_fused])
                    T.reads(A_red_rf_local[vax1_fused_1, 0, v0])
                    T.writes(A_red[0, v0])
                    with T.init():
                        A_red[0, v0] = T.float32(0.0)
                    A_red[0, v0] = A_red[0, v0] + A_red_rf_local[vax1_fused_1, 0, v0]


@T.prim_func(s_tir=True)
def sum_all(A: T.Buffer((T.int64(3), T.int64(4), T.int64(5)), "float32"), A_red: T.Buffer((), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for k0, k1, k2 in T.grid(T.int64(3), T.int64(4), T.int64(5)):
        with T.sblock("A_red"):
            v_k0 = T.axis.reduce(T.int64(3), k0)
            v_k1 = T.axis.reduce(T.int64(4), k1)
            v_k2 = T.axis.reduce(T.int64(5), k2)
            T.reads(A[v_k0, v_k1, v_k2])
            T.writes(A_red[()])
            with T.init():
                A_red[()] = T.float32(0.0)
            A_red[()] = A_red[()] + A[v_k0, v_k1, v_k2]


@T.prim_func(s_tir=True)
def sum_f16(A: T.Buffer((2, 600), "float16"), A_red: T.Buffer((2,), "float16")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k1 in T.grid(2, 600):
        with T.sblock("A_red"):
            v_ax0, v_k1 = T.axis.remap("SR", [ax0, k1])
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.float16(0.0)
            A_red[v_ax0] = A_red[v_ax0] + A[v_ax0, v_k1]


@T.prim_func(s_tir=True)
def sum_f16__random0(A: T.Buffer((2, 600), "float16"), A_red: T.Buffer((2,), "float16")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_rf = T.sblock_alloc_buffer((600, 2), "float16")
    A_red_local = T.sblock_alloc_buffer((2,), "float16", scope="local")
    for ax0, k1_0 in T.grid(2, 3):
        with T.sblock("A_red_rf_o"):
            vk1_o, v_ax0_o = T.axis.remap("SS", [k1_0, ax0])
            T.reads(A[v_ax0_o, vk1_o * 200:vk1_o * 200 + 200])
            T.writes(A_red_rf[vk1_o * 200:vk1_o * 200 + 200, v_ax0_o])
            for k1_1 in T.parallel(200):
                with T.sblock("A_red_rf"):
                    vk1_i = T.axis.spatial(200, k1_1)
                    T.reads(A[v_ax0_o, vk1_o * 200 + vk1_i])
                    T.writes(A_red_rf[vk1_o * 200 + vk1_i, v_ax0_o])
                    A_red_rf[vk1_o * 200 + vk1_i, v_ax0_o] = A[v_ax0_o, vk1_o * 200 + vk1_i]
    for ax0, k1_0, k1_1 in T.grid(2, 200, 3):
        with T.sblock("A_red"):
            vk1 = T.axis.reduce(600, k1_0 * 3 + k1_1)
            v_ax0 = T.axis.spatial(2, ax0)
            T.reads(A_red_rf[vk1, v_ax0])
            T.writes(A_red_local[v_ax0])
            with T.init():
                A_red_local[v_ax0] = T.float16(0.0)
            A_red_local[v_ax0] = A_red_local[v_ax0] + A_red_rf[vk1, v_ax0]
        with T.sblock("A_red_local"):
            v0 = T.axis.spatial(2, ax0)
            T.reads(A_red_local[v0])
            T.writes(A_red[v0])
            A_red[v0] = A_red_local[v0]


@T.prim_func(s_tir=True)
def sum_f16__cuda_reduction(A: T.Buffer((T.int64(2), T.int64(600)), "float16"), A_red: T.Buffer((T.int64(2),), "float16")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_red_rf_local = T.sblock_alloc_buffer((T.int64(512), T.int64(2)), "float16", scope="local")
    for ax0_fused in T.thread_binding(T.int64(2), thread="blockIdx.x"):
        for ax1_fused_1 in T.thread_binding(T.int64(512), thread="threadIdx.x", annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
            with T.sblock("A_red_rf_init"):
                vax1_fused_1, v0 = T.axis.remap("SS", [ax1_fused_1, ax0_fused])
                T.reads()
                T.writes(A_red_rf_local[vax1_fused_1, v0])
                A_red_rf_local[vax1_fused_1, v0] = T.float16(0.0)
            for ax1_fused_0, u in T.grid(T.int64(2), 1):
                with T.sblock("A_red_rf_update"):
                    vax1_fused_1, v0, vax1_fused_0 = T.axis.remap("SSR", [ax1_fused_1, ax0_fused, ax1_fused_0])
                    T.where(ax1_fused_0 * T.int64(512) + ax1_fused_1 < T.int64(600))
                    T.reads(A_red_rf_local[vax1_fused_1, v0], A[v0, vax1_fused_0 * T.int64(512) + vax1_fused_1])
                    T.writes(A_red_rf_local[vax1_fused_1, v0])
                    A_red_rf_local[vax1_fused_1, v0] = A_red_rf_local[vax1_fused_1, v0] + A[v0, vax1_fused_0 * T.int64(512) + vax1_fused_1]
        for ax1_fused in range(T.int64(1)):
            for ax0 in T.thread_binding(T.int64(512), thread="threadIdx.x"):
                with T.sblock("A_red"):
                    vax1_fused_1, v0 = T.axis.remap("RS", [ax0, ax0_fused])
                    T.reads(A_red_rf_local[vax1_fused_1, v0])
                    T.writes(A_red[v0])
                    with T.init():
                        A_red[v0] = T.float16(0.0)
                    A_red[v0] = A_red[v0] + A_red_rf_local[vax1_fused_1, v0]


@T.prim_func(s_tir=True)
def max_int8(A: T.Buffer((3, 4, 5), "int8"), A_red: T.Buffer((4,), "int8")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k0, k2 in T.grid(4, 3, 5):
        with T.sblock("A_red"):
            v_ax0, v_k0, v_k2 = T.axis.remap("SRR", [ax0, k0, k2])
            T.reads(A[v_k0, v_ax0, v_k2])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.int8(-128)
            A_red[v_ax0] = T.max(A_red[v_ax0], A[v_k0, v_ax0, v_k2])


@T.prim_func(s_tir=True)
def min_unsigned(A: T.Buffer((T.int64(3), T.int64(9)), "uint8"), A_red: T.Buffer((T.int64(3),), "uint8")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k1 in T.grid(T.int64(3), T.int64(9)):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(3), ax0)
            v_k1 = T.axis.reduce(T.int64(9), k1)
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.uint8(255)
            A_red[v_ax0] = T.min(A_red[v_ax0], A[v_ax0, v_k1])


@T.prim_func(s_tir=True)
def product(A: T.Buffer((T.int64(4), T.int64(5)), "float32"), A_red: T.Buffer((T.int64(4),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k1 in T.grid(T.int64(4), T.int64(5)):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(4), ax0)
            v_k1 = T.axis.reduce(T.int64(5), k1)
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.float32(1.0)
            A_red[v_ax0] = A_red[v_ax0] * A[v_ax0, v_k1]


@T.prim_func(s_tir=True)
def any(A: T.Buffer((9, 2), "bool"), A_red: T.Buffer((9,), "bool")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k1 in T.grid(9, 2):
        with T.sblock("A_red"):
            v_ax0, v_k1 = T.axis.remap("SR", [ax0, k1])
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.bool(False)
            A_red[v_ax0] = A_red[v_ax0] or A[v_ax0, v_k1]


@T.prim_func(s_tir=True)
def all(A: T.Buffer((T.int64(2), T.int64(9)), "bool"), A_red: T.Buffer((T.int64(9),), "bool")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, k0 in T.grid(T.int64(9), T.int64(2)):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(9), ax0)
            v_k0 = T.axis.reduce(T.int64(2), k0)
            T.reads(A[v_k0, v_ax0])
            T.writes(A_red[v_ax0])
            with T.init():
                A_red[v_ax0] = T.bool(True)
            A_red[v_ax0] = A_red[v_ax0] and A[v_k0, v_ax0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def argmax(A: T.Buffer((T.int64(4), n), "float32"), A_red: T.Buffer((T.int64(4),), "int64")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_temp_v0 = T.sblock_alloc_buffer((T.int64(4),), "int64")
    A_red_temp_v1 = T.sblock_alloc_buffer((T.int64(4),))
    for ax0, k1 in T.grid(T.int64(4), n):
        with T.sblock("A_red_temp"):
            v_ax0 = T.axis.spatial(T.int64(4), ax0)
            v_k1 = T.axis.reduce(n, k1)
            T.reads(A[v_ax0, v_k1])
            T.writes(A_red_temp_v0[v_ax0], A_red_temp_v1[v_ax0])
            with T.init():
                A_red_temp_v0[v_ax0] = T.int64(-1)
                A_red_temp_v1[v_ax0] = T.float32(-340282346638528859811704183484516925440.0)
            v_A_red_temp_v0: T.let[T.int64] = T.Select(A_red_temp_v1[v_ax0] > A[v_ax0, v_k1] or A_red_temp_v1[v_ax0] == A[v_ax0, v_k1] and A_red_temp_v0[v_ax0] < v_k1, A_red_temp_v0[v_ax0], v_k1)
            v_A_red_temp_v1: T.let[T.float32] = T.Select(A_red_temp_v1[v_ax0] > A[v_ax0, v_k1], A_red_temp_v1[v_ax0], A[v_ax0, v_k1])
            A_red_temp_v0[v_ax0] = v_A_red_temp_v0
            A_red_temp_v1[v_ax0] = v_A_red_temp_v1
    for ax0 in range(T.int64(4)):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(4), ax0)
            T.reads(A_red_temp_v0[v_ax0])
            T.writes(A_red[v_ax0])
            A_red[v_ax0] = A_red_temp_v0[v_ax0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def argmax__random0(A: T.Buffer((T.int64(4), n), "float32"), A_red: T.Buffer((T.int64(4),), "int64")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_temp_v0 = T.sblock_alloc_buffer((T.int64(4),), "int64")
    A_red_temp_v1 = T.sblock_alloc_buffer((T.int64(4),))
    for ax0_0 in range(T.int64(2)):
        for ax0_1 in T.unroll(T.int64(2)):
            for ax0_0_ax0_1_fused in range((n + T.int64(2)) // T.int64(3) * T.int64(3)):
                with T.sblock("A_red_temp"):
                    v_ax0 = T.axis.spatial(T.int64(4), ax0_0 * T.int64(2) + ax0_1)
                    v_k1 = T.axis.reduce(n, ax0_0_ax0_1_fused)
                    T.where(ax0_0_ax0_1_fused // T.int64(3) * T.int64(3) + ax0_0_ax0_1_fused % T.int64(3) < n)
                    T.reads(A[v_ax0, v_k1])
                    T.writes(A_red_temp_v0[v_ax0], A_red_temp_v1[v_ax0])
                    with T.init():
                        A_red_temp_v0[v_ax0] = T.int64(-1)
                        A_red_temp_v1[v_ax0] = T.float32(-340282346638528859811704183484516925440.0)
                    v_A_red_temp_v0: T.let[T.int64] = T.Select(A_red_temp_v1[v_ax0] > A[v_ax0, v_k1] or A_red_temp_v1[v_ax0] == A[v_ax0, v_k1] and A_red_temp_v0[v_ax0] < v_k1, A_red_temp_v0[v_ax0], v_k1)
                    v_A_red_temp_v1: T.let[T.float32] = T.Select(A_red_temp_v1[v_ax0] > A[v_ax0, v_k1], A_red_temp_v1[v_ax0], A[v_ax0, v_k1])
                    A_red_temp_v0[v_ax0] = v_A_red_temp_v0
                    A_red_temp_v1[v_ax0] = v_A_red_temp_v1
            with T.sblock("A_red"):
                v_ax0 = T.axis.spatial(T.int64(4), ax0_0 * T.int64(2) + ax0_1)
                T.reads(A_red_temp_v0[v_ax0])
                T.writes(A_red[v_ax0])
                A_red[v_ax0] = A_red_temp_v0[v_ax0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def argmax__cuda_fallback(A: T.Buffer((T.int64(4), n), "float32"), A_red: T.Buffer((T.int64(4),), "int64")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_red_temp_v0 = T.sblock_alloc_buffer((T.int64(4),), "int64")
    A_red_temp_v1 = T.sblock_alloc_buffer((T.int64(4),))
    for ax0_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
        for ax0_fused_1 in T.thread_binding(T.int64(1024), thread="threadIdx.x"):
            with T.sblock("A_red_temp_init"):
                v0 = T.axis.spatial(T.int64(4), ax0_fused_0 * T.int64(1024) + ax0_fused_1)
                T.where(ax0_fused_0 * T.int64(1024) + ax0_fused_1 < T.int64(4))
                T.reads()
                T.writes(A_red_temp_v0[v0], A_red_temp_v1[v0])
                A_red_temp_v0[v0] = T.int64(-1)
                A_red_temp_v1[v0] = T.float32(-340282346638528859811704183484516925440.0)
            for ax1 in range(n):
                with T.sblock("A_red_temp_update"):
                    v0 = T.axis.spatial(T.int64(4), ax0_fused_0 * T.int64(1024) + ax0_fused_1)
                    v1 = T.axis.reduce(n, ax1)
                    T.where(ax0_fused_0 * T.int64(1024) + ax0_fused_1 < T.int64(4))
                    T.reads(A_red_temp_v0[v0], A_red_temp_v1[v0], A[v0, v1])
                    T.writes(A_red_temp_v0[v0], A_red_temp_v1[v0])
                    v_A_red_temp_v0: T.let[T.int64] = T.Select(A_red_temp_v1[v0] > A[v0, v1] or A_red_temp_v1[v0] == A[v0, v1] and A_red_temp_v0[v0] < v1, A_red_temp_v0[v0], v1)
                    v_A_red_temp_v1: T.let[T.float32] = T.Select(A_red_temp_v1[v0] > A[v0, v1], A_red_temp_v1[v0], A[v0, v1])
                    A_red_temp_v0[v0] = v_A_red_temp_v0
                    A_red_temp_v1[v0] = v_A_red_temp_v1
    for ax0_fused_0 in T.thread_binding(T.int64(1), thread="blockIdx.x"):
        for ax0_fused_1 in T.thread_binding(T.int64(1024), thread="threadIdx.x"):
            with T.sblock("A_red"):
                v0 = T.axis.spatial(T.int64(4), ax0_fused_0 * T.int64(1024) + ax0_fused_1)
                T.where(ax0_fused_0 * T.int64(1024) + ax0_fused_1 < T.int64(4))
                T.reads(A_red_temp_v0[v0])
                T.writes(A_red[v0])
                A_red[v0] = A_red_temp_v0[v0]


@T.prim_func(s_tir=True)
def argmin_last(A: T.Buffer((T.int64(9), T.int64(4)), "int32"), A_red: T.Buffer((T.int64(4),), "int64")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_temp_v0 = T.sblock_alloc_buffer((T.int64(4),), "int64")
    A_red_temp_v1 = T.sblock_alloc_buffer((T.int64(4),), "int32")
    for ax0, k0 in T.grid(T.int64(4), T.int64(9)):
        with T.sblock("A_red_temp"):
            v_ax0 = T.axis.spatial(T.int64(4), ax0)
            v_k0 = T.axis.reduce(T.int64(9), k0)
            T.reads(A[v_k0, v_ax0])
            T.writes(A_red_temp_v0[v_ax0], A_red_temp_v1[v_ax0])
            with T.init():
                A_red_temp_v0[v_ax0] = T.int64(-1)
                A_red_temp_v1[v_ax0] = 2147483647
            v_A_red_temp_v0: T.let[T.int64] = T.Select(A_red_temp_v1[v_ax0] < A[v_k0, v_ax0] or A_red_temp_v1[v_ax0] == A[v_k0, v_ax0] and A_red_temp_v0[v_ax0] > v_k0, A_red_temp_v0[v_ax0], v_k0)
            v_A_red_temp_v1: T.let[T.int32] = T.Select(A_red_temp_v1[v_ax0] < A[v_k0, v_ax0], A_red_temp_v1[v_ax0], A[v_k0, v_ax0])
            A_red_temp_v0[v_ax0] = v_A_red_temp_v0
            A_red_temp_v1[v_ax0] = v_A_red_temp_v1
    for ax0 in range(T.int64(4)):
        with T.sblock("A_red"):
            v_ax0 = T.axis.spatial(T.int64(4), ax0)
            T.reads(A_red_temp_v0[v_ax0])
            T.writes(A_red[v_ax0])
            A_red[v_ax0] = A_red_temp_v0[v_ax0]


@T.prim_func(s_tir=True)
def collapse_sum(A: T.Buffer((2, 3, 5), "float32"), A_red: T.Buffer((1, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, k0, k1 in T.grid(1, 5, 2, 3):
        with T.sblock("A_red"):
            v_ax0, v_ax1, v_k0, v_k1 = T.axis.remap("SSRR", [ax0, ax1, k0, k1])
            T.reads(A[v_k0, v_k1, v_ax1])
            T.writes(A_red[v_ax0, v_ax1])
            with T.init():
                A_red[v_ax0, v_ax1] = T.float32(0.0)
            A_red[v_ax0, v_ax1] = A_red[v_ax0, v_ax1] + A[v_k0, v_k1, v_ax1]


@T.prim_func(s_tir=True)
def softmax(A: T.Buffer((3, "n"), "float32"), T_softmax_norm: T.Buffer((3, n), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_softmax_maxelem = T.sblock_alloc_buffer((3,))
    T_softmax_exp = T.sblock_alloc_buffer((3, n))
    T_softmax_expsum = T.sblock_alloc_buffer((3,))
    for i0, k in T.grid(3, n):
        with T.sblock("T_softmax_maxelem"):
            v_i0, v_k = T.axis.remap("SR", [i0, k])
            T.reads(A[v_i0, v_k])
            T.writes(T_softmax_maxelem[v_i0])
            with T.init():
                T_softmax_maxelem[v_i0] = T.float32(-340282346638528859811704183484516925440.0)
            T_softmax_maxelem[v_i0] = T.max(T_softmax_maxelem[v_i0], A[v_i0, v_k])
    for i0, i1 in T.grid(3, n):
        with T.sblock("T_softmax_exp"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1], T_softmax_maxelem[v_i0])
            T.writes(T_softmax_exp[v_i0, v_i1])
            T_softmax_exp[v_i0, v_i1] = T.exp(A[v_i0, v_i1] - T_softmax_maxelem[v_i0])
    for i0, k in T.grid(3, n):
        with T.sblock("T_softmax_expsum"):
            v_i0, v_k = T.axis.remap("SR", [i0, k])
            T.reads(T_softmax_exp[v_i0, v_k])
            T.writes(T_softmax_expsum[v_i0])
            with T.init():
                T_softmax_expsum[v_i0] = T.float32(0.0)
            T_softmax_expsum[v_i0] = T_softmax_expsum[v_i0] + T_softmax_exp[v_i0, v_k]
    for i0, i1 in T.grid(3, n):
        with T.sblock("T_softmax_norm"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(T_softmax_exp[v_i0, v_i1], T_softmax_expsum[v_i0])
            T.writes(T_softmax_norm[v_i0, v_i1])
            T.sblock_attr({"axis": 1})
            T_softmax_norm[v_i0, v_i1] = T_softmax_exp[v_i0, v_i1] / T_softmax_expsum[v_i0]


@T.prim_func(s_tir=True)
def softmax__random0(A: T.Buffer((3, "n"), "float32"), T_softmax_norm: T.Buffer((3, n), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_softmax_maxelem = T.sblock_alloc_buffer((3,))
    T_softmax_exp = T.sblock_alloc_buffer((3, n))
    T_softmax_exp_local = T.sblock_alloc_buffer((3, n), scope="local")
    T_softmax_maxelem_local = T.sblock_alloc_buffer((3,), scope="local")
    T_softmax_exp_local_local = T.sblock_alloc_buffer((3, n), scope="local")
    T_softmax_expsum_global = T.sblock_alloc_buffer((3,))
    T_softmax_exp_local_1 = T.sblock_alloc_buffer((3, n), scope="local")
    for i0 in range(3):
        for k in range(n):
            with T.sblock("T_softmax_maxelem"):
                v_i0, v_k = T.axis.remap("SR", [i0, k])
                T.reads(A[v_i0, v_k])
                T.writes(T_softmax_maxelem_local[v_i0])
                with T.init():
                    T_softmax_maxelem_local[v_i0] = T.float32(-340282346638528859811704183484516925440.0)
                T_softmax_maxelem_local[v_i0] = T.max(T_softmax_maxelem_local[v_i0], A[v_i0, v_k])
        with T.sblock("T_softmax_maxelem_local"):
            v0 = T.axis.spatial(3, i0)
            T.reads(T_softmax_maxelem_local[v0])
            T.writes(T_softmax_maxelem[v0])
            T_softmax_maxelem[v0] = T_softmax_maxelem_local[v0]
    for i0, i1 in T.grid(3, n):
        with T.sblock("T_softmax_exp"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1], T_softmax_maxelem[v_i0])
            T.writes(T_softmax_exp_local_local[v_i0, v_i1])
            T_softmax_exp_local_local[v_i0, v_i1] = T.exp(A[v_i0, v_i1] - T_softmax_maxelem[v_i0])
        for ax0 in range(1):
            for ax1 in T.vectorized(1):
                with T.sblock("T_softmax_exp_local_local"):
                    v0 = T.axis.spatial(3, i0 + ax0)
                    v1 = T.axis.spatial(n, i1 + ax1)
                    T.reads(T_softmax_exp_local_local[v0, v1])
                    T.writes(T_softmax_exp_local[v0, v1])
                    T_softmax_exp_local[v0, v1] = T_softmax_exp_local_local[v0, v1]
        with T.sblock("T_softmax_exp_local"):
            v0, v1 = T.axis.remap("SS", [i0, i1])
            T.reads(T_softmax_exp_local[v0, v1])
            T.writes(T_softmax_exp[v0, v1])
            T_softmax_exp[v0, v1] = T_softmax_exp_local[v0, v1]
    for ax0, ax1 in T.grid(3, n):
        with T.sblock("T_softmax_exp_local"):
            v0, v1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(T_softmax_exp[v0, v1])
            T.writes(T_softmax_exp_local_1[v0, v1])
            T_softmax_exp_local_1[v0, v1] = T_softmax_exp[v0, v1]
    for i0_0_init, i0_1_init in T.grid(3, 1):
        with T.sblock("T_softmax_expsum_init"):
            v_i0 = T.axis.spatial(3, i0_0_init + i0_1_init)
            T.reads()
            T.writes(T_softmax_expsum_global[v_i0])
            T_softmax_expsum_global[v_i0] = T.float32(0.0)
    for i0_0, i0_1, k in T.grid(3, 1, n):
        with T.sblock("T_softmax_expsum_update"):
            v_i0 = T.axis.spatial(3, i0_0 + i0_1)
            v_k = T.axis.reduce(n, k)
            T.reads(T_softmax_expsum_global[v_i0], T_softmax_exp_local_1[v_i0, v_k])
            T.writes(T_softmax_expsum_global[v_i0])
            T_softmax_expsum_global[v_i0] = T_softmax_expsum_global[v_i0] + T_softmax_exp_local_1[v_i0, v_k]
    for i0, i1 in T.grid(3, n):
        with T.sblock("T_softmax_norm"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(T_softmax_exp_local_1[v_i0, v_i1], T_softmax_expsum_global[v_i0])
            T.writes(T_softmax_norm[v_i0, v_i1])
            T.sblock_attr({"axis": 1})
            T_softmax_norm[v_i0, v_i1] = T_softmax_exp_local_1[v_i0, v_i1] / T_softmax_expsum_global[v_i0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def softmax__cuda_generalreduction(A: T.Buffer((T.int64(3), n), "float32"), T_softmax_norm: T.Buffer((T.int64(3), n), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_softmax_maxelem_shared = T.sblock_alloc_buffer((T.int64(3),), scope="shared")
    T_softmax_expsum_shared = T.sblock_alloc_buffer((T.int64(3),), scope="shared")
    for ax0_fused in T.thread_binding(T.int64(3), thread="blockIdx.x"):
        for ax0 in range(T.int64(1)):
            for ax1_fused_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
                for ax1_fused_0 in T.serial((n + T.int64(255)) // T.int64(256), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    with T.sblock("T_softmax_maxelem"):
                        v0 = T.axis.spatial(T.int64(3), ax0_fused + ax0)
                        v1 = T.axis.reduce(n, ax1_fused_0 * T.int64(256) + ax1_fused_1)
                        T.where(ax1_fused_0 * T.int64(256) + ax1_fused_1 < n)
                        T.reads(A[v0, v1])
                        T.writes(T_softmax_maxelem_shared[v0])
                        with T.init():
                            T_softmax_maxelem_shared[v0] = T.float32(-340282346638528859811704183484516925440.0)
                        T_softmax_maxelem_shared[v0] = T.max(T_softmax_maxelem_shared[v0], A[v0, v1])
        for ax0 in range(T.int64(1)):
            for ax1_fused_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
                for ax1_fused_0 in T.serial((n + T.int64(255)) // T.int64(256), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    with T.sblock("T_softmax_expsum"):
                        v0 = T.axis.spatial(T.int64(3), ax0_fused + ax0)
                        v1 = T.axis.reduce(n, ax1_fused_0 * T.int64(256) + ax1_fused_1)
                        T.where(ax1_fused_0 * T.int64(256) + ax1_fused_1 < n)
                        T.reads(A[v0, v1], T_softmax_maxelem_shared[v0])
                        T.writes(T_softmax_expsum_shared[v0])
                        with T.init():
                            T_softmax_expsum_shared[v0] = T.float32(0.0)
                        T_softmax_expsum_shared[v0] = T_softmax_expsum_shared[v0] + T.exp(A[v0, v1] - T_softmax_maxelem_shared[v0])
        for ax1_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
            for ax1_0 in T.serial((n + T.int64(255)) // T.int64(256), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                with T.sblock("T_softmax_norm"):
                    v0 = T.axis.spatial(T.int64(3), ax0_fused)
                    v1 = T.axis.spatial(n, ax1_0 * T.int64(256) + ax1_1)
                    T.where(ax1_0 * T.int64(256) + ax1_1 < n)
                    T.reads(A[v0, v1], T_softmax_maxelem_shared[v0], T_softmax_expsum_shared[v0])
                    T.writes(T_softmax_norm[v0, v1])
                    T.sblock_attr({"axis": 1})
                    T_softmax_norm[v0, v1] = T.exp(A[v0, v1] - T_softmax_maxelem_shared[v0]) / T_softmax_expsum_shared[v0]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def softmax__cpu_reduction(A: T.Buffer((T.int64(3), n), "float32"), T_softmax_norm: T.Buffer((T.int64(3), n), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_softmax_maxelem = T.sblock_alloc_buffer((T.int64(3),))
    T_softmax_exp = T.sblock_alloc_buffer((T.int64(3), n))
    T_softmax_expsum = T.sblock_alloc_buffer((T.int64(3),))
    for ax0 in T.parallel(T.int64(3)):
        for ax0_1, ax1_0 in T.grid(T.int64(1), (n + T.int64(15)) // T.int64(16)):
            for ax1_1 in T.serial(T.int64(16), annotations={"pragma_auto_unroll_max_step": 16, "pragma_unroll_explicit": 1}):
                with T.sblock("T_softmax_maxelem"):
                    v0 = T.axis.spatial(T.int64(3), ax0 + ax0_1)
                    v1 = T.axis.reduce(n, ax1_0 * T.int64(16) + ax1_1)
                    T.where(ax1_0 * T.int64(16) + ax1_1 < n)
                    T.reads(A[v0, v1])
                    T.writes(T_softmax_maxelem[v0])
                    with T.init():
                        T_softmax_maxelem[v0] = T.float32(-340282346638528859811704183484516925440.0)
                    T_softmax_maxelem[v0] = T.max(T_softmax_maxelem[v0], A[v0, v1])
        for ax0_1, ax1_0 in T.grid(T.int64(1), (T.max(T.int64(1), (n + T.int64(15)) // T.int64(16) * T.int64(16)) + T.int64(15) - T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1))) // T.int64(16)):
            for ax1_1 in T.vectorized(T.int64(16)):
                with T.sblock("T_softmax_exp"):
                    v0 = T.axis.spatial(T.int64(3), ax0 + ax0_1)
                    v1 = T.axis.spatial(n, ax1_0 * T.int64(16) + ax1_1 + (T.int64(0) - T.max(T.int64(0) - T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)), T.int64(0))) + (T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)) + T.max(T.int64(0) - T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)), T.int64(0))))
                    T.where(T.int64(0) <= T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)) + (ax1_0 * T.int64(16) + ax1_1) and T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)) + (ax1_0 * T.int64(16) + ax1_1) < n and ax1_0 * T.int64(16) + ax1_1 < T.max(T.int64(1), (n + T.int64(15)) // T.int64(16) * T.int64(16)) - T.min(T.int64(0), (n + T.int64(15)) // T.int64(16) * T.int64(16) - T.int64(1)))
                    T.reads(A[v0, v1], T_softmax_maxelem[v0])
                    T.writes(T_softmax_exp[v0, v1])
                    T_softmax_exp[v0, v1] = T.exp(A[v0, v1] - T_softmax_maxelem[v0])
        for ax0_1, ax1_0 in T.grid(T.int64(1), (n + T.int64(15)) // T.int64(16)):
            for ax1_1 in T.serial(T.int64(16), annotations={"pragma_auto_unroll_max_step": 16, "pragma_unroll_explicit": 1}):
                with T.sblock("T_softmax_expsum"):
                    v0 = T.axis.spatial(T.int64(3), ax0 + ax0_1)
                    v1 = T.axis.reduce(n, ax1_0 * T.int64(16) + ax1_1)
                    T.where(ax1_0 * T.int64(16) + ax1_1 < n)
                    T.reads(T_softmax_exp[v0, v1])
                    T.writes(T_softmax_expsum[v0])
                    with T.init():
                        T_softmax_expsum[v0] = T.float32(0.0)
                    T_softmax_expsum[v0] = T_softmax_expsum[v0] + T_softmax_exp[v0, v1]
        for ax1_0 in range((n + T.int64(15)) // T.int64(16)):
            for ax1_1 in T.vectorized(T.int64(16)):
                with T.sblock("T_softmax_norm"):
                    v0 = T.axis.spatial(T.int64(3), ax0)
                    v1 = T.axis.spatial(n, ax1_0 * T.int64(16) + ax1_1)
                    T.where(ax1_0 * T.int64(16) + ax1_1 < n)
                    T.reads(T_softmax_exp[v0, v1], T_softmax_expsum[v0])
                    T.writes(T_softmax_norm[v0, v1])
                    T.sblock_attr({"axis": 1})
                    T_softmax_norm[v0, v1] = T_softmax_exp[v0, v1] / T_softmax_expsum[v0]


@T.prim_func(s_tir=True)
def log_softmax(A: T.Buffer((3, 11), "float32"), compute: T.Buffer((3, 11), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_softmax_maxelem = T.sblock_alloc_buffer((3,))
    compute_1 = T.sblock_alloc_buffer((3,))
    for i0, k in T.grid(3, 11):
        with T.sblock("T_softmax_maxelem"):
            v_i0, v_k = T.axis.remap("SR", [i0, k])
            T.reads(A[v_i0, v_k])
            T.writes(T_softmax_maxelem[v_i0])
            with T.init():
                T_softmax_maxelem[v_i0] = T.float32(-340282346638528859811704183484516925440.0)
            T_softmax_maxelem[v_i0] = T.max(T_softmax_maxelem[v_i0], A[v_i0, v_k])
    for i0, k in T.grid(3, 11):
        with T.sblock("compute"):
            v_i0, v_k = T.axis.remap("SR", [i0, k])
            T.reads(A[v_i0, v_k], T_softmax_maxelem[v_i0])
            T.writes(compute_1[v_i0])
            with T.init():
                compute_1[v_i0] = T.float32(0.0)
            compute_1[v_i0] = compute_1[v_i0] + T.exp(A[v_i0, v_k] - T_softmax_maxelem[v_i0])
    for i0, i1 in T.grid(3, 11):
        with T.sblock("compute_1"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1], T_softmax_maxelem[v_i0], compute_1[v_i0])
            T.writes(compute[v_i0, v_i1])
            T.sblock_attr({"axis": 1})
            compute[v_i0, v_i1] = A[v_i0, v_i1] - T_softmax_maxelem[v_i0] - T.log(compute_1[v_i0])


@T.prim_func(s_tir=True)
def layer_norm(A: T.Buffer(("n", 16), "float32"), B: T.Buffer((16,), "float32"), C: T.Buffer((16,), "float32"), T_layer_norm: T.Buffer((n, 16), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_sum = T.sblock_alloc_buffer((n,))
    A_mean = T.sblock_alloc_buffer((n,))
    A_var_sum = T.sblock_alloc_buffer((n,))
    for ax0, k1 in T.grid(n, 16):
        with T.sblock("A_sum"):
            v_ax0, v_k1 = T.axis.remap("SR", [ax0, k1])
            T.reads(A[v_ax0, v_k1])
            T.writes(A_sum[v_ax0])
            with T.init():
                A_sum[v_ax0] = T.float32(0.0)
            A_sum[v_ax0] = A_sum[v_ax0] + A[v_ax0, v_k1]
    for ax0 in range(n):
        with T.sblock("A_mean"):
            v_ax0 = T.axis.spatial(n, ax0)
            T.reads(A_sum[v_ax0])
            T.writes(A_mean[v_ax0])
            A_mean[v_ax0] = A_sum[v_ax0] / T.float32(16.0)
    for ax0, k1 in T.grid(n, 16):
        with T.sblock("A_var_sum"):
            v_ax0, v_k1 = T.axis.remap("SR", [ax0, k1])
            T.reads(A[v_ax0, v_k1], A_mean[v_ax0])
            T.writes(A_var_sum[v_ax0])
            with T.init():
                A_var_sum[v_ax0] = T.float32(0.0)
            A_var_sum[v_ax0] = A_var_sum[v_ax0] + (A[v_ax0, v_k1] - A_mean[v_ax0]) * (A[v_ax0, v_k1] - A_mean[v_ax0])
    for ax0, ax1 in T.grid(n, 16):
        with T.sblock("T_layer_norm"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], A_mean[v_ax0], A_var_sum[v_ax0], B[v_ax1], C[v_ax1])
            T.writes(T_layer_norm[v_ax0, v_ax1])
            T_layer_norm[v_ax0, v_ax1] = (A[v_ax0, v_ax1] - A_mean[v_ax0]) * T.rsqrt(A_var_sum[v_ax0] / T.float32(16.0) + T.float32(1.0000000000000001e-05)) * B[v_ax1] + C[v_ax1]


@T.prim_func(s_tir=True)
def layer_norm__random0(A: T.Buffer(("n", 16), "float32"), B: T.Buffer((16,), "float32"), C: T.Buffer((16,), "float32"), T_layer_norm: T.Buffer((n, 16), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_sum = T.sblock_alloc_buffer((n,))
    A_mean = T.sblock_alloc_buffer((n,))
    A_var_sum = T.sblock_alloc_buffer((n,))
    A_sum_global = T.sblock_alloc_buffer((n,))
    for k1, ax0_0, ax0_1 in T.grid(16, 2, (n + 1) // 2):
        with T.sblock("A_sum"):
            v_ax0 = T.axis.spatial(n, ax0_0 * ((n + 1) // 2) + ax0_1)
            v_k1 = T.axis.reduce(16, k1)
            T.where(ax0_0 * ((n + 1) // 2) + ax0_1 < n)
            T.reads(A[v_ax0, v_k1])
            T.writes(A_sum[v_ax0])
            with T.init():
                A_sum[v_ax0] = T.float32(0.0)
            A_sum[v_ax0] = A_sum[v_ax0] + A[v_ax0, v_k1]
    for ax0 in range(n):
        with T.sblock("A_sum_global"):
            v0 = T.axis.spatial(n, ax0)
            T.reads(A_sum[v0])
            T.writes(A_sum_global[v0])
            A_sum_global[v0] = A_sum[v0]
        with T.sblock("A_mean"):
            v_ax0 = T.axis.spatial(n, ax0)
            T.reads(A_sum_global[v_ax0])
            T.writes(A_mean[v_ax0])
            A_mean[v_ax0] = A_sum_global[v_ax0] / T.float32(16.0)
    for ax0, k1 in T.grid(n, 16):
        with T.sblock("A_var_sum"):
            v_ax0, v_k1 = T.axis.remap("SR", [ax0, k1])
            T.reads(A[v_ax0, v_k1], A_mean[v_ax0])
            T.writes(A_var_sum[v_ax0])
            with T.init():
                A_var_sum[v_ax0] = T.float32(0.0)
            A_var_sum[v_ax0] = A_var_sum[v_ax0] + (A[v_ax0, v_k1] - A_mean[v_ax0]) * (A[v_ax0, v_k1] - A_mean[v_ax0])
    for ax0 in range(n):
        with T.sblock("T_layer_norm_ax1_common"):
            T.reads()
            T.writes()
            with T.sblock("T_layer_norm_ax10_partition"):
                T.reads()
                T.writes()
                for ax10 in range(2):
                    with T.sblock("T_layer_norm_ax10"):
                        v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax10])
                        T.reads(A[0:n, 0:2], A_mean[0:n], A_var_sum[0:n], B[0:2], C[0:2])
                        T.writes(T_layer_norm[0:n, 0:2])
                        T_layer_norm[v_ax0, v_ax1] = (A[v_ax0, v_ax1] - A_mean[v_ax0]) * T.rsqrt(A_var_sum[v_ax0] / T.float32(16.0) + T.float32(1.0000000000000001e-05)) * B[v_ax1] + C[v_ax1]
            with T.sblock("T_layer_norm_ax11_partition"):
                T.reads()
                T.writes()
                for ax11 in T.vectorized(2, 16):
                    with T.sblock("T_layer_norm_ax11"):
                        v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax11])
                        T.reads(A[0:n, 2:16], A_mean[0:n], A_var_sum[0:n], B[2:16], C[2:16])
                        T.writes(T_layer_norm[0:n, 2:16])
                        T_layer_norm[v_ax0, v_ax1] = (A[v_ax0, v_ax1] - A_mean[v_ax0]) * T.rsqrt(A_var_sum[v_ax0] / T.float32(16.0) + T.float32(1.0000000000000001e-05)) * B[v_ax1] + C[v_ax1]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def layer_norm__cuda_generalreduction(A: T.Buffer((n, T.int64(16)), "float32"), B: T.Buffer((T.int64(16),), "float32"), C: T.Buffer((T.int64(16),), "float32"), T_layer_norm: T.Buffer((n, T.int64(16)), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    A_sum_shared = T.sblock_alloc_buffer((n,), scope="shared")
    A_var_sum_shared = T.sblock_alloc_buffer((n,), scope="shared")
    for ax0_fused in T.thread_binding(n, thread="blockIdx.x"):
        for ax0 in range(T.int64(1)):
            for ax1_fused_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
                for ax1_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    with T.sblock("A_sum"):
                        v0 = T.axis.spatial(n, ax0_fused + ax0)
                        v1 = T.axis.reduce(T.int64(16), ax1_fused_0 * T.int64(256) + ax1_fused_1)
                        T.where(ax1_fused_0 * T.int64(256) + ax1_fused_1 < T.int64(16))
                        T.reads(A[v0, v1])
                        T.writes(A_sum_shared[v0])
                        with T.init():
                            A_sum_shared[v0] = T.float32(0.0)
                        A_sum_shared[v0] = A_sum_shared[v0] + A[v0, v1]
        for ax0 in range(T.int64(1)):
            for ax1_fused_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
                for ax1_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    with T.sblock("A_var_sum"):
                        v0 = T.axis.spatial(n, ax0_fused + ax0)
                        v1 = T.axis.reduce(T.int64(16), ax1_fused_0 * T.int64(256) + ax1_fused_1)
                        T.where(ax1_fused_0 * T.int64(256) + ax1_fused_1 < T.int64(16))
                        T.reads(A[v0, v1], A_sum_shared[v0])
                        T.writes(A_var_sum_shared[v0])
                        with T.init():
                            A_var_sum_shared[v0] = T.float32(0.0)
                        A_var_sum_shared[v0] = A_var_sum_shared[v0] + (A[v0, v1] - A_sum_shared[v0] / T.float32(16.0)) * (A[v0, v1] - A_sum_shared[v0] / T.float32(16.0))
        for ax1_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
            for ax1_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                with T.sblock("T_layer_norm"):
                    v0 = T.axis.spatial(n, ax0_fused)
                    v1 = T.axis.spatial(T.int64(16), ax1_0 * T.int64(256) + ax1_1)
                    T.where(ax1_0 * T.int64(256) + ax1_1 < T.int64(16))
                    T.reads(A[v0, v1], A_sum_shared[v0], A_var_sum_shared[v0], B[v1], C[v1])
                    T.writes(T_layer_norm[v0, v1])
                    T_layer_norm[v0, v1] = (A[v0, v1] - A_sum_shared[v0] / T.float32(16.0)) * T.rsqrt(A_var_sum_shared[v0] / T.float32(16.0) + T.float32(1.0000000000000001e-05)) * B[v1] + C[v1]


@T.prim_func(s_tir=True)
def rms_norm(A: T.Buffer((1, "n", 16), "float16"), B: T.Buffer((16,), "float16"), T_cast: T.Buffer((1, n, 16), "float16")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_cast_1 = T.sblock_alloc_buffer((1, n, 16))
    T_multiply = T.sblock_alloc_buffer((1, n, 16))
    T_multiply_red = T.sblock_alloc_buffer((1, n))
    rsqrt = T.sblock_alloc_buffer((1, n))
    T_cast_2 = T.sblock_alloc_buffer((16,))
    T_rms_norm = T.sblock_alloc_buffer((1, n, 16))
    for ax0, ax1, ax2 in T.grid(1, n, 16):
        with T.sblock("T_cast"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[v_ax0, v_ax1, v_ax2])
            T.writes(T_cast_1[v_ax0, v_ax1, v_ax2])
            T_cast_1[v_ax0, v_ax1, v_ax2] = T.Cast("float32", A[v_ax0, v_ax1, v_ax2])
    for ax0, ax1, ax2 in T.grid(1, n, 16):
        with T.sblock("T_multiply"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_cast_1[v_ax0, v_ax1, v_ax2])
            T.writes(T_multiply[v_ax0, v_ax1, v_ax2])
            T_multiply[v_ax0, v_ax1, v_ax2] = T_cast_1[v_ax0, v_ax1, v_ax2] * T_cast_1[v_ax0, v_ax1, v_ax2]
    for ax0, ax1, k2 in T.grid(1, n, 16):
        with T.sblock("T_multiply_red"):
            v_ax0, v_ax1, v_k2 = T.axis.remap("SSR", [ax0, ax1, k2])
            T.reads(T_multiply[v_ax0, v_ax1, v_k2])
            T.writes(T_multiply_red[v_ax0, v_ax1])
            with T.init():
                T_multiply_red[v_ax0, v_ax1] = T.float32(0.0)
            T_multiply_red[v_ax0, v_ax1] = T_multiply_red[v_ax0, v_ax1] + T_multiply[v_ax0, v_ax1, v_k2]
    for ax0, ax1 in T.grid(1, n):
        with T.sblock("rsqrt"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(T_multiply_red[v_ax0, v_ax1])
            T.writes(rsqrt[v_ax0, v_ax1])
            rsqrt[v_ax0, v_ax1] = T.rsqrt(T_multiply_red[v_ax0, v_ax1] / T.float32(16.0) + T.float32(1.0000000000000001e-05))
    for ax0 in range(16):
        with T.sblock("T_cast_1"):
            v_ax0 = T.axis.spatial(16, ax0)
            T.reads(B[v_ax0])
            T.writes(T_cast_2[v_ax0])
            T_cast_2[v_ax0] = T.Cast("float32", B[v_ax0])
    for ax0, ax1, ax2 in T.grid(1, n, 16):
        with T.sblock("T_rms_norm"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(rsqrt[v_ax0, v_ax1], T_cast_1[v_ax0, v_ax1, v_ax2], T_cast_2[v_ax2])
            T.writes(T_rms_norm[v_ax0, v_ax1, v_ax2])
            T_rms_norm[v_ax0, v_ax1, v_ax2] = rsqrt[v_ax0, v_ax1] * T_cast_1[v_ax0, v_ax1, v_ax2] * T_cast_2[v_ax2]
    for ax0, ax1, ax2 in T.grid(1, n, 16):
        with T.sblock("T_cast_2"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_rms_norm[v_ax0, v_ax1, v_ax2])
            T.writes(T_cast[v_ax0, v_ax1, v_ax2])
            T_cast[v_ax0, v_ax1, v_ax2] = T.Cast("float16", T_rms_norm[v_ax0, v_ax1, v_ax2])


n = TypeVar("n")
@T.prim_func(s_tir=True)
def rms_norm__cuda_generalreduction(A: T.Buffer((T.int64(1), n, T.int64(16)), "float16"), B: T.Buffer((T.int64(16),), "float16"), T_cast: T.Buffer((T.int64(1), n, T.int64(16)), "float16")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    T_multiply_red_shared = T.sblock_alloc_buffer((T.int64(1), n), scope="shared")
    for ax0_fused in T.thread_binding(n, thread="blockIdx.x"):
        for ax0 in range(T.int64(1)):
            for ax1_fused_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
                for ax1_fused_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                    with T.sblock("T_multiply_red"):
                        v0 = T.axis.spatial(n, ax0_fused + ax0)
                        v1 = T.axis.reduce(T.int64(16), ax1_fused_0 * T.int64(256) + ax1_fused_1)
                        T.where(ax1_fused_0 * T.int64(256) + ax1_fused_1 < T.int64(16))
                        T.reads(A[T.int64(0), v0, v1])
                        T.writes(T_multiply_red_shared[T.int64(0), v0])
                        with T.init():
                            T_multiply_red_shared[T.int64(0), v0] = T.float32(0.0)
                        T_multiply_red_shared[T.int64(0), v0] = T_multiply_red_shared[T.int64(0), v0] + T.Cast("float32", A[T.int64(0), v0, v1]) * T.Cast("float32", A[T.int64(0), v0, v1])
        for ax1_1 in T.thread_binding(T.int64(256), thread="threadIdx.x"):
            for ax1_0 in T.serial(T.int64(1), annotations={"pragma_auto_unroll_max_step": 256, "pragma_unroll_explicit": 1}):
                with T.sblock("T_cast_2"):
                    v0 = T.axis.spatial(n, ax0_fused)
                    v1 = T.axis.spatial(T.int64(16), ax1_0 * T.int64(256) + ax1_1)
                    T.where(ax1_0 * T.int64(256) + ax1_1 < T.int64(16))
                    T.reads(T_multiply_red_shared[T.int64(0), v0], A[T.int64(0), v0, v1], B[v1])
                    T.writes(T_cast[T.int64(0), v0, v1])
                    T_cast[T.int64(0), v0, v1] = T.Cast("float16", T.rsqrt(T_multiply_red_shared[T.int64(0), v0] / T.float32(16.0) + T.float32(1.0000000000000001e-05)) * T.Cast("float32", A[T.int64(0), v0, v1]) * T.Cast("float32", B[v1]))


@T.prim_func(s_tir=True)
def group_norm(A: T.Buffer((2, 4, 5), "float32"), B: T.Buffer((4,), "float32"), C: T.Buffer((4,), "float32"), T_reshape: T.Buffer((2, 4, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_reshape_1 = T.sblock_alloc_buffer((2, 2, 2, 5))
    A_red_temp_v0 = T.sblock_alloc_buffer((2, 2))
    A_red_temp_v1 = T.sblock_alloc_buffer((2, 2))
    T_reshape_2 = T.sblock_alloc_buffer((2, 2))
    T_reshape_3 = T.sblock_alloc_buffer((2, 2))
    T_group_norm = T.sblock_alloc_buffer((2, 2, 2, 5))
    for ax0, ax1, ax2, ax3 in T.grid(2, 2, 2, 5):
        with T.sblock("T_reshape"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[((v_ax1 * 2 + v_ax3 // 5 + v_ax2) // 4 + v_ax0) % 2, (v_ax1 * 2 + v_ax3 // 5 + v_ax2) % 4, v_ax3 % 5])
            T.writes(T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3])
            T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3] = A[((v_ax1 * 2 + v_ax3 // 5 + v_ax2) // 4 + v_ax0) % 2, (v_ax1 * 2 + v_ax3 // 5 + v_ax2) % 4, v_ax3 % 5]
    for ax0, ax1, k2, k3 in T.grid(2, 2, 2, 5):
        with T.sblock("A_red_temp"):
            v_ax0, v_ax1, v_k2, v_k3 = T.axis.remap("SSRR", [ax0, ax1, k2, k3])
            T.reads(T_reshape_1[v_ax0, v_ax1, v_k2, v_k3])
            T.writes(A_red_temp_v0[v_ax0, v_ax1], A_red_temp_v1[v_ax0, v_ax1])
            with T.init():
                A_red_temp_v0[v_ax0, v_ax1] = T.float32(0.0)
                A_red_temp_v1[v_ax0, v_ax1] = T.float32(0.0)
            v_A_red_temp_v0: T.let[T.float32] = A_red_temp_v0[v_ax0, v_ax1] + T_reshape_1[v_ax0, v_ax1, v_k2, v_k3]
            v_A_red_temp_v1: T.let[T.float32] = A_red_temp_v1[v_ax0, v_ax1] + T_reshape_1[v_ax0, v_ax1, v_k2, v_k3] * T_reshape_1[v_ax0, v_ax1, v_k2, v_k3]
            A_red_temp_v0[v_ax0, v_ax1] = v_A_red_temp_v0
            A_red_temp_v1[v_ax0, v_ax1] = v_A_red_temp_v1
    for ax0, ax1 in T.grid(2, 2):
        with T.sblock("T_reshape_1"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(B[(v_ax0 * 2 + v_ax1) % 4])
            T.writes(T_reshape_2[v_ax0, v_ax1])
            T_reshape_2[v_ax0, v_ax1] = B[(v_ax0 * 2 + v_ax1) % 4]
    for ax0, ax1 in T.grid(2, 2):
        with T.sblock("T_reshape_2"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(C[(v_ax0 * 2 + v_ax1) % 4])
            T.writes(T_reshape_3[v_ax0, v_ax1])
            T_reshape_3[v_ax0, v_ax1] = C[(v_ax0 * 2 + v_ax1) % 4]
    for ax0, ax1, ax2, ax3 in T.grid(2, 2, 2, 5):
        with T.sblock("T_group_norm"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3], A_red_temp_v0[v_ax0, v_ax1], A_red_temp_v1[v_ax0, v_ax1], T_reshape_2[v_ax1, v_ax2], T_reshape_3[v_ax1, v_ax2])
            T.writes(T_group_norm[v_ax0, v_ax1, v_ax2, v_ax3])
            T_group_norm[v_ax0, v_ax1, v_ax2, v_ax3] = (T_reshape_1[v_ax0, v_ax1, v_ax2, v_ax3] - A_red_temp_v0[v_ax0, v_ax1] / T.float32(10.0)) * T.rsqrt(A_red_temp_v1[v_ax0, v_ax1] / T.float32(10.0) - A_red_temp_v0[v_ax0, v_ax1] / T.float32(10.0) * (A_red_temp_v0[v_ax0, v_ax1] / T.float32(10.0)) + T.float32(1.0000000000000001e-05)) * T_reshape_2[v_ax1, v_ax2] + T_reshape_3[v_ax1, v_ax2]
    for ax0, ax1, ax2 in T.grid(2, 4, 5):
        with T.sblock("T_reshape_3"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_group_norm[((v_ax2 // 5 + v_ax1) // 4 + v_ax0) % 2, (v_ax2 // 5 + v_ax1) % 4 // 2, (v_ax2 // 5 + v_ax1) % 2, v_ax2 % 5])
            T.writes(T_reshape[v_ax0, v_ax1, v_ax2])
            T_reshape[v_ax0, v_ax1, v_ax2] = T_group_norm[((v_ax2 // 5 + v_ax1) // 4 + v_ax0) % 2, (v_ax2 // 5 + v_ax1) % 4 // 2, (v_ax2 // 5 + v_ax1) % 2, v_ax2 % 5]


@T.prim_func(s_tir=True)
def instance_norm(A: T.Buffer((2, 3, 7), "float32"), B: T.Buffer((3,), "float32"), C: T.Buffer((3,), "float32"), T_instance_norm: T.Buffer((2, 3, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_red_temp_v0 = T.sblock_alloc_buffer((2, 3))
    A_red_temp_v1 = T.sblock_alloc_buffer((2, 3))
    for ax0, ax1, k2 in T.grid(2, 3, 7):
        with T.sblock("A_red_temp"):
            v_ax0, v_ax1, v_k2 = T.axis.remap("SSR", [ax0, ax1, k2])
            T.reads(A[v_ax0, v_ax1, v_k2])
            T.writes(A_red_temp_v0[v_ax0, v_ax1], A_red_temp_v1[v_ax0, v_ax1])
            with T.init():
                A_red_temp_v0[v_ax0, v_ax1] = T.float32(0.0)
                A_red_temp_v1[v_ax0, v_ax1] = T.float32(0.0)
            v_A_red_temp_v0: T.let[T.float32] = A_red_temp_v0[v_ax0, v_ax1] + A[v_ax0, v_ax1, v_k2]
            v_A_red_temp_v1: T.let[T.float32] = A_red_temp_v1[v_ax0, v_ax1] + A[v_ax0, v_ax1, v_k2] * A[v_ax0, v_ax1, v_k2]
            A_red_temp_v0[v_ax0, v_ax1] = v_A_red_temp_v0
            A_red_temp_v1[v_ax0, v_ax1] = v_A_red_temp_v1
    for ax0, ax1, ax2 in T.grid(2, 3, 7):
        with T.sblock("T_instance_norm"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[v_ax0, v_ax1, v_ax2], A_red_temp_v0[v_ax0, v_ax1], A_red_temp_v1[v_ax0, v_ax1], B[v_ax1], C[v_ax1])
            T.writes(T_instance_norm[v_ax0, v_ax1, v_ax2])
            T_instance_norm[v_ax0, v_ax1, v_ax2] = (A[v_ax0, v_ax1, v_ax2] - A_red_temp_v0[v_ax0, v_ax1] / T.float32(7.0)) * T.rsqrt(A_red_temp_v1[v_ax0, v_ax1] / T.float32(7.0) - A_red_temp_v0[v_ax0, v_ax1] / T.float32(7.0) * (A_red_temp_v0[v_ax0, v_ax1] / T.float32(7.0)) + T.float32(1.0000000000000001e-05)) * B[v_ax1] + C[v_ax1]


@T.prim_func(s_tir=True)
def batch_norm(A: T.Buffer((2, 3, 4), "float32"), B: T.Buffer((3,), "float32"), C: T.Buffer((3,), "float32"), D: T.Buffer((3,), "float32"), E: T.Buffer((3,), "float32"), T_add: T.Buffer((2, 3, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_reshape = T.sblock_alloc_buffer((1, 3, 1))
    T_subtract = T.sblock_alloc_buffer((2, 3, 4))
    T_reshape_1 = T.sblock_alloc_buffer((1, 3, 1))
    T_add_1 = T.sblock_alloc_buffer((1, 3, 1))
    compute = T.sblock_alloc_buffer((1, 3, 1))
    T_divide = T.sblock_alloc_buffer((2, 3, 4))
    T_reshape_2 = T.sblock_alloc_buffer((1, 3, 1))
    T_multiply = T.sblock_alloc_buffer((2, 3, 4))
    T_reshape_3 = T.sblock_alloc_buffer((1, 3, 1))
    for ax0, ax1, ax2 in T.grid(1, 3, 1):
        with T.sblock("T_reshape"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(D[(v_ax1 + v_ax2) % 3])
            T.writes(T_reshape[v_ax0, v_ax1, v_ax2])
            T_reshape[v_ax0, v_ax1, v_ax2] = D[(v_ax1 + v_ax2) % 3]
    for ax0, ax1, ax2 in T.grid(2, 3, 4):
        with T.sblock("T_subtract"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[v_ax0, v_ax1, v_ax2], T_reshape[0, v_ax1, 0])
            T.writes(T_subtract[v_ax0, v_ax1, v_ax2])
            T_subtract[v_ax0, v_ax1, v_ax2] = A[v_ax0, v_ax1, v_ax2] - T_reshape[0, v_ax1, 0]
    for ax0, ax1, ax2 in T.grid(1, 3, 1):
        with T.sblock("T_reshape_1"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(E[(v_ax1 + v_ax2) % 3])
            T.writes(T_reshape_1[v_ax0, v_ax1, v_ax2])
            T_reshape_1[v_ax0, v_ax1, v_ax2] = E[(v_ax1 + v_ax2) % 3]
    for ax0, ax1, ax2 in T.grid(1, 3, 1):
        with T.sblock("T_add"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_reshape_1[v_ax0, v_ax1, v_ax2])
            T.writes(T_add_1[v_ax0, v_ax1, v_ax2])
            T_add_1[v_ax0, v_ax1, v_ax2] = T_reshape_1[v_ax0, v_ax1, v_ax2] + T.float32(1.0000000000000001e-05)
    for i0, i1, i2 in T.grid(1, 3, 1):
        with T.sblock("compute"):
            v_i0, v_i1, v_i2 = T.axis.remap("SSS", [i0, i1, i2])
            T.reads(T_add_1[v_i0, v_i1, v_i2])
            T.writes(compute[v_i0, v_i1, v_i2])
            compute[v_i0, v_i1, v_i2] = T.sqrt(T_add_1[v_i0, v_i1, v_i2])
    for ax0, ax1, ax2 in T.grid(2, 3, 4):
        with T.sblock("T_divide"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_subtract[v_ax0, v_ax1, v_ax2], compute[0, v_ax1, 0])
            T.writes(T_divide[v_ax0, v_ax1, v_ax2])
            T_divide[v_ax0, v_ax1, v_ax2] = T_subtract[v_ax0, v_ax1, v_ax2] / compute[0, v_ax1, 0]
    for ax0, ax1, ax2 in T.grid(1, 3, 1):
        with T.sblock("T_reshape_2"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(B[(v_ax1 + v_ax2) % 3])
            T.writes(T_reshape_2[v_ax0, v_ax1, v_ax2])
            T_reshape_2[v_ax0, v_ax1, v_ax2] = B[(v_ax1 + v_ax2) % 3]
    for ax0, ax1, ax2 in T.grid(2, 3, 4):
        with T.sblock("T_multiply"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_divide[v_ax0, v_ax1, v_ax2], T_reshape_2[0, v_ax1, 0])
            T.writes(T_multiply[v_ax0, v_ax1, v_ax2])
            T_multiply[v_ax0, v_ax1, v_ax2] = T_divide[v_ax0, v_ax1, v_ax2] * T_reshape_2[0, v_ax1, 0]
    for ax0, ax1, ax2 in T.grid(1, 3, 1):
        with T.sblock("T_reshape_3"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(C[(v_ax1 + v_ax2) % 3])
            T.writes(T_reshape_3[v_ax0, v_ax1, v_ax2])
            T_reshape_3[v_ax0, v_ax1, v_ax2] = C[(v_ax1 + v_ax2) % 3]
    for ax0, ax1, ax2 in T.grid(2, 3, 4):
        with T.sblock("T_add_1"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(T_multiply[v_ax0, v_ax1, v_ax2], T_reshape_3[0, v_ax1, 0])
            T.writes(T_add[v_ax0, v_ax1, v_ax2])
            T_add[v_ax0, v_ax1, v_ax2] = T_multiply[v_ax0, v_ax1, v_ax2] + T_reshape_3[0, v_ax1, 0]


@T.prim_func(s_tir=True)
def lrn(A: T.Buffer((T.int64(1), T.int64(5), T.int64(2), T.int64(3)), "float32"), T_divide: T.Buffer((T.int64(1), T.int64(5), T.int64(2), T.int64(3)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_data = T.sblock_alloc_buffer((T.int64(1), T.int64(7), T.int64(2), T.int64(3)))
    tensor = T.sblock_alloc_buffer((T.int64(1), T.int64(5), T.int64(2), T.int64(3)))
    tensor_1 = T.sblock_alloc_buffer((T.int64(1), T.int64(5), T.int64(2), T.int64(3)))
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(7), T.int64(2), T.int64(3)):
        with T.sblock("pad_data"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1 - T.int64(1), v_ax2, v_ax3])
            T.writes(pad_data[v_ax0, v_ax1, v_ax2, v_ax3])
            pad_data[v_ax0, v_ax1, v_ax2, v_ax3] = T.if_then_else(T.int64(1) <= v_ax1 and v_ax1 < T.int64(6), A[v_ax0, v_ax1 - T.int64(1), v_ax2, v_ax3], T.float32(0.0))
    for ax0, ax1, ax2, ax3, rxs in T.grid(T.int64(1), T.int64(5), T.int64(2), T.int64(3), 3):
        with T.sblock("tensor"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_rxs = T.axis.remap("SSSSR", [ax0, ax1, ax2, ax3, rxs])
            T.reads(pad_data[v_ax0, v_ax1 + T.Cast("int64", v_rxs), v_ax2, v_ax3])
            T.writes(tensor[v_ax0, v_ax1, v_ax2, v_ax3])
            with T.init():
                tensor[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(0.0)
            tensor[v_ax0, v_ax1, v_ax2, v_ax3] = tensor[v_ax0, v_ax1, v_ax2, v_ax3] + pad_data[v_ax0, v_ax1 + T.Cast("int64", v_rxs), v_ax2, v_ax3] * pad_data[v_ax0, v_ax1 + T.Cast("int64", v_rxs), v_ax2, v_ax3]
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(5), T.int64(2), T.int64(3)):
        with T.sblock("tensor_1"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(tensor[v_ax0, v_ax1, v_ax2, v_ax3])
            T.writes(tensor_1[v_ax0, v_ax1, v_ax2, v_ax3])
            tensor_1[v_ax0, v_ax1, v_ax2, v_ax3] = T.pow(T.float32(2.0) + T.float32(9.9999997473787516e-05) * tensor[v_ax0, v_ax1, v_ax2, v_ax3] / T.float32(3.0), T.float32(0.75))
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(5), T.int64(2), T.int64(3)):
        with T.sblock("T_divide"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1, v_ax2, v_ax3], tensor_1[v_ax0, v_ax1, v_ax2, v_ax3])
            T.writes(T_divide[v_ax0, v_ax1, v_ax2, v_ax3])
            T_divide[v_ax0, v_ax1, v_ax2, v_ax3] = A[v_ax0, v_ax1, v_ax2, v_ax3] / tensor_1[v_ax0, v_ax1, v_ax2, v_ax3]


@T.prim_func(s_tir=True)
def nll_loss(A: T.Buffer((T.int64(6), T.int64(4)), "float32"), B: T.Buffer((T.int64(6),), "int32"), C: T.Buffer((T.int64(4),), "float32"), T_divide: T.Buffer((), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    nll_loss = T.sblock_alloc_buffer((T.int64(6),))
    nll_loss_red = T.sblock_alloc_buffer(())
    nll_loss_1 = T.sblock_alloc_buffer((T.int64(6),))
    nll_loss_red_1 = T.sblock_alloc_buffer(())
    for ax0 in range(T.int64(6)):
        with T.sblock("nll_loss"):
            v_ax0 = T.axis.spatial(T.int64(6), ax0)
            T.reads(B[v_ax0], A[v_ax0, B[v_ax0]], C[B[v_ax0]])
            T.writes(nll_loss[v_ax0])
            nll_loss[v_ax0] = T.Select(B[v_ax0] != 1, (T.float32(0.0) - A[v_ax0, B[v_ax0]]) * C[B[v_ax0]], T.float32(0.0))
    for k0 in range(T.int64(6)):
        with T.sblock("nll_loss_red"):
            v_k0 = T.axis.reduce(T.int64(6), k0)
            T.reads(nll_loss[v_k0])
            T.writes(nll_loss_red[()])
            with T.init():
                nll_loss_red[()] = T.float32(0.0)
            nll_loss_red[()] = nll_loss_red[()] + nll_loss[v_k0]
    for ax0 in range(T.int64(6)):
        with T.sblock("nll_loss_1"):
            v_ax0 = T.axis.spatial(T.int64(6), ax0)
            T.reads(B[v_ax0], C[B[v_ax0]])
            T.writes(nll_loss_1[v_ax0])
            nll_loss_1[v_ax0] = T.Select(B[v_ax0] != 1, C[B[v_ax0]], T.float32(0.0))
    for k0 in range(T.int64(6)):
        with T.sblock("nll_loss_red_1"):
            v_k0 = T.axis.reduce(T.int64(6), k0)
            T.reads(nll_loss_1[v_k0])
            T.writes(nll_loss_red_1[()])
            with T.init():
                nll_loss_red_1[()] = T.float32(0.0)
            nll_loss_red_1[()] = nll_loss_red_1[()] + nll_loss_1[v_k0]
    with T.sblock("T_divide"):
        vi = T.axis.spatial(1, 0)
        T.reads(nll_loss_red[()], nll_loss_red_1[()])
        T.writes(T_divide[()])
        T_divide[()] = nll_loss_red[()] / nll_loss_red_1[()]


@T.prim_func(s_tir=True)
def cumsum(A: T.Buffer((3, 6), "float32", offset_factor=1), out_buf: T.Buffer((3, 6), "float32")):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("cumsum_generic"):
        T.reads()
        T.writes()
        for v in T.parallel(3):
            out_buf[v * 6 // 6, v * 6 % 6] = A[v * 6 // 6, v * 6 % 6]
            for v_1 in range(5):
                out_buf[(v * 6 + (v_1 + 1)) // 6, (v * 6 + (v_1 + 1)) % 6] = out_buf[(v * 6 + (v_1 + 1 - 1)) // 6, (v * 6 + (v_1 + 1 - 1)) % 6] + A[(v * 6 + (v_1 + 1)) // 6, (v * 6 + (v_1 + 1)) % 6]


@T.prim_func(s_tir=True)
def cumprod_exclusive(A: T.Buffer((4, 3), "float32", offset_factor=1), out_buf: T.Buffer((4, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    with T.sblock("cumprod_generic"):
        T.reads()
        T.writes()
        for v in T.parallel(3):
            out_buf[(v // 3 * 4 * 3 + v % 3) // 3, (v // 3 * 4 * 3 + v % 3) % 3] = T.float32(1.0)
            for v_1 in range(3):
                out_buf[(v // 3 * 4 * 3 + v % 3 + (v_1 + 1) * 3) // 3, (v // 3 * 4 * 3 + v % 3 + (v_1 + 1) * 3) % 3] = out_buf[(v // 3 * 4 * 3 + v % 3 + (v_1 + 1 - 1) * 3) // 3, (v // 3 * 4 * 3 + v % 3 + (v_1 + 1 - 1) * 3) % 3] * A[(v // 3 * 4 * 3 + v % 3 + (v_1 + 1 - 1) * 3) // 3, (v // 3 * 4 * 3 + v % 3 + (v_1 + 1 - 1) * 3) % 3]


@T.prim_func(s_tir=True)
def max_pool(A: T.Buffer((1, 2, 6, 5), "float32"), pool_max: T.Buffer((1, 2, 4, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((1, 2, 9, 7))
    for ax0, ax1, ax2, ax3 in T.grid(1, 2, 9, 7):
        with T.sblock("pad_temp"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1, v_ax2 - 1, v_ax3])
            T.writes(pad_temp[v_ax0, v_ax1, v_ax2, v_ax3])
            pad_temp[v_ax0, v_ax1, v_ax2, v_ax3] = T.if_then_else(1 <= v_ax2 and v_ax2 < 7 and v_ax3 < 5, A[v_ax0, v_ax1, v_ax2 - 1, v_ax3], T.float32(-340282346638528859811704183484516925440.0))
    for ax0, ax1, ax2, ax3, rv0, rv1 in T.grid(1, 2, 4, 3, 3, 2):
        with T.sblock("pool_max"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_rv0, v_rv1 = T.axis.remap("SSSSRR", [ax0, ax1, ax2, ax3, rv0, rv1])
            T.reads(pad_temp[v_ax0, v_ax1, v_ax2 * 2 + v_rv0, v_ax3 * 2 + v_rv1])
            T.writes(pool_max[v_ax0, v_ax1, v_ax2, v_ax3])
            T.sblock_attr({"schedule_rule": "meta_schedule.pool_max"})
            with T.init():
                pool_max[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(-340282346638528859811704183484516925440.0)
            pool_max[v_ax0, v_ax1, v_ax2, v_ax3] = T.max(pool_max[v_ax0, v_ax1, v_ax2, v_ax3], pad_temp[v_ax0, v_ax1, v_ax2 * 2 + v_rv0, v_ax3 * 2 + v_rv1])


@T.prim_func(s_tir=True)
def avg_pool(A: T.Buffer((T.int64(1), T.int64(2), T.int64(6), T.int64(5)), "float32"), pool_avg: T.Buffer((T.int64(1), T.int64(2), T.int64(3), T.int64(3)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pad_temp = T.sblock_alloc_buffer((T.int64(1), T.int64(2), T.int64(8), T.int64(6)))
    pool_sum = T.sblock_alloc_buffer((T.int64(1), T.int64(2), T.int64(3), T.int64(3)))
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(2), T.int64(8), T.int64(6)):
        with T.sblock("pad_temp"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1, v_ax2 - T.int64(1), v_ax3])
            T.writes(pad_temp[v_ax0, v_ax1, v_ax2, v_ax3])
            pad_temp[v_ax0, v_ax1, v_ax2, v_ax3] = T.if_then_else(T.int64(1) <= v_ax2 and v_ax2 < T.int64(7) and v_ax3 < T.int64(5), A[v_ax0, v_ax1, v_ax2 - T.int64(1), v_ax3], T.float32(0.0))
    for ax0, ax1, ax2, ax3, rv0, rv1 in T.grid(T.int64(1), T.int64(2), T.int64(3), T.int64(3), 3, 2):
        with T.sblock("pool_sum"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_rv0, v_rv1 = T.axis.remap("SSSSRR", [ax0, ax1, ax2, ax3, rv0, rv1])
            T.reads(pad_temp[v_ax0, v_ax1, v_ax2 * T.int64(2) + T.Cast("int64", v_rv0), v_ax3 * T.int64(2) + T.Cast("int64", v_rv1)])
            T.writes(pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
            with T.init():
                pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(0.0)
            pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] = pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] + pad_temp[v_ax0, v_ax1, v_ax2 * T.int64(2) + T.Cast("int64", v_rv0), v_ax3 * T.int64(2) + T.Cast("int64", v_rv1)]
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(2), T.int64(3), T.int64(3)):
        with T.sblock("pool_avg"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
            T.writes(pool_avg[v_ax0, v_ax1, v_ax2, v_ax3])
            T.sblock_attr({"schedule_rule": "meta_schedule.pool_avg"})
            pool_avg[v_ax0, v_ax1, v_ax2, v_ax3] = pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] / T.Cast("float32", T.max((T.min(v_ax2 * T.int64(2) + T.int64(1), T.int64(5)) + T.int64(2) - T.max(T.int64(1) - v_ax2 * T.int64(2), T.int64(0)) - v_ax2 * T.int64(2)) * (T.min(v_ax3, T.int64(0)) * T.int64(2) + T.min(v_ax3 * T.int64(2) + T.int64(1), T.int64(4)) + T.int64(1) - v_ax3 * T.int64(2)), T.int64(1)))


@T.prim_func(s_tir=True)
def avg_pool__random0(A: T.Buffer((1, 2, 6, 5), "float32"), pool_avg: T.Buffer((1, 2, 3, 3), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    pool_sum = T.sblock_alloc_buffer((1, 2, 3, 3))
    A_local = T.sblock_alloc_buffer((1, 2, 6, 5), scope="local")
    pool_avg_global = T.sblock_alloc_buffer((1, 2, 3, 3))
    for ax0, ax1, ax2, ax3_rv0_fused, rv1 in T.grid(1, 2, 3, 9, 2):
        with T.sblock("A_local"):
            v0 = T.axis.spatial(1, 0)
            v1 = T.axis.spatial(2, ax1)
            v2 = T.axis.spatial(6, ax2 * 2 + ax3_rv0_fused % 3 + -1)
            v3 = T.axis.spatial(5, ax3_rv0_fused // 3 * 2 + rv1)
            T.where(1 <= ax2 * 2 + ax3_rv0_fused % 3 and ax3_rv0_fused // 3 * 2 + rv1 < 5)
            T.reads(A[v0, v1, v2, v3])
            T.writes(A_local[v0, v1, v2, v3])
            A_local[v0, v1, v2, v3] = A[v0, v1, v2, v3]
        with T.sblock("pool_sum"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            v_ax3 = T.axis.spatial(3, ax3_rv0_fused // 3)
            v_rv0 = T.axis.reduce(3, ax3_rv0_fused % 3)
            v_rv1 = T.axis.reduce(2, rv1)
            T.reads(A_local[v_ax0, v_ax1, v_ax2 * 2 + v_rv0 - 1, v_ax3 * 2 + v_rv1])
            T.writes(pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
            with T.init():
                pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(0.0)
            pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] = pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] + T.if_then_else(1 <= v_ax2 * 2 + v_rv0 and v_ax2 * 2 + v_rv0 < 7 and v_ax3 * 2 + v_rv1 < 5, A_local[v_ax0, v_ax1, v_ax2 * 2 + v_rv0 - 1, v_ax3 * 2 + v_rv1], T.float32(0.0))
    for ax0_ax1_fused in T.parallel(2):
        for ax2 in range(3):
            for ax3 in T.unroll(3):
                with T.sblock("pool_avg"):
                    v_ax0 = T.axis.spatial(1, 0)
                    v_ax1, v_ax2, v_ax3 = T.axis.remap("SSS", [ax0_ax1_fused, ax2, ax3])
                    T.reads(pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
                    T.writes(pool_avg_global[v_ax0, v_ax1, v_ax2, v_ax3])
                    T.sblock_attr({"schedule_rule": "meta_schedule.pool_avg"})
                    pool_avg_global[v_ax0, v_ax1, v_ax2, v_ax3] = pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] / T.Cast("float32", T.max((T.min(v_ax2 * 2 + 1, 5) + 2 - T.max(1 - v_ax2 * 2, 0) - v_ax2 * 2) * (T.min(v_ax3, 0) * 2 + T.min(v_ax3 * 2 + 1, 4) + 1 - v_ax3 * 2), 1))
        for ax0, ax1 in T.grid(3, 3):
            with T.sblock("pool_avg_global"):
                v0 = T.axis.spatial(1, 0)
                v1, v2, v3 = T.axis.remap("SSS", [ax0_ax1_fused, ax0, ax1])
                T.reads(pool_avg_global[v0, v1, v2, v3])
                T.writes(pool_avg[v0, v1, v2, v3])
                pool_avg[v0, v1, v2, v3] = pool_avg_global[v0, v1, v2, v3]


@T.prim_func(s_tir=True)
def adaptive_pool(A: T.Buffer((T.int64(1), T.int64(2), T.int64(7), T.int64(5)), "float32"), adaptive_pool_avg: T.Buffer((T.int64(1), T.int64(2), 3, 2), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    adaptive_pool_sum = T.sblock_alloc_buffer((T.int64(1), T.int64(2), 3, 2))
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(2), 3, 2):
        with T.sblock("adaptive_pool_sum_l1"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(A[v_ax0, v_ax1, T.Cast("int64", v_ax2) * T.int64(7) // T.int64(3):T.Cast("int64", v_ax2) * T.int64(7) // T.int64(3) + ((T.Cast("int64", v_ax2) % T.int64(3) + T.int64(7)) // T.int64(3) + T.int64(1)), T.Cast("int64", v_ax3) * T.int64(5) // T.int64(2):T.Cast("int64", v_ax3) * T.int64(5) // T.int64(2) + (T.Cast("int64", v_ax3) % T.int64(2) + T.int64(3))])
            T.writes(adaptive_pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
            for rv0, rv1 in T.grid(T.Select((T.Cast("int64", v_ax2) * T.int64(7) + T.int64(1)) % T.int64(3) == T.int64(0), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3) + T.int64(1)) - T.Cast("int64", v_ax2) * T.int64(7) // T.int64(3), T.Select((T.Cast("int64", v_ax3) * T.int64(5) + T.int64(1)) % T.int64(2) == T.int64(0), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2) + T.int64(1)) - T.Cast("int64", v_ax3) * T.int64(5) // T.int64(2)):
                with T.sblock("adaptive_pool_sum"):
                    v_ax0_1 = T.axis.spatial((v_ax0, v_ax0 + T.int64(1)), v_ax0)
                    v_ax1_1 = T.axis.spatial((v_ax1, v_ax1 + T.int64(1)), v_ax1)
                    v_ax2_1 = T.axis.spatial((v_ax2, v_ax2 + 1), v_ax2)
                    v_ax3_1 = T.axis.spatial((v_ax3, v_ax3 + 1), v_ax3)
                    v_rv0 = T.axis.reduce(T.Select((T.Cast("int64", v_ax2) * T.int64(7) + T.int64(1)) % T.int64(3) == T.int64(0), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3) + T.int64(1)) - T.Cast("int64", v_ax2) * T.int64(7) // T.int64(3), rv0)
                    v_rv1 = T.axis.reduce(T.Select((T.Cast("int64", v_ax3) * T.int64(5) + T.int64(1)) % T.int64(2) == T.int64(0), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2) + T.int64(1)) - T.Cast("int64", v_ax3) * T.int64(5) // T.int64(2), rv1)
                    T.reads(A[v_ax0_1, v_ax1_1, T.Cast("int64", v_ax2_1) * T.int64(7) // T.int64(3) + v_rv0, T.Cast("int64", v_ax3_1) * T.int64(5) // T.int64(2) + v_rv1])
                    T.writes(adaptive_pool_sum[v_ax0_1, v_ax1_1, v_ax2_1, v_ax3_1])
                    with T.init():
                        adaptive_pool_sum[v_ax0_1, v_ax1_1, v_ax2_1, v_ax3_1] = T.float32(0.0)
                    adaptive_pool_sum[v_ax0_1, v_ax1_1, v_ax2_1, v_ax3_1] = adaptive_pool_sum[v_ax0_1, v_ax1_1, v_ax2_1, v_ax3_1] + A[v_ax0_1, v_ax1_1, T.Cast("int64", v_ax2_1) * T.int64(7) // T.int64(3) + v_rv0, T.Cast("int64", v_ax3_1) * T.int64(5) // T.int64(2) + v_rv1]
    for ax0, ax1, ax2, ax3 in T.grid(T.int64(1), T.int64(2), 3, 2):
        with T.sblock("adaptive_pool_avg"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            T.reads(adaptive_pool_sum[v_ax0, v_ax1, v_ax2, v_ax3])
            T.writes(adaptive_pool_avg[v_ax0, v_ax1, v_ax2, v_ax3])
            T.sblock_attr({"schedule_rule": "meta_schedule.adaptive_pool_avg"})
            adaptive_pool_avg[v_ax0, v_ax1, v_ax2, v_ax3] = adaptive_pool_sum[v_ax0, v_ax1, v_ax2, v_ax3] / (T.Cast("float32", T.Cast("int32", T.Select((T.Cast("int64", v_ax2) * T.int64(7) + T.int64(1)) % T.int64(3) == T.int64(0), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3), (T.Cast("int64", v_ax2) * T.int64(7) + T.int64(7)) // T.int64(3) + T.int64(1)) - T.Cast("int64", v_ax2) * T.int64(7) // T.int64(3))) * T.Cast("float32", T.Cast("int32", T.Select((T.Cast("int64", v_ax3) * T.int64(5) + T.int64(1)) % T.int64(2) == T.int64(0), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2), (T.Cast("int64", v_ax3) * T.int64(5) + T.int64(5)) // T.int64(2) + T.int64(1)) - T.Cast("int64", v_ax3) * T.int64(5) // T.int64(2))))


@T.prim_func(s_tir=True)
def global_pool(A: T.Buffer((T.int64(2), T.int64(3), T.int64(4), T.int64(3)), "float32"), adaptive_pool_max: T.Buffer((T.int64(2), T.int64(3), 1, 1), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, ax2, ax3, rv0, rv1 in T.grid(T.int64(2), T.int64(3), 1, 1, T.int64(4), T.int64(3)):
        with T.sblock("adaptive_pool_max"):
            v_ax0, v_ax1, v_ax2, v_ax3 = T.axis.remap("SSSS", [ax0, ax1, ax2, ax3])
            v_rv0 = T.axis.reduce(T.int64(4), rv0)
            v_rv1 = T.axis.reduce(T.int64(3), rv1)
            T.reads(A[v_ax0, v_ax1, T.Cast("int64", v_ax2) * T.int64(4) + v_rv0, T.Cast("int64", v_ax3) * T.int64(3) + v_rv1])
            T.writes(adaptive_pool_max[v_ax0, v_ax1, v_ax2, v_ax3])
            T.sblock_attr({"schedule_rule": "meta_schedule.adaptive_pool_max"})
            with T.init():
                adaptive_pool_max[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(-340282346638528859811704183484516925440.0)
            adaptive_pool_max[v_ax0, v_ax1, v_ax2, v_ax3] = T.max(adaptive_pool_max[v_ax0, v_ax1, v_ax2, v_ax3], A[v_ax0, v_ax1, T.Cast("int64", v_ax2) * T.int64(4) + v_rv0, T.Cast("int64", v_ax3) * T.int64(3) + v_rv1])


@T.prim_func(s_tir=True)
def pool_grad(A: T.Buffer((1, 2, 2, 2), "float32"), B: T.Buffer((1, 2, 4, 4), "float32"), T_pool_grad: T.Buffer((1, 2, 4, 4), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    maxpool_grad_argmax_v0 = T.sblock_alloc_buffer((1, 2, 2, 2), "int32")
    maxpool_grad_argmax_v1 = T.sblock_alloc_buffer((1, 2, 2, 2))
    for ax0, ax1, ax2, ax3, dh, dw in T.grid(1, 2, 2, 2, 2, 2):
        with T.sblock("maxpool_grad_argmax"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_dh, v_dw = T.axis.remap("SSSSRR", [ax0, ax1, ax2, ax3, dh, dw])
            T.reads(B[v_ax0, v_ax1, v_ax2 * 2 + v_dh, v_ax3 * 2 + v_dw])
            T.writes(maxpool_grad_argmax_v0[v_ax0, v_ax1, v_ax2, v_ax3], maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3])
            with T.init():
                maxpool_grad_argmax_v0[v_ax0, v_ax1, v_ax2, v_ax3] = -1
                maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(-340282346638528859811704183484516925440.0)
            v_maxpool_grad_argmax_v0: T.let[T.int32] = T.Select(maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3] > B[v_ax0, v_ax1, v_ax2 * 2 + v_dh, v_ax3 * 2 + v_dw] or maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3] == B[v_ax0, v_ax1, v_ax2 * 2 + v_dh, v_ax3 * 2 + v_dw] and maxpool_grad_argmax_v0[v_ax0, v_ax1, v_ax2, v_ax3] < v_ax0 * 32 + v_ax1 * 16 + v_ax2 * 8 + v_dh * 4 + v_ax3 * 2 + v_dw, maxpool_grad_argmax_v0[v_ax0, v_ax1, v_ax2, v_ax3], v_ax0 * 32 + v_ax1 * 16 + v_ax2 * 8 + v_dh * 4 + v_ax3 * 2 + v_dw)
            v_maxpool_grad_argmax_v1: T.let[T.float32] = T.Select(maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3] > B[v_ax0, v_ax1, v_ax2 * 2 + v_dh, v_ax3 * 2 + v_dw], maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3], B[v_ax0, v_ax1, v_ax2 * 2 + v_dh, v_ax3 * 2 + v_dw])
            maxpool_grad_argmax_v0[v_ax0, v_ax1, v_ax2, v_ax3] = v_maxpool_grad_argmax_v0
            maxpool_grad_argmax_v1[v_ax0, v_ax1, v_ax2, v_ax3] = v_maxpool_grad_argmax_v1
    for ax0, ax1, ax2, ax3, wh, ww in T.grid(1, 2, 4, 4, 1, 1):
        with T.sblock("T_pool_grad"):
            v_ax0, v_ax1, v_ax2, v_ax3, v_wh, v_ww = T.axis.remap("SSSSRR", [ax0, ax1, ax2, ax3, wh, ww])
            T.reads(maxpool_grad_argmax_v0[v_ax0, v_ax1, T.Div(v_ax2, 2) - v_wh, T.Div(v_ax3, 2) - v_ww], A[v_ax0, v_ax1, T.Div(v_ax2, 2) - v_wh, T.Div(v_ax3, 2) - v_ww])
            T.writes(T_pool_grad[v_ax0, v_ax1, v_ax2, v_ax3])
            with T.init():
                T_pool_grad[v_ax0, v_ax1, v_ax2, v_ax3] = T.float32(0.0)
            T_pool_grad[v_ax0, v_ax1, v_ax2, v_ax3] = T_pool_grad[v_ax0, v_ax1, v_ax2, v_ax3] + T.if_then_else(T.Select(v_ax2 < 2, 0, T.Div(v_ax2 - 2, 2) + 1) <= T.Div(v_ax2, 2) - v_wh and T.Select(v_ax3 < 2, 0, T.Div(v_ax3 - 2, 2) + 1) <= T.Div(v_ax3, 2) - v_ww and maxpool_grad_argmax_v0[v_ax0, v_ax1, T.Div(v_ax2, 2) - v_wh, T.Div(v_ax3, 2) - v_ww] == v_ax0 * 32 + v_ax1 * 16 + v_ax2 * 4 + v_ax3, A[v_ax0, v_ax1, T.Div(v_ax2, 2) - v_wh, T.Div(v_ax3, 2) - v_ww], T.float32(0.0))
