"""Usage: transcript.py [--update] PAGE.md

Runs each `$ COMMAND` in the page's console blocks, and compares its output and errors with the lines below it.
A line `...` stands for any lines, and a status other than 0 is shown as a last line `[exit N]`.
With --update, the outputs that differ are written into the page.
"""

import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

BUILD = Path(os.environ["ILK"]).resolve().parent
BLOCK = re.compile(r"(?<=^```console\n).*?(?=^```$)", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def run(command: str, folder: str) -> str:
    path = f"{BUILD}:{os.environ['PATH']}"
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, env={**os.environ, "PATH": path},
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8",
                          check=False)
    return re.sub(r" +$", "", done.stdout, flags=re.MULTILINE) + (f"[exit {done.returncode}]\n" if done.returncode else "")


def matches(expected: str, actual: str) -> bool:
    pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in expected.splitlines(True))
    return re.fullmatch(pattern, actual) is not None


def with_real_outputs(text: str, folder: str) -> str:
    def real(command: re.Match[str]) -> str:
        actual = run(command[1], folder)
        return command[0] if matches(command[2], actual) else f"$ {command[1]}\n{actual}"

    return BLOCK.sub(lambda block: COMMAND.sub(real, block[0]), text)


def main() -> int:
    page = Path(sys.argv[-1])
    text = page.read_text("utf-8")
    assert any(COMMAND.search(block) for block in BLOCK.findall(text)), "the page has no command"
    with tempfile.TemporaryDirectory() as folder:
        for name in ("examples", "include", "tests"):
            Path(folder, name).symlink_to(Path(name).resolve())
        Path(folder, "build").symlink_to(BUILD)
        real = with_real_outputs(text, folder)
    if "--update" in sys.argv:
        page.write_text(real, "utf-8")
    sys.stdout.writelines(difflib.unified_diff(text.splitlines(True), real.splitlines(True), str(page), "real"))
    return real != text


if __name__ == "__main__":
    sys.exit(main())
