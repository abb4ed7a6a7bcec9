"""Runs the shell blocks of each page in a folder of its own, and checks its links and its samples of Rust."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np

root = Path(sys.argv[1]).resolve()
has_gpu = (
    subprocess.run(["terrace-run", "--target=cuda", "--list-devices"], capture_output=True).returncode == 0
)

# Builds, installs, benchmarks and tools from elsewhere, which have tests or targets of their own.
ELSEWHERE = re.compile(
    r"(\w+=\S+ +)*(make|cargo|sudo|tar|export|cd|lit|cx-\w+|python|vitis_hls|.*XILINX_HLS.*|target/\S+|tools/\S+)( |$)"
)
# A later flag overrides an earlier one.
SHORTER = {"terrace-tune": " --trials 1", "terrace-fuzz": " --count 2 --min-applied 0 --jobs 1"}
MAIN = """#include "matmul.h"
int main(void) { float a = 2, b = 3, c = 0; return matmul(&a, &b, &c, 1, 1, 1) || c != 6; }
"""


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def furnish(folder, text):
    """Gives a folder the files that the manual speaks of as the reader's own."""
    folder.mkdir()
    (folder / "examples").symlink_to(root / "examples")
    shutil.copy(root / "examples/matmul.mlir", folder)
    shutil.copy(root / "examples/cordic.mlir", folder / "in.mlir")
    shutil.copy(root / "examples/gated_matmul.py", folder / "kernels.py")
    (folder / "layer.mlir").write_text("".join(blocks(text, "mlir")[:1]))
    (folder / "main.c").write_text(MAIN)
    for name in "ab":
        np.save(folder / name, np.ones((2, 2), "f4"))


def run(page, text):
    folder, count = Path(page.stem), 0
    furnish(folder, text)
    for line in "".join(blocks(text, "sh")).replace("\\\n", "").splitlines():
        line = re.sub(r"(^| +)#.*", "", line)
        if (
            not line
            or ELSEWHERE.match(line)
            or (re.match("terrace-run .*--target cuda", line) and not has_gpu)
        ):
            continue
        line += SHORTER.get(line.split()[0], "")
        done = subprocess.run(
            ["bash", "-o", "pipefail", "-c", line], cwd=folder, capture_output=True, text=True
        )
        assert done.returncode == 0, f"{page.name}: {line}\n{done.stderr[-2000:]}"
        count += 1
    print(f"{page.name}: ran {count}")


def check_links(page, text):
    prose = re.sub(r"```.*?```|`[^`]*`", "", text, flags=re.DOTALL)
    for path, anchor in re.findall(r"]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), f"{page.name} links to {path}"
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
            assert anchor in anchors, f"{page.name} links to {path}#{anchor}"


def check_samples():
    """Each is a piece of a source that is compiled and tested. A line of three dots leaves something out."""
    example = root / "examples/custom-dialect"
    files = [path for folder in ("src", "tests", "lit-tests") for path in (example / folder).rglob("*.*")]
    files += [*example.glob("*.mlir"), root / "tools/facade/tests/manual.rs"]
    sources = ["".join(path.read_text().split()) for path in files]
    text = (root / "docs/tutorial.md").read_text() + (root / "docs/extending.md").read_text()
    for sample in blocks(text, "rust") + blocks(text, "mlir"):
        for piece in re.split(r"^ *\.\.\.$", sample, flags=re.MULTILINE):
            assert any("".join(piece.split()) in source for source in sources), f"no source has:\n{piece}"


check_samples()
for page in [root / "README.md", *sorted((root / "docs").glob("*.md"))]:
    check_links(page, page.read_text())
    run(page, page.read_text())
