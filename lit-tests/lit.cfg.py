"""Configuration for LLVM's lit. Run one test with `lit lit-tests/parser/recovery.mlir`.

Each setting is a `--param NAME=VALUE`, or else the environment variable beside it:

    bin   TERRACE_BIN          the folder that holds terrace-opt and the other commands
    llvm  LLVM_SYS_221_PREFIX  where LLVM 22 is installed
    full  TERRACE_FULL         also run the slow tests, which say `REQUIRES: full`

Tests that say `REQUIRES: gpu` run if there is an NVIDIA GPU.
"""

import os
import subprocess
from pathlib import Path

import lit.formats


def setting(name: str, variable: str, default: object) -> str:
    return str(lit_config.params.get(name) or os.environ.get(variable) or default)


root = Path(__file__).resolve().parent.parent
target = Path(os.environ.get("CARGO_TARGET_DIR", root / "target")).resolve()
terrace_bin = Path(setting("bin", "TERRACE_BIN", target / "debug")).resolve()
llvm_bin = Path(setting("llvm", "LLVM_SYS_221_PREFIX", "/usr/lib/llvm-22")) / "bin"

for tool in ["FileCheck", "not", "count", "split-file", "mlir-opt", "mlir-runner"]:
    if not (llvm_bin / tool).exists():
        lit_config.fatal(f"{llvm_bin / tool} is missing: run tools/setup.sh")
if not any(terrace_bin.glob("terrace-*")):
    lit_config.fatal(f"{terrace_bin} holds no Terrace commands: run `cargo build`")

config.name = "terrace"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = str(root / "lit-tests")
config.test_exec_root = str(target / "lit")

config.substitutions.append(("%examples", str(root / "examples")))
config.substitutions.append(("%faulty-opt", str(target / "debug" / "examples" / "faulty-opt")))
config.substitutions.append(("%built", str(target / "debug")))
config.substitutions.append(("%python", str(root / ".venv" / "bin" / "python")))
config.substitutions.append(("%round-trip", str(root / "lit-tests" / "round-trip.sh")))
config.substitutions.append(("%every-target", str(root / "lit-tests" / "every-target.sh")))
config.substitutions.append(("%sanitized", str(root / "lit-tests" / "sanitized.sh")))
config.substitutions.append(("%oclgrind", str(root / "lit-tests" / "oclgrind.sh")))
config.substitutions.append(("%mock-cuda", str(root / "lit-tests" / "mock-cuda.sh")))
config.substitutions.append(("%in-kernels", str(root / "lit-tests" / "in-kernels.sh")))
config.substitutions.append(("%as-kernels", str(root / "lit-tests" / "as-kernels.sh")))
config.substitutions.append(("%on-cores", str(root / "lit-tests" / "on-cores.sh")))
config.substitutions.append(("%same-as", str(root / "lit-tests" / "same-as.sh")))
config.substitutions.append(("%each-step", str(root / "lit-tests" / "each-step.sh")))
second_opinion = root / "lit-tests" / "backends" / "mlir" / "Inputs" / "second_opinion.py"
config.substitutions.append(("%second-opinion", f"{root / '.venv' / 'bin' / 'python'} {second_opinion}"))
config.substitutions.append(
    ("%each-stage-round-trips", str(root / "lit-tests" / "each-stage-round-trips.sh"))
)

for ap_types in root.glob(".venv/lib/*/site-packages/hls4ml/templates/vivado/ap_types"):
    config.substitutions.append(("%ap-types", str(ap_types)))
    config.environment["TERRACE_AP_TYPES"] = str(ap_types)

gpu_variables = [
    "CUDA_HOME",
    "CUDA_VISIBLE_DEVICES",
    "LD_LIBRARY_PATH",
    "OCL_ICD_VENDORS",
    "TERRACE_NVRTC",
]
for nvrtc in root.glob(".venv/lib/*/site-packages/nvidia/cu13/lib"):
    config.environment["TERRACE_NVRTC"] = str(nvrtc)
config.environment["PATH"] = os.pathsep.join([str(terrace_bin), str(llvm_bin), os.environ["PATH"]])
rust_variables = ["CARGO_HOME", "RUSTUP_HOME", "RUSTUP_TOOLCHAIN", "RUST_BACKTRACE"]
for variable in ["HOME", "OMP_NUM_THREADS", *rust_variables, *gpu_variables]:
    if variable in os.environ:
        config.environment[variable] = os.environ[variable]

if setting("full", "TERRACE_FULL", ""):
    config.available_features.add("full")

if (terrace_bin / "terrace-run").exists():
    list_gpus = [terrace_bin / "terrace-run", "--target", "cuda", "--list-devices"]
    if subprocess.run(list_gpus, capture_output=True, check=False).returncode == 0:
        config.available_features.add("gpu")
