#!/usr/bin/env python3
"""Writes the CHECK lines of a lit test, from what its `// RUN: COMMAND | FileCheck %s` lines print now.

Old lines with the same prefixes are replaced. Read the new ones: they record the output, right or wrong.
"""

import argparse
import re
import shlex
import subprocess
from collections.abc import Iterator
from pathlib import Path

RUN = re.compile(r"(?P<command>.*)\|\s*FileCheck %s(?: --?check-prefix[= ](?P<prefix>[\w-]+))?\s*")
DEFINITION = re.compile(r"\s*[\w.]+ (?:private )?(@[\w.$-]+)[( ].*")
SUFFIXES = "NEXT|SAME|LABEL|NOT|DAG|EMPTY|COUNT-[0-9]+"


def runs(lines: list[str]) -> Iterator[tuple[str, str]]:
    """The prefix and the command of each run that ends in FileCheck."""
    text = "\n".join(line.partition("RUN:")[2].strip() for line in lines if "RUN:" in line)
    for run in map(RUN.fullmatch, text.replace("\\\n", " ").splitlines()):
        if run:
            yield run["prefix"] or "CHECK", run["command"]


def output_of(command: str, test: Path) -> list[str]:
    values = {"%s": shlex.quote(str(test)), "%S": shlex.quote(str(test.parent)), "%%": "%"}
    expanded = re.sub("%[sS%]", lambda found: values[found[0]], command)
    done = subprocess.run(["bash", "-o", "pipefail", "-c", expanded], stdout=subprocess.PIPE, text=True)
    if done.returncode or not done.stdout.strip():
        raise SystemExit(f"{test}: `{expanded.strip()}` failed or printed nothing, so the test is unchanged")
    return done.stdout.splitlines()


def pattern(line: str, numbers: set[str] | None) -> str:
    """Numbered values become variables, so that a new op does not change the lines after it. Places in files match
    anything, since the checks themselves move them.

    A label may hold none, and is given no `numbers`.
    """

    def replace(found: re.Match[str]) -> str:
        number = found["number"]
        if found["place"]:
            return "{{.*}}"
        if number is None:
            return "{{" + "".join(f"[{bracket}]" for bracket in found[0]) + "}}"
        if numbers is None:
            return "%{{[0-9]+}}"
        is_new = number not in numbers
        numbers.add(number)
        return f"%[[V{number}:[0-9]+]]" if is_new else f"%[[V{number}]]"

    return re.sub(
        r'%(?P<number>\d+)\b|(?P<place>[^\s"(]*\.(mlir|py|test)"?:\d+:\d+)|[\[{]{2,}', replace, line
    )


def sections(output: list[str], prefix: str) -> list[tuple[str | None, list[str]]]:
    """The checks of each symbol that the output defines."""
    found: list[tuple[str | None, list[str]]] = [(None, [])]
    numbers: set[str] = set()
    follows = False
    for line in output:
        definition = DEFINITION.fullmatch(line) if not line.startswith("   ") else None
        if not line.strip() or line in ("module {", "}"):
            follows = False
            continue
        if definition:
            found.append((definition[1], []))
            numbers = set()
        directive = prefix + ("-LABEL:" if definition else "-NEXT:" if follows else ":")
        text = pattern(line.removeprefix("  "), None if definition else numbers)
        found[-1][1].append(f"// {directive.ljust(len(prefix) + 7)} {text}")
        follows = True
    return found


def with_checks(lines: list[str], prefix: str, output: list[str]) -> list[str]:
    """Puts each symbol's checks above its definition, as long as that keeps them in the output's order."""
    is_old = re.compile(rf"\s*// {re.escape(prefix)}(-({SUFFIXES}))?:")
    rest = [line for line in lines if not is_old.match(line)]
    written: list[str] = []
    for symbol, checks in sections(output, prefix):
        defined = [found[1] if (found := DEFINITION.fullmatch(line)) else "" for line in rest]
        place = defined.index(symbol) if symbol in defined else 0
        written += rest[:place] + checks
        rest = rest[place:]
    return written + rest


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="+", type=Path, metavar="TEST")
    for test in parser.parse_args().tests:
        if not test.is_file():
            raise SystemExit(f"{test}: expected a file")
        lines = test.read_text(encoding="utf-8-sig").splitlines()
        commands = dict(runs(lines))
        if not commands:
            raise SystemExit(f"{test}: expected a line such as `// RUN: terrace-opt %s --cse | FileCheck %s`")
        if len(commands) < len(list(runs(lines))):
            raise SystemExit(f"{test}: expected a --check-prefix of its own for each run")
        for prefix, command in commands.items():
            lines = with_checks(lines, prefix, output_of(command, test))
        test.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
