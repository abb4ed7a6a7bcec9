"""Saves programs and arrays in every way that people do, and fails unless each gives what a clean file gives."""

import itertools
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

examples = Path(sys.argv[1])


def run(*words):
    done = subprocess.run(["terrace-run", *words], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr) == (0, ""), (words, done.stderr)
    return done.stdout


def try_program(path, comment, name, renamed, flags):
    ways = [
        lambda text: f"{comment} naïve 矩阵 🙂\n" + re.sub(name, renamed, text),
        lambda text: re.sub(r"(?m)^ +", lambda spaces: "\t" * (len(spaces[0]) // 2), text),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.rstrip(),
        lambda text: "\ufeff" + text,
    ]
    clean = all_at_once = path.read_text()
    for way in ways:
        all_at_once = way(all_at_once)
    texts = [way(clean) for way in ways] + [all_at_once]
    expected, saved = run(path, *flags), Path("my größe " + path.name)
    for text in texts:
        assert text != clean
        saved.write_bytes(text.encode())
        assert run(saved, *flags) == expected, text
    print(f"{path.name}: {len(texts)} ways")


def try_arrays():
    a = np.arange(6, dtype="f4").reshape(2, 3)
    b = np.arange(12, dtype="f4").reshape(3, 4)
    np.save("b matrix.npy", b)
    ways = list(itertools.product([(1, 0), (2, 0), (3, 0)], "CF", "<>"))
    for version, order, ends in ways:
        with open("ä=1 matrix.npy", "wb") as file:
            np.lib.format.write_array(file, a.astype(ends + "f4", order=order), version)
        run(
            examples / "matmul.mlir",
            "--input",
            "ä=1 matrix.npy",
            "--input",
            "b=b matrix.npy",
            "--output",
            "c ç.npy",
        )
        assert np.array_equal(np.load("c ç.npy"), a @ b)
    print(f"arrays: {len(ways)} ways")
    np.save("doubles.npy", a.astype("f8"))
    np.save("pickled.npy", a.astype(object))
    Path("cut.npy").write_bytes(Path("ä=1 matrix.npy").read_bytes()[:-5])


def try_closed_pipes():
    matmul = examples / "matmul.mlir"
    commands = [
        ["terrace-opt", matmul],
        ["terrace-opt", "--help"],
        ["terrace-opt", "--print-reference"],
        ["terrace-opt", "--completions", "bash"],
        ["terrace-run", matmul, "--dim", "m=1,k=1,n=1", "--target", "interp"],
        ["terrace-run", "--version"],
        ["terrace-compile", matmul, "--target", "c", "--schedule", "none"],
        ["terrace-translate", "--import-tvmscript", examples / "gated_matmul.py"],
        ["terrace-translate", "--export-mlir", matmul],
        ["terrace-fuzz", "--count", "1", "--target", "interp"],
    ]
    reader, writer = os.pipe()
    os.close(reader)
    for command in commands:
        done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
        assert (done.returncode, done.stderr) == (0, b""), (command, done)
    print(f"closed pipes: {len(commands)} commands")


try_program(examples / "matmul.mlir", "//", "%term", "%größe", ["--dim", "m=2,k=3,n=4"])
try_program(examples / "gated_matmul.py", "#", r"\bact\b", "größe", ["--dim", "n=1"])
try_program(examples / "linalg/gated_matmul.mlir", "//", "%act", "%size", ["--dim", "x_0=1"])
try_arrays()
try_closed_pipes()
