// RUN: terrace-opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @below {{expected an integer that fits i32 (-2147483648 to 4294967295), found `4294967296`}}
"user.op"() {a = 4294967296 : i32} : () -> ()
// expected-error @below {{expected an integer that fits i32 (-2147483648 to 4294967295), found `-2147483649`}}
"user.op"() {a = -2147483649 : i32} : () -> ()
// expected-error @below {{expected an integer that fits si32 (-2147483648 to 2147483647), found `2147483648`}}
"user.op"() {a = 2147483648 : si32} : () -> ()
// expected-error @below {{expected an integer that fits ui8 (0 to 255), found `256`}}
"user.op"() {a = 256 : ui8} : () -> ()
// expected-error @below {{expected an integer that fits ui8 (0 to 255), found `-1`}}
"user.op"() {a = -1 : ui8} : () -> ()
// expected-error @below {{expected an integer that fits i0 (only 0), found `1`}}
"user.op"() {a = 1 : i0} : () -> ()
// expected-error @below {{expected an integer that fits index}}
"user.op"() {a = 9223372036854775808 : index} : () -> ()
// expected-error @below {{expected an integer that fits ui80 (0 to 2^80 - 1)}}
"user.op"() {a = 0x100000000000000000000 : ui80} : () -> ()
// expected-error @below {{expected an integer for i32, found `1.5`}}
"user.op"() {a = 1.5 : i32} : () -> ()
// expected-error @below {{expected a float for f32, found the integer `1`; add `.0`}}
"user.op"() {a = 1 : f32} : () -> ()
// expected-error @below {{expected the 16 bits of f16, with no sign, found `0x10000`}}
"user.op"() {a = 0x10000 : f16} : () -> ()
// expected-error @below {{expected the 16 bits of f16, with no sign, found `-0x1`}}
"user.op"() {a = -0x1 : f16} : () -> ()
// expected-error @below {{expected a float in the range of f16, found `65520.0`}}
"user.op"() {a = 65520.0 : f16} : () -> ()
// expected-error @below {{expected the type of a number to be an integer, index or float, found vector<4xi32>}}
"user.op"() {a = 1 : vector<4xi32>} : () -> ()
// expected-error @below {{expected `n`, `t`, `"`, `\` or two hex digits after `\`, found `q`}}
"user.op"() {a = "a\q"} : () -> ()
// expected-error @below {{expected a name in UTF-8, found escapes that spell other bytes}}
"user.op"() {a = @"\FF"} : () -> ()
// expected-error @below {{expected an attribute, found `maybe`}}
"user.op"() {a = maybe} : () -> ()
// expected-error @below {{expected `<`, found `}`}}
"user.op"() {a = affine_map} : () -> ()
// expected-error @below {{expected `:`, found `}`}}
"user.op"() {a = sparse<[[0]], [1]>} : () -> ()

// -----

// expected-error @below {{expected `:` and the type of the elements, found `}`}}
"user.op"() {a = dense<1>} : () -> ()
// expected-error @below {{expected a builtin type with fixed sizes, such as tensor<2x3xf32>, found tensor<?xi32>}}
"user.op"() {a = dense<1> : tensor<?xi32>} : () -> ()
// expected-error @below {{expected a list of 3 for this size of tensor<3xi32>, found a list of 2}}
"user.op"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> ()
// expected-error @below {{expected a list of 2 for the next size of tensor<2x2xi32>, found `1`}}
"user.op"() {a = dense<[1, 2]> : tensor<2x2xi32>} : () -> ()
// expected-error @below {{expected a number, found `[`}}
"user.op"() {a = dense<[[1]]> : tensor<1xi32>} : () -> ()
// expected-error @below {{expected the one element of tensor<i32>, found a list}}
"user.op"() {a = dense<[1]> : tensor<i32>} : () -> ()
// expected-error @below {{expected a number, found `>`}}
"user.op"() {a = dense<> : tensor<1xi32>} : () -> ()
// expected-error @below {{expected `,` or `]`, found `2`}}
"user.op"() {a = dense<[1 2]> : tensor<2xi32>} : () -> ()
// expected-error @below {{expected an integer that fits ui8 (0 to 255), found `300`}}
"user.op"() {a = dense<[1, 300]> : tensor<2xui8>} : () -> ()
// expected-error @below {{expected a number of type i32, found `true`}}
"user.op"() {a = dense<true> : tensor<2xi32>} : () -> ()
// expected-error @below {{expected `0x` and pairs of hex digits, found `"0x123"`}}
"user.op"() {a = dense<"0x123"> : tensor<2xi8>} : () -> ()
// expected-error @below {{expected 4 bytes for tensor<2xi16>, or 2 for one repeated element, found 3}}
"user.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()
// expected-error @below {{expected an integer or a float as the element type, found none}}
"user.op"() {a = array<none: 1>} : () -> ()
// expected-error @below {{expected an integer that fits i8}}
"user.op"() {a = array<i8: 1, 256>} : () -> ()

