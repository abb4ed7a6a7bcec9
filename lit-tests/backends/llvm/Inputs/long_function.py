"""Prints a chain of as many stages as the argument says, each of a hundred ops."""

import sys

stages, ty = int(sys.argv[1]), "!te.tensor<[n], i32>"
print(f"func.func @chain(%t0: {ty}, %factor: i32) -> {ty} {{")
for stage in range(stages):
    print(f'%t{stage + 1} = te.compute "s{stage}" [%i : n] : i32 {{\n%v0 = te.read %t{stage}[n - 1 - %i]')
    for at in range(50):
        print(f"%p{at} = arith.muli %v{at}, %factor : i32\n%v{at + 1} = arith.xori %p{at}, %v0 : i32")
    print("te.yield %v50\n}")
print(f"return %t{stages} : {ty}\n}}")
