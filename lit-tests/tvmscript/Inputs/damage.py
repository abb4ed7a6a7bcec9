"""Feeds the importer broken and extreme texts. Each must give IR or a diagnostic, and soon."""

import subprocess
import sys
from pathlib import Path

HEAD = "@T.prim_func\ndef f(A: T.Buffer(4, 'int32')):\n"


def load(text):
    command = ["terrace-translate", "--import-tvmscript", "-"]
    data = text if isinstance(text, bytes) else text.encode()
    done = subprocess.run(command, input=data, capture_output=True, timeout=60)
    said = done.stderr.decode(errors="replace")
    assert done.returncode == 0 or (done.returncode == 1 and "error: " in said), (text[-300:], said)
    return said


def expect(message, text):
    said = load(text)
    assert message in said and (message or not said), (message, said[:500])


def doubling(first, next):
    return first + "".join(next.format(n, n - 1) for n in range(1, 100))


def limits():
    expect("this `(` is never closed", HEAD + "    A[0] = (1")
    expect("expected `]`, found `)`", HEAD + "    A[0) = 1")
    expect("this `)` closes nothing", HEAD + "    A[0] = 1)")
    expect("this string is never closed", HEAD + "    'text\n")
    expect("expected a body after this", HEAD)
    expect("expected an indented body", HEAD + "A[0] = 1")
    expect("matches no body that is open", HEAD + "    A[0] = 1\n      A[1] = 1")
    expect("matches no body that is open", HEAD + "    A[0] = 1\n  A[1] = 1")
    expect("<stdin>:4:", HEAD + "    A[0] = 1\n    A[1] = = 1\n    A[2] = 1\n")
    expect("this is not valid Python", HEAD + "    for i range(4):\n        pass")
    expect("found a zero byte", HEAD + "    \0")
    expect("expected UTF-8", HEAD.encode() + b"    \xff")
    expect("brackets nest past the limit", HEAD + "    A[0] = " + "(" * 100_000)
    expect("bodies nest past the limit", "".join(" " * n + "if x:\n" for n in range(2000)))
    for chain in ["-" * 50_000 + "1", "1" + " + 1" * 50_000, "1" + " ^ 1" * 50_000, "1" + " < 2" * 50_000]:
        expect("past the limit of 4096", HEAD + "    A[0] = " + chain)
        expect("", HEAD + "    pass\nunused = " + chain)
    expect("", HEAD + "    A[0] = A[1]" + " + A[2]" * 2000)
    expect("", HEAD + "    if A[0] == 0: pass\n" + "    elif A[0] == 1: A[1] = 0\n" * 200)
    expect("nest past the limit of 512", HEAD + "    for i in T.grid(*[1] * 9999): pass")
    expect("past the limit of 4096", "def loop(x): return loop(x)\n" + HEAD + "    A[0] = loop(1)")
    expect("steps", doubling("n0 = 1\n", "n{0} = n{1} + n{1}\n") + HEAD + "    A[0] = n99")
    expect("operations", HEAD + doubling("    x0 = A[0]\n", "    x{0} = T.meta_var(x{1} * x{1})\n"))
    expect("past the limit", HEAD + doubling("    x0 = [0]\n", "    x{0} = x{1} + x{1}\n"))
    expect("", HEAD + doubling("    x0 = [0]\n", "    x{0} = [x{1}, x{1}]\n"))
    expect("", HEAD + "    x = [0]\n" + "    x = [x]\n" * 30_000)
    expect("4096 factors", HEAD + f"    B = T.alloc_buffer({[f'n{it} + 1' for it in range(60)]})")
    expect("overflows", HEAD + "    B = T.alloc_buffer((1 << 32, 1 << 32))")


def truncations(paths, step):
    for path in paths:
        text = Path(path).read_bytes()
        for end in range(0, len(text), step):
            load(text[:end])


if len(sys.argv) == 1:
    limits()
else:
    truncations(sys.argv[2:], int(sys.argv[1]))
