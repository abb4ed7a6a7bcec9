#!/usr/bin/env bash
# Builds the commands, and packs them with their completions, the examples and the manual. Arguments go to cargo.
set -euo pipefail
cd "$(dirname "$0")/.."

cargo build --release --locked --package terrace-commands "$@"
built=${CARGO_TARGET_DIR:-target}/release
name=terrace-$("$built/terrace-opt" --version | cut -d' ' -f2)-$(uname -m)-linux
[[ " $* " != *" --no-default-features "* ]] || name+=-no-llvm

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
package=$stage/$name
share=$package/share
mkdir -p dist "$package/bin" "$share"/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}
for source in tools/commands/src/bin/*.rs; do
    command=$(basename "$source" .rs)
    install --strip "$built/$command" "$package/bin"
    "$built/$command" --completions bash >"$share/bash-completion/completions/$command"
    "$built/$command" --completions zsh >"$share/zsh/site-functions/_$command"
    "$built/$command" --completions fish >"$share/fish/vendor_completions.d/$command.fish"
done
tar -c --exclude=target --exclude=Cargo.lock --exclude=__pycache__ LICENSE README.md docs examples | tar -x -C "$package"
tar -czf "dist/$name.tar.gz" --owner=0 --group=0 -C "$stage" "$name"
echo "dist/$name.tar.gz"
