"""second_opinion.py import|export FILE WORK [--targets T,...] [--only F,...] [--dim n=9,...]

Runs each public function of FILE with upstream's mlir-runner and with terrace-run, on the same
inputs, and fails unless they agree. For `import`, FILE is in upstream's dialects, and upstream runs
it as it is. For `export`, FILE is ours: upstream runs its export, and that is also imported again.

Floats are multiples of 1/8 and integers lie from -4 to 4, or from 0 to 3 in a parameter whose name
starts with `at`. An extent that --dim leaves out is 5, 7, 3, 6 or 4, in the order of the signature.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

LLVM = Path(shutil.which("mlir-runner")).resolve().parent.parent
LOWERING = [
    f"--transform-preload-library=transform-library-paths={Path(__file__).parent / 'decompose.mlir'}",
    "--transform-interpreter",
    "--convert-elementwise-to-linalg",
    "--one-shot-bufferize=bufferize-function-boundaries allow-return-allocs-from-loops"
    " function-boundary-type-conversion=identity-layout-map",
    *"""--convert-bufferization-to-memref --convert-linalg-to-loops --scf-forall-to-for --expand-realloc
    --memref-expand --expand-strided-metadata --affine-expand-index-ops --lower-affine --convert-vector-to-scf
    --convert-scf-to-cf --arith-expand --convert-vector-to-llvm --convert-math-to-llvm
    --convert-math-to-libm --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts""".split(),
]
TOLERANCES = {"f16": 2e-2, "bf16": 1e-1, "f32": 1e-4, "f64": 1e-10}
ARRAY = re.compile(r"(tensor|memref)<((?:[\d?]+x)*)(\w+)(.*)>$")


def run(*command, stdin=None):
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"{' '.join(map(str, command))} exits with {done.returncode}\n{done.stderr.decode()[:3000]}")
    return done.stdout


def split(text):
    """Splits at the commas that are outside all brackets."""
    parts, depth = [""], 0
    for letter in text.replace("->", "\0"):
        depth += (letter in "<([{") - (letter in ">)]}")
        parts[-1:] = [parts[-1], ""] if letter == "," and depth == 0 else [parts[-1] + letter]
    return [part.strip().replace("\0", "->") for part in parts if part.strip()]


def width(element):
    return 64 if element == "index" else int(re.sub(r"\D", "", element))


def storage(element):
    if element in TOLERANCES:
        return np.dtype("u2" if element == "bf16" else f"f{width(element) // 8}")
    size = next(size for size in (1, 2, 4, 8) if 8 * size >= width(element))
    return np.dtype("?" if element == "i1" else f"{'u' if element[0] == 'u' else 'i'}{size}")


def random_input(name, shape, element, random):
    if element in TOLERANCES:
        values = np.asarray(random.integers(-8, 9, shape) / 8, "f4")
        return np.asarray(values.view("u4") >> 16 if element == "bf16" else values).astype(storage(element))
    is_index = name.startswith("at") or element[0] == "u"
    low, high = (0, 2) if element == "i1" else (0, 4) if is_index else (-4, 5)
    return np.asarray(random.integers(low, high, shape)).astype(storage(element))


def make_inputs(parameters, given, random):
    """Arrays by name for our parameters. Results that are parameters get None."""
    extents, defaults, inputs = dict(given), iter([5, 7, 3, 6, 4] * 9), []

    def size(text):
        for name in re.findall(r"\b[a-zA-Z_]\w*", re.sub(r"\b(floordiv|mod|min|max)\b", "", text)):
            extents[name] = extents[name] if name in extents else next(defaults)
        return eval(text.replace("floordiv", "//").replace(" mod ", "%"), {}, extents)

    for parameter in split(parameters):
        name, ty = re.match(r"%(\S+): (.*)", parameter).groups()
        if shaped := re.match(r"!\S+<\[(.*)\], (\w+)", ty):
            value = random_input(name, [size(each) for each in split(shaped[1])], shaped[2], random)
        elif extent := re.search(r'te.extent = "(\w+)"', ty):
            value = np.asarray(size(extent[1]), "i8")
        else:
            value = random_input(name, [], ty, random)
        inputs.append((name, value, "tir.result" in ty))
    return inputs


class Driver:
    """Upstream's `main`, which calls each function and writes out the bytes of what it gives."""

    def __init__(self):
        self.lines, self.outputs = [], []

    def op(self, text):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def argument(self, value, ty):
        kind, _, element, _ = match.groups() if (match := ARRAY.match(ty)) else (None, None, ty, None)
        sizes = "".join(f"{size}x" for size in value.shape) + element
        data = f'"0x{value.tobytes().hex()}"'
        if element not in TOLERANCES:
            data = json.dumps(value.tolist())
        made = self.op(f"arith.constant dense<{data if value.size else ''}> : tensor<{sizes}>")
        if kind is None:
            return self.op(f"tensor.extract {made}[] : tensor<{sizes}>")
        if kind == "memref":
            source = self.op(f"bufferization.to_buffer {made} read_only : tensor<{sizes}> to memref<{sizes}>")
            made = self.op(f"memref.alloc() : memref<{sizes}>")
            self.lines.append(f"memref.copy {source}, {made} : memref<{sizes}> to memref<{sizes}>")
        return self.op(f"{kind}.cast {made} : {kind}<{sizes}> to {ty}")

    def dump(self, value, ty, shape):
        """Writes a value that has to have this shape."""
        if not ARRAY.match(ty):
            value, ty = self.op(f"tensor.from_elements {value} : tensor<{ty}>"), f"tensor<{ty}>"
        kind, _, element, _ = ARRAY.match(ty).groups()
        for axis, size in enumerate(shape):
            found = self.op(f"{kind}.dim {value}, {self.op(f'arith.constant {axis} : index')} : {ty}")
            agree = self.op(f"arith.cmpi eq, {found}, {self.op(f'arith.constant {size} : index')} : index")
            self.lines.append(f'cf.assert {agree}, "the shapes differ"')
        if kind == "tensor":
            ty = ty.replace("tensor", "memref")
            value = self.op(
                f"bufferization.to_buffer {value} read_only : {ty.replace('memref', 'tensor')} to {ty}"
            )
        dense = f"memref<{''.join(f'{size}x' for size in shape)}{element}>"
        copy = self.op(f"memref.alloc() : {dense}")
        self.lines.append(f"memref.copy {value}, {copy} : {ty} to {dense}")
        start = self.op(f"memref.extract_aligned_pointer_as_index {copy} : {dense} -> index")
        count = self.op(f"arith.constant {int(np.prod(shape)) * storage(element).itemsize} : index")
        self.op(
            f"call @write({self.op('arith.constant 1 : i32')}, {start}, {count}) : (i32, index, index) -> index"
        )

    def call(self, name, signature, inputs, outputs):
        parameters, results = re.match(r"\((.*?)\) -> \(?(.*?)\)?$", signature).groups()
        parameters, results = split(parameters), split(results)
        values = [self.argument(value, ty) for (_, value, _), ty in zip(inputs, parameters, strict=False)]
        call = f"call @{name}({', '.join(values)}) : {signature}"
        label = f"%r{len(self.lines)}"
        self.lines.append(f"{label}:{len(results)} = {call}" if results else call)
        passed = list(zip(inputs, values, parameters, strict=False))
        given = [(f"{label}#{at}", ty) for at, ty in enumerate(results)]
        given += [(value, ty) for (_, _, is_result), value, ty in passed if is_result]
        named = {f"%{name}": (value, ty) for (name, _, _), value, ty in passed}
        given += [named[output["name"]] for output in outputs[len(given) :]]
        for (value, ty), output in zip(given, outputs, strict=True):
            self.dump(value, ty, output["shape"])

    def run(self, program):
        main = "\n".join(["func.func @second_opinion() {", *self.lines, "return", "}"])
        end = program.rindex("})")
        text = (
            f"{program[:end]}\nfunc.func private @write(i32, index, index) -> index\n{main}\n{program[end:]}"
        )
        lowered = run("mlir-opt", *LOWERING, stdin=text.encode())
        library = f"--shared-libs={LLVM / 'lib' / 'libmlir_c_runner_utils.so'}"
        return run("mlir-runner", "-e", "second_opinion", "--entry-point-result=void", library, stdin=lowered)


