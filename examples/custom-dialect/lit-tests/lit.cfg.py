"""The dialect's lit suite. Build the tools with `cargo build`, then run `lit lit-tests`."""

import os
from pathlib import Path

import lit.formats

crate = Path(__file__).resolve().parent.parent
target = Path(os.environ.get("CARGO_TARGET_DIR", crate / "target")).resolve()
llvm = Path(os.environ.get("LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22"))

config.name = "cx"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.test_exec_root = str(target / "cx-lit")
config.substitutions.append(("%programs", str(crate)))
config.environment["PATH"] = os.pathsep.join([str(target / "debug"), str(llvm / "bin"), os.environ["PATH"]])
