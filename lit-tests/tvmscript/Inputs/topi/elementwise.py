# Printed by TVM 0.27.0.post1 for tools/translate/topi/generate.py.


@T.prim_func(s_tir=True)
def add_broadcast(A: T.Buffer(("n", 1, 5), "float32"), B: T.Buffer((3, 5), "float32"), T_add: T.Buffer((n, 3, 5), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1, ax2 in T.grid(n, 3, 5):
        with T.sblock("T_add"):
            v_ax0, v_ax1, v_ax2 = T.axis.remap("SSS", [ax0, ax1, ax2])
            T.reads(A[v_ax0, 0, v_ax2], B[v_ax1, v_ax2])
            T.writes(T_add[v_ax0, v_ax1, v_ax2])
            T_add[v_ax0, v_ax1, v_ax2] = A[v_ax0, 0, v_ax2] + B[v_ax1, v_ax2]


@T.prim_func(s_tir=True)
def add_broadcast__random0(A: T.Buffer(("n", 1, 5), "float32"), B: T.Buffer((3, 5), "float32"), T_add: T.Buffer((n, 3, 5), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    A_local = T.sblock_alloc_buffer((n, 1, 5), scope="local")
    for ax1_1_1, ax0, ax1_0_0, ax1_0_1 in T.grid(3, n, 2, 1):
        for ax2 in T.serial(5, annotations={"pragma_auto_unroll_max_step": 16}):
            for ax1_1_0 in T.vectorized(2):
                with T.sblock("A_local"):
                    v0 = T.axis.spatial(n, ax0)
                    v1 = T.axis.spatial(1, 0)
                    v2 = T.axis.spatial(5, ax2)
                    T.where(ax1_0_0 + ax1_0_1 < 1)
                    T.reads(A[v0, v1, v2])
                    T.writes(A_local[v0, v1, v2])
                    A_local[v0, v1, v2] = A[v0, v1, v2]
                with T.sblock("T_add"):
                    v_ax0 = T.axis.spatial(n, ax0)
                    v_ax1 = T.axis.spatial(3, (ax1_0_0 + ax1_0_1) * 4 + (ax1_1_0 * 3 + ax1_1_1))
                    v_ax2 = T.axis.spatial(5, ax2)
                    T.where((ax1_0_0 + ax1_0_1) * 4 + (ax1_1_0 * 3 + ax1_1_1) < 3 and ax1_1_0 * 3 + ax1_1_1 < 4 and ax1_0_0 + ax1_0_1 < 1)
                    T.reads(A_local[v_ax0, 0, v_ax2], B[v_ax1, v_ax2])
                    T.writes(T_add[v_ax0, v_ax1, v_ax2])
                    T_add[v_ax0, v_ax1, v_ax2] = A_local[v_ax0, 0, v_ax2] + B[v_ax1, v_ax2]


n = TypeVar("n")
@T.prim_func(s_tir=True)
def add_broadcast__cuda_fallback(A: T.Buffer((n, T.int64(1), T.int64(5)), "float32"), B: T.Buffer((T.int64(3), T.int64(5)), "float32"), T_add: T.Buffer((n, T.int64(3), T.int64(5)), "float32")):
    T.func_attr({"tirx.is_scheduled": True, "tirx.noalias": True})
    # with T.sblock("root"):
    for ax0_ax1_ax2_fused_0 in T.thread_binding((n * T.int64(15) + T.int64(1023)) // T.int64(1024), thread="blockIdx.x"):
        for ax0_ax1_ax2_fused_1 in T.thread_binding(T.int64(1024), thread="threadIdx.x"):
            with T.sblock("T_add"):
                v0 = T.axis.spatial(n, (ax0_ax1_ax2_fused_0 * T.int64(1024) + ax0_ax1_ax2_fused_1) // T.int64(15))
                v1 = T.axis.spatial(T.int64(3), (ax0_ax1_ax2_fused_0 * T.int64(1024) + ax0_ax1_ax2_fused_1) % T.int64(15) // T.int64(5))
                v2 = T.axis.spatial(T.int64(5), (ax0_ax1_ax2_fused_0 * T.int64(1024) + ax0_ax1_ax2_fused_1) % T.int64(5))
                T.where(ax0_ax1_ax2_fused_0 * T.int64(1024) + ax0_ax1_ax2_fused_1 < n * T.int64(15))
                T.reads(A[v0, T.int64(0), v2], B[v1, v2])
                T.writes(T_add[v0, v1, v2])
                T_add[v0, v1, v2] = A[v0, T.int64(0), v2] + B[v1, v2]


@T.prim_func(s_tir=True)
def add_scalars(A: T.Buffer((), "float32"), B: T.Buffer((), "float32"), T_add: T.Buffer((), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    with T.sblock("T_add"):
        vi = T.axis.spatial(1, 0)
        T.reads(A[()], B[()])
        T.writes(T_add[()])
        T_add[()] = A[()] + B[()]


@T.prim_func(s_tir=True)
def divide_f16(A: T.Buffer((3, 7), "float16"), B: T.Buffer((7,), "float16"), T_divide: T.Buffer((3, 7), "float16")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(3, 7):
        with T.sblock("T_divide"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax1])
            T.writes(T_divide[v_ax0, v_ax1])
            T_divide[v_ax0, v_ax1] = A[v_ax0, v_ax1] / B[v_ax1]


@T.prim_func(s_tir=True)
def floor_divide(A: T.Buffer((4, 6), "int32"), B: T.Buffer((6,), "int32"), T_floor_divide: T.Buffer((4, 6), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(4, 6):
        with T.sblock("T_floor_divide"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax1])
            T.writes(T_floor_divide[v_ax0, v_ax1])
            T_floor_divide[v_ax0, v_ax1] = A[v_ax0, v_ax1] // B[v_ax1]


@T.prim_func(s_tir=True)
def floor_mod(A: T.Buffer((T.int64(4), T.int64(6)), "int64"), B: T.Buffer((T.int64(6),), "int64"), T_floor_mod: T.Buffer((T.int64(4), T.int64(6)), "int64")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(4), T.int64(6)):
        with T.sblock("T_floor_mod"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax1])
            T.writes(T_floor_mod[v_ax0, v_ax1])
            T_floor_mod[v_ax0, v_ax1] = A[v_ax0, v_ax1] % B[v_ax1]


@T.prim_func(s_tir=True)
def floor_mod_float(A: T.Buffer((T.int64(4), T.int64(6)), "float32"), B: T.Buffer((T.int64(6),), "float32"), T_floor_mod: T.Buffer((T.int64(4), T.int64(6)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(T.int64(4), T.int64(6)):
        with T.sblock("T_floor_mod"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax1])
            T.writes(T_floor_mod[v_ax0, v_ax1])
            T_floor_mod[v_ax0, v_ax1] = A[v_ax0, v_ax1] - T.floor(A[v_ax0, v_ax1] / B[v_ax1]) * B[v_ax1]


@T.prim_func(s_tir=True)
def trunc_mod(A: T.Buffer((4, 6), "int32"), B: T.Buffer((6,), "int32"), T_mod: T.Buffer((4, 6), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(4, 6):
        with T.sblock("T_mod"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax1])
            T.writes(T_mod[v_ax0, v_ax1])
            T_mod[v_ax0, v_ax1] = T.truncmod(A[v_ax0, v_ax1], B[v_ax1])


@T.prim_func(s_tir=True)
def divide_unsigned(A: T.Buffer((19,), "uint8"), B: T.Buffer((19,), "uint8"), T_divide: T.Buffer((19,), "uint8")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(19):
        with T.sblock("T_divide"):
            v_ax0 = T.axis.spatial(19, ax0)
            T.reads(A[v_ax0], B[v_ax0])
            T.writes(T_divide[v_ax0])
            T_divide[v_ax0] = T.Div(A[v_ax0], B[v_ax0])


@T.prim_func(s_tir=True)
def shifts(A: T.Buffer((9,), "int32"), B: T.Buffer((9,), "int32"), T_left_shift: T.Buffer((9,), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_right_shift = T.sblock_alloc_buffer((9,), "int32")
    for ax0 in range(9):
        with T.sblock("T_right_shift"):
            v_ax0 = T.axis.spatial(9, ax0)
            T.reads(A[v_ax0], B[v_ax0])
            T.writes(T_right_shift[v_ax0])
            T_right_shift[v_ax0] = A[v_ax0] >> B[v_ax0]
    for ax0 in range(9):
        with T.sblock("T_left_shift"):
            v_ax0 = T.axis.spatial(9, ax0)
            T.reads(T_right_shift[v_ax0], B[v_ax0])
            T.writes(T_left_shift[v_ax0])
            T_left_shift[v_ax0] = T_right_shift[v_ax0] << B[v_ax0]


@T.prim_func(s_tir=True)
def bitwise(A: T.Buffer((9,), "int32"), B: T.Buffer((9,), "int32"), T_bitwise_xor: T.Buffer((9,), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_bitwise_not = T.sblock_alloc_buffer((9,), "int32")
    for ax0 in range(9):
        with T.sblock("T_bitwise_not"):
            v_ax0 = T.axis.spatial(9, ax0)
            T.reads(A[v_ax0])
            T.writes(T_bitwise_not[v_ax0])
            T_bitwise_not[v_ax0] = ~A[v_ax0]
    for ax0 in range(9):
        with T.sblock("T_bitwise_xor"):
            v_ax0 = T.axis.spatial(9, ax0)
            T.reads(T_bitwise_not[v_ax0], B[v_ax0])
            T.writes(T_bitwise_xor[v_ax0])
            T_bitwise_xor[v_ax0] = T_bitwise_not[v_ax0] ^ B[v_ax0]


@T.prim_func(s_tir=True)
def logical(A: T.Buffer((11,), "bool"), B: T.Buffer((11,), "bool"), T_logical_or: T.Buffer((11,), "bool")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_logical_not = T.sblock_alloc_buffer((11,), "bool")
    for ax0 in range(11):
        with T.sblock("T_logical_not"):
            v_ax0 = T.axis.spatial(11, ax0)
            T.reads(A[v_ax0])
            T.writes(T_logical_not[v_ax0])
            T_logical_not[v_ax0] = not A[v_ax0]
    for ax0 in range(11):
        with T.sblock("T_logical_or"):
            v_ax0 = T.axis.spatial(11, ax0)
            T.reads(T_logical_not[v_ax0], B[v_ax0])
            T.writes(T_logical_or[v_ax0])
            T_logical_or[v_ax0] = T_logical_not[v_ax0] or B[v_ax0]


@T.prim_func(s_tir=True)
def less_unsigned(A: T.Buffer((19,), "uint8"), B: T.Buffer((19,), "uint8"), T_less: T.Buffer((19,), "bool")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(19):
        with T.sblock("T_less"):
            v_ax0 = T.axis.spatial(19, ax0)
            T.reads(A[v_ax0], B[v_ax0])
            T.writes(T_less[v_ax0])
            T_less[v_ax0] = A[v_ax0] < B[v_ax0]


@T.prim_func(s_tir=True)
def power(A: T.Buffer((3, 5), "float32"), B: T.Buffer((3, 5), "float32"), T_power: T.Buffer((3, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(3, 5):
        with T.sblock("T_power"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax0, v_ax1])
            T.writes(T_power[v_ax0, v_ax1])
            T_power[v_ax0, v_ax1] = T.pow(A[v_ax0, v_ax1], B[v_ax0, v_ax1])


@T.prim_func(s_tir=True)
def atan2(A: T.Buffer((11,), "float32"), B: T.Buffer((11,), "float32"), T_atan2: T.Buffer((11,), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(11):
        with T.sblock("T_atan2"):
            v_ax0 = T.axis.spatial(11, ax0)
            T.reads(A[v_ax0], B[v_ax0])
            T.writes(T_atan2[v_ax0])
            T_atan2[v_ax0] = T.atan2(A[v_ax0], B[v_ax0])


@T.prim_func(s_tir=True)
def log_add_exp(A: T.Buffer((11,), "float32"), B: T.Buffer((11,), "float32"), T_log_add_exp: T.Buffer((11,), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(11):
        with T.sblock("T_log_add_exp"):
            v_ax0 = T.axis.spatial(11, ax0)
            T.reads(A[v_ax0], B[v_ax0])
            T.writes(T_log_add_exp[v_ax0])
            T_log_add_exp[v_ax0] = T.log(T.exp(A[v_ax0]) + T.exp(B[v_ax0]))


@T.prim_func(s_tir=True)
def trigonometry(A: T.Buffer(("n",), "float32"), T_subtract: T.Buffer((n,), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    compute = T.sblock_alloc_buffer((n,))
    compute_1 = T.sblock_alloc_buffer((n,))
    T_multiply = T.sblock_alloc_buffer((n,))
    compute_2 = T.sblock_alloc_buffer((n,))
    T_add = T.sblock_alloc_buffer((n,))
    compute_3 = T.sblock_alloc_buffer((n,))
    for i0 in range(n):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(n, i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.sin(A[v_i0])
    for i0 in range(n):
        with T.sblock("compute_1"):
            v_i0 = T.axis.spatial(n, i0)
            T.reads(A[v_i0])
            T.writes(compute_1[v_i0])
            compute_1[v_i0] = T.cosh(A[v_i0])
    for ax0 in range(n):
        with T.sblock("T_multiply"):
            v_ax0 = T.axis.spatial(n, ax0)
            T.reads(compute[v_ax0], compute_1[v_ax0])
            T.writes(T_multiply[v_ax0])
            T_multiply[v_ax0] = compute[v_ax0] * compute_1[v_ax0]
    for i0 in range(n):
        with T.sblock("compute_2"):
            v_i0 = T.axis.spatial(n, i0)
            T.reads(A[v_i0])
            T.writes(compute_2[v_i0])
            compute_2[v_i0] = T.atan(A[v_i0])
    for ax0 in range(n):
        with T.sblock("T_add"):
            v_ax0 = T.axis.spatial(n, ax0)
            T.reads(T_multiply[v_ax0], compute_2[v_ax0])
            T.writes(T_add[v_ax0])
            T_add[v_ax0] = T_multiply[v_ax0] + compute_2[v_ax0]
    for i0 in range(n):
        with T.sblock("compute_3"):
            v_i0 = T.axis.spatial(n, i0)
            T.reads(A[v_i0])
            T.writes(compute_3[v_i0])
            compute_3[v_i0] = T.asinh(A[v_i0])
    for ax0 in range(n):
        with T.sblock("T_subtract"):
            v_ax0 = T.axis.spatial(n, ax0)
            T.reads(T_add[v_ax0], compute_3[v_ax0])
            T.writes(T_subtract[v_ax0])
            T_subtract[v_ax0] = T_add[v_ax0] - compute_3[v_ax0]


@T.prim_func(s_tir=True)
def logarithms(A: T.Buffer((13,), "float32"), T_add: T.Buffer((13,), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    compute = T.sblock_alloc_buffer((13,))
    compute_1 = T.sblock_alloc_buffer((13,))
    compute_2 = T.sblock_alloc_buffer((13,))
    T_multiply = T.sblock_alloc_buffer((13,))
    T_add_1 = T.sblock_alloc_buffer((13,))
    compute_3 = T.sblock_alloc_buffer((13,))
    for i0 in range(13):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.log(A[v_i0])
    for i0 in range(13):
        with T.sblock("compute_1"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute_1[v_i0])
            compute_1[v_i0] = T.log2(A[v_i0])
    for i0 in range(13):
        with T.sblock("compute_2"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute_2[v_i0])
            compute_2[v_i0] = T.log10(A[v_i0])
    for ax0 in range(13):
        with T.sblock("T_multiply"):
            v_ax0 = T.axis.spatial(13, ax0)
            T.reads(compute_1[v_ax0], compute_2[v_ax0])
            T.writes(T_multiply[v_ax0])
            T_multiply[v_ax0] = compute_1[v_ax0] * compute_2[v_ax0]
    for ax0 in range(13):
        with T.sblock("T_add"):
            v_ax0 = T.axis.spatial(13, ax0)
            T.reads(compute[v_ax0], T_multiply[v_ax0])
            T.writes(T_add_1[v_ax0])
            T_add_1[v_ax0] = compute[v_ax0] + T_multiply[v_ax0]
    for i0 in range(13):
        with T.sblock("compute_3"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute_3[v_i0])
            compute_3[v_i0] = T.rsqrt(A[v_i0])
    for ax0 in range(13):
        with T.sblock("T_add_1"):
            v_ax0 = T.axis.spatial(13, ax0)
            T.reads(T_add_1[v_ax0], compute_3[v_ax0])
            T.writes(T_add[v_ax0])
            T_add[v_ax0] = T_add_1[v_ax0] + compute_3[v_ax0]


@T.prim_func(s_tir=True)
def roundings(A: T.Buffer((T.int64(40),), "float32"), compute: T.Buffer((T.int64(40),), "float32"), compute_1: T.Buffer((T.int64(40),), "float32"), compute_2: T.Buffer((T.int64(40),), "float32"), compute_3: T.Buffer((T.int64(40),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0 in range(T.int64(40)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(40), i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.nearbyint(A[v_i0])
    for i0 in range(T.int64(40)):
        with T.sblock("compute_1"):
            v_i0 = T.axis.spatial(T.int64(40), i0)
            T.reads(A[v_i0])
            T.writes(compute_1[v_i0])
            compute_1[v_i0] = T.floor(A[v_i0])
    for i0 in range(T.int64(40)):
        with T.sblock("compute_2"):
            v_i0 = T.axis.spatial(T.int64(40), i0)
            T.reads(A[v_i0])
            T.writes(compute_2[v_i0])
            compute_2[v_i0] = T.ceil(A[v_i0])
    for i0 in range(T.int64(40)):
        with T.sblock("compute_3"):
            v_i0 = T.axis.spatial(T.int64(40), i0)
            T.reads(A[v_i0])
            T.writes(compute_3[v_i0])
            compute_3[v_i0] = T.trunc(A[v_i0])


@T.prim_func(s_tir=True)
def sign_abs(A: T.Buffer((T.int64(13),), "int32"), T_multiply: T.Buffer((T.int64(13),), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_sign = T.sblock_alloc_buffer((T.int64(13),), "int32")
    T_subtract = T.sblock_alloc_buffer((T.int64(13),), "int32")
    compute = T.sblock_alloc_buffer((T.int64(13),), "int32")
    for ax0 in range(T.int64(13)):
        with T.sblock("T_sign"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(A[v_ax0])
            T.writes(T_sign[v_ax0])
            T_sign[v_ax0] = T.Select(0 < A[v_ax0], 1, T.Select(A[v_ax0] < 0, -1, 0))
    for ax0 in range(T.int64(13)):
        with T.sblock("T_subtract"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(A[v_ax0])
            T.writes(T_subtract[v_ax0])
            T_subtract[v_ax0] = A[v_ax0] - 1
    for i0 in range(T.int64(13)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(13), i0)
            T.reads(T_subtract[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.Select(0 <= T_subtract[v_i0], T_subtract[v_i0], 0 - T_subtract[v_i0])
    for ax0 in range(T.int64(13)):
        with T.sblock("T_multiply"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(T_sign[v_ax0], compute[v_ax0])
            T.writes(T_multiply[v_ax0])
            T_multiply[v_ax0] = T_sign[v_ax0] * compute[v_ax0]


@T.prim_func(s_tir=True)
def erf_f64(A: T.Buffer((13,), "float64"), compute: T.Buffer((13,), "float64")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0 in range(13):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.erf(A[v_i0])


@T.prim_func(s_tir=True)
def is_finite(A: T.Buffer((13,), "float32"), compute: T.Buffer((13,), "bool")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    compute_1 = T.sblock_alloc_buffer((13,))
    for i0 in range(13):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(A[v_i0])
            T.writes(compute_1[v_i0])
            compute_1[v_i0] = T.log(A[v_i0])
    for i0 in range(13):
        with T.sblock("compute_1"):
            v_i0 = T.axis.spatial(13, i0)
            T.reads(compute_1[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = (T.fabs(compute_1[v_i0]) != T.float32("inf") or T.isnan(compute_1[v_i0])) and not T.isnan(compute_1[v_i0])


@T.prim_func(s_tir=True)
def fast_exp(A: T.Buffer((13,), "float32"), T_fast_exp: T.Buffer((13,), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(13):
        with T.sblock("T_fast_exp"):
            v_ax0 = T.axis.spatial(13, ax0)
            T.reads(A[v_ax0])
            T.writes(T_fast_exp[v_ax0])
            T_fast_exp[v_ax0] = T.max(T.reinterpret("float32", T.Cast("int32", T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) + T.float32(127.0)) << 23) * ((((((T.float32(0.00019875691214110702) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(0.0013981999363750219)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(0.008333452045917511)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(0.041665796190500259)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(0.1666666567325592)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(0.5)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) * (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + (T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) - T.floor(T.max(T.min(A[v_ax0], T.float32(88.376266479492188)), T.float32(-88.376258850097656)) * T.float32(1.4426950216293335) + T.float32(0.5)) * T.float32(0.69314718246459961)) + T.float32(1.0)), A[v_ax0])


@T.prim_func(s_tir=True)
def fast_tanh(A: T.Buffer((T.int64(13),), "float32"), T_fast_tanh: T.Buffer((T.int64(13),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_minimum = T.sblock_alloc_buffer((T.int64(13),))
    T_maximum = T.sblock_alloc_buffer((T.int64(13),))
    for ax0 in range(T.int64(13)):
        with T.sblock("T_minimum"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(A[v_ax0])
            T.writes(T_minimum[v_ax0])
            T_minimum[v_ax0] = T.min(T.float32(9.0), A[v_ax0])
    for ax0 in range(T.int64(13)):
        with T.sblock("T_maximum"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(T_minimum[v_ax0])
            T.writes(T_maximum[v_ax0])
            T_maximum[v_ax0] = T.max(T.float32(-9.0), T_minimum[v_ax0])
    for ax0 in range(T.int64(13)):
        with T.sblock("T_fast_tanh"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(T_maximum[v_ax0])
            T.writes(T_fast_tanh[v_ax0])
            T_fast_tanh[v_ax0] = T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * T.float32(-2.76076847742355e-16) + T.float32(2.0001879048247699e-13)) + T.float32(-8.60467152213735e-11)) + T.float32(5.1222970903711401e-08)) + T.float32(1.4857223571797901e-05)) + T.float32(0.00063726192887543596)) + T.float32(0.0048935245589178597)) / (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * (T_maximum[v_ax0] * T_maximum[v_ax0] * T.float32(1.1982583946670199e-06) + T.float32(0.000118534705686654)) + T.float32(0.0022684346324390002)) + T.float32(0.0048935251855438504))


@T.prim_func(s_tir=True)
def fast_erf(A: T.Buffer((T.int64(13),), "float32"), T_fast_erf: T.Buffer((T.int64(13),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(T.int64(13)):
        with T.sblock("T_fast_erf"):
            v_ax0 = T.axis.spatial(T.int64(13), ax0)
            T.reads(A[v_ax0])
            T.writes(T_fast_erf[v_ax0])
            T_fast_erf[v_ax0] = T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.float32(-2.7261423674040941e-10) + T.float32(2.7706814620387377e-08)) + T.float32(-2.101023937939317e-06)) + T.float32(-5.6925062381196767e-05)) + T.float32(-0.00073499063728377223)) + T.float32(-0.0029545999132096767)) + T.float32(-0.016096033155918121)) / (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * (T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.max(T.min(A[v_ax0], T.float32(4.0)), T.float32(-4.0)) * T.float32(-1.4566071513399947e-05) + T.float32(-0.00021337404905352741)) + T.float32(-0.001682827016338706)) + T.float32(-0.0073733292520046234)) + T.float32(-0.014264739118516445))


@T.prim_func(s_tir=True)
def clip(A: T.Buffer((3, "n"), "float32"), compute: T.Buffer((3, n), "float32")):
    n = T.int32()
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(3, n):
        with T.sblock("compute"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1])
            T.writes(compute[v_i0, v_i1])
            compute[v_i0, v_i1] = T.max(T.min(A[v_i0, v_i1], T.float32(1.0)), T.float32(-0.5))


@T.prim_func(s_tir=True)
def casts(A: T.Buffer((17,), "float32"), compute: T.Buffer((17,), "int8"), compute_1: T.Buffer((17,), "bool"), compute_2: T.Buffer((17,), "float16")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    T_multiply = T.sblock_alloc_buffer((17,))
    for ax0 in range(17):
        with T.sblock("T_multiply"):
            v_ax0 = T.axis.spatial(17, ax0)
            T.reads(A[v_ax0])
            T.writes(T_multiply[v_ax0])
            T_multiply[v_ax0] = A[v_ax0] * T.float32(9.0)
    for i0 in range(17):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(17, i0)
            T.reads(T_multiply[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.Cast("int8", T_multiply[v_i0])
    for i0 in range(17):
        with T.sblock("compute_1"):
            v_i0 = T.axis.spatial(17, i0)
            T.reads(A[v_i0])
            T.writes(compute_1[v_i0])
            compute_1[v_i0] = T.Cast("bool", A[v_i0])
    for i0 in range(17):
        with T.sblock("compute_2"):
            v_i0 = T.axis.spatial(17, i0)
            T.reads(A[v_i0])
            T.writes(compute_2[v_i0])
            compute_2[v_i0] = T.Cast("float16", A[v_i0])


@T.prim_func(s_tir=True)
def reinterpret(A: T.Buffer((9,), "float32"), tensor: T.Buffer((9,), "uint32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(9):
        with T.sblock("tensor"):
            v_ax0 = T.axis.spatial(9, ax0)
            T.reads(A[v_ax0])
            T.writes(tensor[v_ax0])
            tensor[v_ax0] = T.reinterpret("uint32", A[v_ax0])


@T.prim_func(s_tir=True)
def fixed_point_multiply(A: T.Buffer((T.int64(13),), "int32"), compute: T.Buffer((T.int64(13),), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0 in range(T.int64(13)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(13), i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.q_multiply_shift(A[v_i0], 1395864320, 31, -3)


@T.prim_func(s_tir=True)
def where(A: T.Buffer((3, 5), "bool"), B: T.Buffer((3, 5), "float32"), C: T.Buffer((5,), "float32"), T_where: T.Buffer((3, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0, ax1 in T.grid(3, 5):
        with T.sblock("T_where"):
            v_ax0, v_ax1 = T.axis.remap("SS", [ax0, ax1])
            T.reads(A[v_ax0, v_ax1], B[v_ax0, v_ax1], C[v_ax1])
            T.writes(T_where[v_ax0, v_ax1])
            T_where[v_ax0, v_ax1] = T.Select(0 < T.Cast("int32", A[v_ax0, v_ax1]), B[v_ax0, v_ax1], C[v_ax1])


@T.prim_func(s_tir=True)
def leaky_relu(A: T.Buffer((3, 7), "float32"), compute: T.Buffer((3, 7), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1 in T.grid(3, 7):
        with T.sblock("compute"):
            v_i0, v_i1 = T.axis.remap("SS", [i0, i1])
            T.reads(A[v_i0, v_i1])
            T.writes(compute[v_i0, v_i1])
            compute[v_i0, v_i1] = T.Select(T.float32(0.0) < A[v_i0, v_i1], A[v_i0, v_i1], A[v_i0, v_i1] * T.float32(0.10000000000000001))


@T.prim_func(s_tir=True)
def prelu(A: T.Buffer((T.int64(2), T.int64(3), T.int64(4)), "float32"), B: T.Buffer((T.int64(3),), "float32"), compute: T.Buffer((T.int64(2), T.int64(3), T.int64(4)), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0, i1, i2 in T.grid(T.int64(2), T.int64(3), T.int64(4)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(2), i0)
            v_i1 = T.axis.spatial(T.int64(3), i1)
            v_i2 = T.axis.spatial(T.int64(4), i2)
            T.reads(A[v_i0, v_i1, v_i2], B[v_i1])
            T.writes(compute[v_i0, v_i1, v_i2])
            compute[v_i0, v_i1, v_i2] = T.Select(T.float32(0.0) < A[v_i0, v_i1, v_i2], A[v_i0, v_i1, v_i2], A[v_i0, v_i1, v_i2] * B[v_i1])


@T.prim_func(s_tir=True)
def softplus(A: T.Buffer((T.int64(13),), "float32"), compute: T.Buffer((T.int64(13),), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i0 in range(T.int64(13)):
        with T.sblock("compute"):
            v_i0 = T.axis.spatial(T.int64(13), i0)
            T.reads(A[v_i0])
            T.writes(compute[v_i0])
            compute[v_i0] = T.Select(T.float32(20.0) < A[v_i0], A[v_i0], T.log(T.float32(1.0) + T.exp(A[v_i0])))


@T.prim_func(s_tir=True)
def eye(eye: T.Buffer((3, 5), "float32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for i, j in T.grid(3, 5):
        with T.sblock("eye"):
            v_i, v_j = T.axis.remap("SS", [i, j])
            T.reads()
            T.writes(eye[v_i, v_j])
            eye[v_i, v_j] = T.if_then_else(v_i == v_j - 1, T.float32(1.0), T.float32(0.0))


@T.prim_func(s_tir=True)
def arange(T_arange: T.Buffer((5,), "int32")):
    T.func_attr({"tirx.noalias": True})
    # with T.sblock("root"):
    for ax0 in range(5):
        with T.sblock("T_arange"):
            v_ax0 = T.axis.spatial(5, ax0)
            T.reads()
            T.writes(T_arange[v_ax0])
            T_arange[v_ax0] = v_ax0 * 3 + 2