def compare(what, element, found, expected):
    if element not in TOLERANCES:
        found, expected = (
            array.astype("u8") << np.uint64(64 - width(element)) for array in (found, expected)
        )
        return np.testing.assert_array_equal(found, expected, what)
    if element == "bf16":
        found, expected = (np.asarray(array.astype("u4") << 16).view("f4") for array in (found, expected))
    np.testing.assert_allclose(found, expected, TOLERANCES[element], TOLERANCES[element], err_msg=what)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("direction", choices=["import", "export"])
    parser.add_argument("file", type=Path)
    parser.add_argument("work", type=Path)
    for flag in ["--targets", "--only", "--dim"]:
        parser.add_argument(flag, type=split, default=[])
    flags = parser.parse_args()
    flags.work.mkdir(parents=True, exist_ok=True)
    theirs, imported = flags.file, flags.work / "imported.mlir"
    if flags.direction == "export":
        theirs = flags.work / "exported.mlir"
        theirs.write_bytes(run("terrace-translate", flags.file, "--export-mlir"))
    imported.write_bytes(run("terrace-translate", theirs, "--import-mlir"))
    ours = imported if flags.direction == "import" else flags.file
    others = [(imported, target) for target in flags.targets + ["interp"] * (ours != imported)]

    generic = run("mlir-opt", theirs, "--mlir-print-op-generic").decode()
    types = re.findall(r'function_type = (.*?), (?:no_inline, )?(?:res_attrs.*)?sym_name = "(\w+)"', generic)
    signatures = {name: signature for signature, name in types}
    dims = {name: int(value) for name, value in (each.split("=") for each in flags.dim)}
    functions = re.findall(
        r"func.func @(\w+)\((.*?)\)(?: ->| attributes| \{$)", run("terrace-opt", ours).decode(), re.M
    )
    driver, random, checks = Driver(), np.random.default_rng(0), []
    for name, parameters in functions:
        if flags.only and name not in flags.only:
            continue
        inputs, command = make_inputs(parameters, dims, random), ["--entry", name]
        for at, (_, value, is_result) in enumerate(inputs):
            np.save(flags.work / f"in{at}.npy", value)
            command += [] if is_result else ["--input", flags.work / f"in{at}.npy"]
        outputs = json.loads(run("terrace-run", ours, "--target", "interp", "--json", *command))["outputs"]
        files = [flags.work / f"out{at}.npy" for at in range(len(outputs))]
        command += [word for file in files for word in ["--output", file]]
        found = {}
        for file, target in [(ours, "interp"), *others]:
            run("terrace-run", file, "--target", target, *["--check"] * (target != "interp"), *command)
            found[f"@{name} of {file.name} on {target}"] = [np.load(file) for file in files]
        driver.call(name, signatures[name], inputs, outputs)
        checks.append((outputs, found))

    data = driver.run(generic)
    for outputs, found in checks:
        for at, output in enumerate(outputs):
            count, element = int(np.prod(output["shape"])), output["type"]
            expected = np.frombuffer(data, storage(element), count).reshape(output["shape"])
            data = data[expected.nbytes :]
            for what, arrays in found.items():
                compare(f"{what}: {output['name']}", element, arrays[at], expected)
    print(f"{len(checks)} functions agree")


main()