// -----

// expected-error @below {{expected a type, found `float`}}
"user.op"() : () -> float
// expected-error @below {{this integer type is wider than the limit of 16777215 bits}}
"user.op"() : () -> i16777216
// expected-error @below {{expected `<`, found the end of the op}}
"user.op"() : () -> tensor
// expected-error @below {{expected `x` in the list of sizes, found `f`}}
"user.op"() : () -> tensor<4f32>
// expected-error @below {{expected a type, found `>`}}
"user.op"() : () -> tensor<4x>
// expected-error @below {{this size is past the limit of 9223372036854775807}}
"user.op"() : () -> tensor<9223372036854775808xf32>
// expected-error @below {{expected a scalar as the element type, found tensor<4xf32>}}
"user.op"() : () -> tensor<4xtensor<4xf32>>
// expected-error @below {{expected `>`, found `,`}}
"user.op"() : () -> tensor<*xf32, "encoding">
// expected-error @below {{expected the sizes of a vector to be positive numbers, found `<0xf32>`}}
"user.op"() : () -> vector<0xf32>
// expected-error @below {{expected the sizes of a vector to be positive numbers, found `<?xf32>`}}
"user.op"() : () -> vector<?xf32>
// expected-error @below {{expected an integer or a float as the element type, found index}}
"user.op"() : () -> complex<index>
// expected-error @below {{expected `<`, found nothing}}
"user.op"() : () -> !te.tensor
// expected-error @below {{expected `[`, found `4`}}
"user.op"() : () -> !te.tensor<4xf32>
// expected-error @below {{expected a number or an extent, as a type or attribute holds no value, found `%n`}}
"user.op"() : () -> !te.tensor<[%n], f32>

// -----

// expected-error @below {{expected a location such as}}
"user.op"() : () -> () loc(7)
// expected-error @below {{expected a line number, found `x`}}
"user.op"() : () -> () loc("file":x)
// expected-error @below {{expected a column number of at most 32 bits}}
"user.op"() : () -> () loc("file":1:4294967296)
// expected-error @below {{expected `at`, found `"b"`}}
"user.op"() : () -> () loc(callsite("a" "b"))
// expected-error @below {{expected `)`, found `unknown`}}
"user.op"() : () -> () loc(unknown unknown)

// -----

// expected-error @below {{expected an index expression, found the end of the op}}
tir.index 1 +
// expected-error @below {{expected an index expression, found `1.5`}}
tir.index 1.5
// expected-error @below {{expected an index expression, found `mod`}}
tir.index mod 2
// expected-error @below {{expected an operator or `)`, found `2`}}
tir.index (n 2)
// expected-error @below {{expected `floordiv` or `ceildiv`, which say how to round, found `/`}}
tir.index n / 2
// expected-error @below {{this index arithmetic overflows 64 bits}}
tir.index 9223372036854775807 + 1
// expected-error @below {{this index arithmetic overflows 64 bits}}
tir.index n * 4294967296 * 4294967296
// expected-error @below {{multiplied out, this index expression is past the limit of 512 factors}}
tir.index (a + b) * (c + d) * (e + f) * (g + h) * (i + j) * (k + l) * (m + n)
// expected-error @below {{expected one of `<`, `<=`, `==`, `!=`, `>=` and `>`, found `=`}}
tir.holds [n = 1]
// expected-error @below {{expected the position of an index operand, such as `%0`, found `%i`}}
"user.op"() {a = #terrace.index<%i>} : () -> ()
// expected-error @below {{expected one of ge, eq, ne, found `lt`}}
"user.op"() {a = #terrace.guard<lt(n)>} : () -> ()
