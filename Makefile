LLVM_SYS_221_PREFIX ?= /usr/lib/llvm-22
T ?= lit-tests

# Python that is not a test, a test's configuration or TVMScript.
TYPED_PYTHON = $(shell find . -name '*.py' -not -path './.venv/*' -not -path '*/target/*' \
	-not -path './lit-tests/*' -not -path './examples/*' -not -path '*/tests/*')

.PHONY: bench bench-gpu demo dist fuzz reference test test-full lit lint setup

RUN = target/release/terrace-run

# Compiles, runs and checks the examples, then times matmul beside OpenBLAS.
demo: setup
	cargo build --release
	$(RUN) examples/matmul.mlir --dim m=1000 --dim k=777 --dim n=1111 --check
	$(RUN) examples/gated_matmul.mlir --dim n=17 --check
	$(RUN) examples/extern_blas.mlir --check
	target/release/terrace-bench compile
	target/release/terrace-bench call
	target/release/terrace-bench matmul

PEERS = target/peers
PEER_PACKAGES = apache-tvm-ffi==0.1.14.post1 halide==21.0.0 numpy==2.2.6 onnx==1.24.0 onnxruntime==1.32.0

# Kernels beside NumPy, onnxruntime and Halide, then the framework beside mlir-opt. Some kernels: make bench K=conv
bench: setup
	cargo build --release
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --disable-pip-version-check $(PEER_PACKAGES)
	$(PEERS)/bin/python tools/bench/cpu/run.py '$(K)' --chart target/cpu-kernels.svg
	$(if $(K),,target/release/terrace-bench framework)

# CUDA kernels beside PyTorch, with a $(PYTHON) that has it and apache-tvm-ffi. Some kernels: make bench-gpu K=gated
PYTHON ?= python3
bench-gpu:
	cargo build --release --no-default-features --target-dir target/gpu --bin terrace-compile --bin terrace-opt
	$(PYTHON) tools/bench/gpu/gpu_run.py '$(K)' --commands target/gpu/release

# A package of the commands, in dist/. Without LLVM and MLIR: make dist FEATURES=--no-default-features
dist:
	@tools/dist.sh $(FEATURES)

# Writes the reference of ops and passes again, after a declaration has changed.
reference:
	cargo run --bin terrace-opt -- --print-reference -o docs/reference.md

# Runs cargo-fuzz on each reader of files, and on the compiler. Some of them: make fuzz F=text SECONDS=60
SECONDS ?= 600
fuzz: setup
	@tools/hostile/fuzz.sh $(SECONDS) $(F)

# Cargo's tests and the lit suite.
test: setup
	@tools/test.sh

# The same with the slow lit tests, trials of the installs, and many more cases for each property test.
test-full: setup
	@TERRACE_FULL=1 PROPTEST_CASES=2500 tools/test.sh

# One lit test or folder: make lit T=lit-tests/parser/recovery.mlir
lit: setup
	cargo build --workspace --lib --bins --examples
	$(LLVM_SYS_221_PREFIX)/bin/lit --verbose $(T)

lint: setup
	cargo fmt --all --check
	cargo clippy --workspace --all-targets -- -D warnings
	cargo fmt --check --manifest-path examples/custom-dialect/Cargo.toml
	tools/example-cargo.sh clippy --all-targets -- -D warnings
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	$(if $(TYPED_PYTHON),.venv/bin/mypy --strict $(TYPED_PYTHON))

# Installs what is missing, and says so.
setup:
	@tools/setup.sh
