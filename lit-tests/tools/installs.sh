#!/usr/bin/env bash
# installs.sh CHECKOUT FOLDER: installs a copy of the checkout by each way in docs/install.md, removes the copy and
# all that was built, and runs the examples with each install from an empty folder.
set -euo pipefail
checkout=$(realpath "$1") folder=$2
rm -rf "$folder" && mkdir -p "$folder/repository" && cd "$folder"

git -C "$checkout" ls-files -z --cached --others --exclude-standard |
    tar -C "$checkout" -c --null --ignore-failed-read -T - | tar -x -C repository
git -C repository init -q
git -C repository add -A
git -C repository -c user.name=test -c user.email=test@example.com commit -qm copy

# Four builds. What is tried here does not depend on how well they are optimised.
export CARGO_TARGET_DIR=$folder/built CARGO_PROFILE_RELEASE_OPT_LEVEL=0
export URL=file://$folder/repository
mapfile -t lines < <(sed -e :a -e '/\\$/N; s/\\\n//; ta' "$checkout/docs/install.md" | grep '^[^|`]*cargo install')
CARGO_INSTALL_ROOT=$folder/with-llvm bash -ec "${lines[0]}" >&2
CARGO_INSTALL_ROOT=$folder/without-llvm bash -ec "${lines[1]}" >&2
make -C repository dist >&2
make -C repository dist FEATURES=--no-default-features >&2
mkdir package small-package
tar -xzf repository/dist/*-linux.tar.gz -C package --strip-components=1
tar -xzf repository/dist/*-no-llvm.tar.gz -C small-package --strip-components=1
rm -rf repository built "${CARGO_HOME:-$HOME/.cargo}"/git/{db,checkouts}/repository-*

examples=$folder/package/examples
try() {
    local install=$1 targets=$2
    mkdir "$install.empty" && cd "$install.empty"
    export PATH=$folder/$install/bin:/usr/bin:/bin
    for target in $targets; do
        [[ $target == cuda ]] && driver=("$checkout/lit-tests/mock-cuda.sh") || driver=()
        run() { "${driver[@]}" terrace-run "$examples/$1" --target "$target" --check "${@:2}" | grep -c '^check passed' >/dev/null; }
        run matmul.mlir --dim m=9,k=8,n=7
        run sobel.mlir --dim h=3
        run wide_bus.mlir --dim h=3,w=4
        echo "$install runs on $target"
    done
    terrace-compile "$examples/gated_matmul.py" --target cuda:sm_90a --emit asm | grep -c wgmma >/dev/null
    terrace-compile "$examples/matmul.mlir" --emit library -o matmul.so
    echo "$install compiles"
    if terrace-run "$examples/linalg/cnn.mlir" --dim images_0=1 2>errors >/dev/null; then
        echo "$install imports"
    else
        echo "$install: $(head -n 1 errors)"
    fi
}
(try with-llvm "interp llvm c opencl cuda hls")
(try without-llvm "interp c opencl cuda hls")
(try package "interp llvm c opencl cuda hls")
(try small-package "interp c opencl cuda hls")
ls package/share/*/* | grep -c terrace-
rm -rf with-llvm without-llvm package small-package
