"""random_products.py SEED COUNT: prints random products with random schedules for the tensor cores of sm_90a."""

import random
import sys

# The stored type, its size, the sums' type, how a factor is made, and the product.
KINDS = [
    ("f16", 2, "f32", "arith.extf {} : f16 to f32", "mulf"),
    ("bf16", 2, "f32", "arith.extf {} : bf16 to f32", "mulf"),
    ("i8", 1, "i32", "arith.extsi {} : i8 to i32", "muli"),
    ("i8", 1, "i32", "arith.extui {} : i8 to i32", "muli"),
    ("f32", 4, "f32", "tile.round_tf32 {} : f32", "mulf"),
]


def case(dice, name):
    stored, size, wide, widen, multiply = dice.choice(KINDS)
    turned = [dice.random() < 0.4 for _ in range(2)]
    groups = dice.random() < 0.5 and (size == 2 or (size == 1 and not any(turned)))
    rows = dice.choice([64, 128, 192] if groups else [32, 64, 96, 128] + [16, 48] * (size > 1))
    columns = dice.choice([32, 64] + [16, 48, 80] * (size > 1) + [96, 128] * (rows in (64, 128)))
    depth = dice.choice([32, 64, 96, 128, 256]) // size
    copies = dice.choice([["copy_bulk"] * 2, ["copy_async"] * 2, ["copy_async", None], [None, None]])
    stages = dice.randint(2 if "copy_bulk" in copies else 1, 3)
    unit = 16 // size if any(copies) else 1
    m, n, k = (-(-dice.randint(1, most) // unit) * unit for most in (rows + 20, columns + 20, depth * 5))
    start = dice.choice([0, 3])

    def operand(side, index, is_turned):
        return (
            (f"s, {k}, {side}", f"%b, %k, {index}") if is_turned else (f"s, {side}, {k}", f"%b, {index}, %k")
        )

    (left, at_left), (right, at_right) = operand(m, "%i", turned[0]), operand(n, "%j", turned[1])
    result = f"!te.tensor<[s, {m}, {n}], {wide}>"
    steps = [
        f'sched.tensorize %{tile}_tile with "{copy}"' if copy else by_threads(tile)
        for tile, copy in zip("xy", copies, strict=True)
    ]
    steps += [f"sched.pipeline_copies %slice stages {stages}"] * any(copies)
    steps = "\n  ".join(steps)
    return f"""
// RUNS: {name} --dim s={dice.randint(1, 2)}
func.func @{name}(%x: !te.tensor<[{left}], {stored}>, %y: !te.tensor<[{right}], {stored}>) -> {result} {{
  %start = arith.constant {float(start) if wide == "f32" else start} : {wide}
  %c = te.compute "c" [%b : s, %i : {m}, %j : {n}] sum [%k : {k}] init(%start) : {wide} {{
    %left = te.read %x[{at_left}]
    %right = te.read %y[{at_right}]
    %wide_left = {widen.format("%left")}
    %wide_right = {widen.format("%right")}
    %term = arith.{multiply} %wide_left, %wide_right : {wide}
    te.yield %term
  }}
  return %c : {result}
}}

sched.sequence @for_{name} for @{name} {{
  %c = sched.block "c"
  %back = sched.cache_write %c
  sched.pad %c to [1, {rows}, {columns}, {depth}] zeros
  %b, %i, %j, %k = sched.loops %c
  %down, %row = sched.split %i by [{rows}]
  %across, %column = sched.split %j by [{columns}]
  %slice, %step = sched.split %k by [{depth}]
  sched.reorder %down, %across, %slice, {", ".join(arrange(dice, groups and size == 1))}
  sched.reverse_compute_at %back, %across
  %x_tile = sched.pack %c, "x" in shared at %slice unwidened
  %y_tile = sched.pack %c, "y" in shared at %slice unwidened
  sched.tensorize %c with "{"wgmma" if groups else "mma"}"
  {steps}
  %around:5, %own = sched.loops %back
  sched.bind %own to thread_x
  sched.bind %across to block_x
  sched.bind %down to block_y
  sched.bind %b to block_z
}}"""


def arrange(dice, keeps_depth_last):
    sides = dice.sample(["%row", "%column"], 2)
    sides.insert(2 if keeps_depth_last else dice.randint(0, 2), "%step")
    return sides


def by_threads(tile):
    return f"%{tile}_around:5, %{tile}_own = sched.loops %{tile}_tile\n  sched.bind %{tile}_own to thread_x"


seed, count = map(int, sys.argv[1:])
for number in range(count):
    print(case(random.Random(seed * 10**6 + number), f"case{number}"))
