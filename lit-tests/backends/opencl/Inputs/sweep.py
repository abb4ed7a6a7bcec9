"""sweep.py ELEMENT LANES...: prints a function with a kernel for each lane count, which moves, chooses,
converts and computes on vectors of the element at every alignment, under masks and through offsets."""

import sys

element, counts = sys.argv[1], [int(count) for count in sys.argv[2:]]
is_float = "f" in element
scalar = element if is_float or element == "index" else "i" + element.lstrip("sui")

if is_float:
    compare, ops = "arith.cmpf olt,", ["addf", "subf", "mulf", "divf", "maximumf", "remf"]
    unary, casts = ["math.sqrt", "math.absf", "math.roundeven", "arith.negf"], ("fptosi", "sitofp")
    other = "i16"
else:
    compare, ops = "arith.cmpi slt,", ["addi", "muli", "divsi", "remui", "shli", "shrsi", "maxui"]
    unary, casts = ["math.ctlz", "math.cttz", "math.ctpop", "math.absi"], ("sitofp", "fptosi")
    other = "f32"
if element == "index":
    casts, other = ("index_cast", "index_cast"), "i16"
computed = [f"arith.{op} %x, %y" for op in ops] + [f"{op} %x" for op in unary]
rows = len(computed) + 4

outputs = ", ".join(f"%out{lanes}: !tir.buffer<[{rows}, n], {element}>" for lanes in counts)
print(f"func.func @sweep(%a: !tir.buffer<[2, n], {element}>, {outputs}) {{")
for lanes in counts:
    out, vector = f"%out{lanes}", f"vector<{lanes}x{scalar}>"
    indices, mask, cast = (f"vector<{lanes}x{lane}>" for lane in ["index", "i1", other])
    print(f"""
  simt.launch "lanes{lanes}" blocks [%i : n ceildiv {lanes}, %by : 1, %bz : 1] threads [%tx : 1, %ty : 1, %tz : 1] {{
    %one = arith.constant 1 : index
    %back = arith.constant -1 : index
    %zero = arith.constant 0 : index
    %start = tir.index {lanes} * %i
    %length = tir.index n
    %positions = tir.ramp %start, %one : {indices}
    %lengths = tir.broadcast %length : {indices}
    %downwards = tir.ramp %zero, %back : {indices}
    %inside = arith.cmpi slt, %positions, %lengths : {indices}
    %x = tir.vload %a[0, %start] mask %inside : {vector}
    %y = tir.vload %a[1, %start] mask %inside : {vector}
    %less = {compare} %x, %y : {vector}
    %both = arith.andi %less, %inside : {mask}
    %far = tir.gather %a[1, n - 1 - %start] offsets %downwards mask %both else %x : {vector}
    tir.scatter %far, {out}[0, n - 1 - %start] offsets %downwards mask %inside
    %chosen = arith.select %less, %x, %y : {mask}, {vector}
    tir.vstore %chosen, {out}[1, %start] mask %inside
    tir.vstore %y, {out}[2, %start] mask %both
    %there = arith.{casts[0]} %x : {vector} to {cast}
    %again = arith.{casts[1]} %there : {cast} to {vector}
    tir.vstore %again, {out}[3, %start] mask %inside""")
    for row, op in enumerate(computed, 4):
        print(f"    %r{row} = {op} : {vector}")
        print(f"    tir.vstore %r{row}, {out}[{row}, %start] mask %inside")
    print("  }")
print("  return\n}")
