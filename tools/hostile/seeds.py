"""Writes the first inputs of each fuzz target into FOLDER/TARGET: the tests and the examples, in small parts."""

import hashlib
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MAX_BYTES = 4096
PIPELINES = [
    "builtin.module(cse)",
    "builtin.module(inline{max-ops=7}, func.func(canonicalize,cse), any(cse), builtin.module(symbol-dce))",
    "builtin.module(schedule{name=\"a b\"},split-vectors{uneven-only},form-tasks{group='false'})",
]


def texts(*suffixes: str) -> Iterator[str]:
    for folder in ("examples", "lit-tests", "tools/bench/kernels"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in suffixes and "target" not in path.parts:
                yield path.read_text(errors="replace")


def programs() -> Iterator[str]:
    """Each part of a file, and each function alone and with each of its schedules."""
    for text in texts(".mlir", ".test"):
        for part in re.split(r"^// ?---.*$", text, flags=re.MULTILINE):
            part = re.sub(r"^\s*//.*\n", "", part, flags=re.MULTILINE)
            yield part
            for function in re.finditer(r"^func\.func [^@]*(@\w+).*?^}\n", part, re.MULTILINE | re.DOTALL):
                yield function[0]
                schedule = rf"^sched\.sequence @\w+ for {function[1]}\b.*?^}}\n"
                for found in re.findall(schedule, part, re.MULTILINE | re.DOTALL):
                    yield function[0] + found


def scripts() -> Iterator[str]:
    for text in texts(".py", ".test"):
        text = re.sub(r"^\s*#.*\n", "", text, flags=re.MULTILINE)
        for part in re.split(r"^(?=@)", text, flags=re.MULTILINE):
            if "prim_func" in part:
                yield "from tvm.script import ir as I, tir as T\n" + part


def main() -> None:
    seeds = {"text": programs(), "compile": programs(), "tvmscript": scripts(), "pipeline": iter(PIPELINES)}
    for target, inputs in seeds.items():
        folder = Path(sys.argv[1]) / target
        folder.mkdir(parents=True, exist_ok=True)
        for data in (text.encode() for text in inputs):
            if len(data) <= MAX_BYTES:
                (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()
