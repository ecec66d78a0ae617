"""tools/check-layers accepts a small, sound tree, and names each kind of fault that is put into it."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

CHECKER = Path("tools/check-layers").resolve()
SOUND_TREE = {
    "docs/internals/architecture.md": """
| Folder | Job |
| --- | --- |
| `src/base` | |
| `src/left`, `src/right` | |
| `src/launch` | |
| `src/cli` | |
""",
    "include/ilk/api.h": "",
    "src/base/interface.txt": "# A comment.\n\nopen.h  # Another.\ndeep/open.h\n",
    "src/base/open.h": '#include "base/deep/open.h"\n#include "ilk/api.h"\n#include <sys/types.h>',
    "src/base/deep/open.h": "",
    "src/base/secret.h": '#include "base/open.h"',
    "src/base/base.c": '#include "base/secret.h"',
    "src/left/interface.txt": "only for: launch\nleft.h\n",
    "src/left/left.h": '#include "base/open.h"',
    "src/right/interface.txt": "right.h\n",
    "src/right/right.h": "",
    "src/launch/launch.h": '#include "left/left.h"\n#include "right/right.h"',
    "src/cli/main.c": '#include "right/right.h"',
}


def check(changes: dict[str, str]) -> tuple[int, str]:
    with tempfile.TemporaryDirectory() as root:
        for name, text in (SOUND_TREE | changes).items():
            path = Path(root, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        result = subprocess.run([sys.executable, CHECKER, root], capture_output=True, text=True, check=False)
    return result.returncode, result.stderr


class Layers(unittest.TestCase):
    def refuses(self, name: str, include: str, reason: str) -> None:
        self.assertEqual(check({name: f"\n#include {include}\n"}), (1, f"{name}:2: error: {reason}\n"))

    def test_sound_tree(self) -> None:
        self.assertEqual(check({}), (0, ""))

    def test_later_row(self) -> None:
        self.refuses("src/base/base.c", '"right/right.h"', "base includes from right, which is not above it")
        self.refuses("include/ilk/api.h", '"base/open.h"', "ilk includes from base, which is not above it")

    def test_same_row(self) -> None:
        self.refuses("src/left/left.c", '"right/right.h"', "left includes from right, which is not above it")
        self.refuses("src/right/right.c", '"left/left.h"', "right includes from left, which is not above it")

    def test_private_header(self) -> None:
        reason = "base/secret.h is private to base; see src/base/interface.txt"
        self.refuses("src/cli/main.c", '"base/secret.h"', reason)
        self.refuses("src/cli/main.c", "<base/secret.h>", reason)

    def test_folder_without_interface(self) -> None:
        reason = "launch/launch.h is private to launch; see src/launch/interface.txt"
        self.refuses("src/cli/main.c", '"launch/launch.h"', reason)

    def test_folder_for_one_user(self) -> None:
        self.refuses("src/cli/main.c", '"left/left.h"', "cli includes from left, which is only for launch")

    def test_interface_that_exposes_a_private_header(self) -> None:
        reason = "this header is part of the interface of base, but base/secret.h is private"
        self.refuses("src/base/open.h", '"base/secret.h"', reason)

    def test_relative_path(self) -> None:
        for header in ("../base/secret.h", "cli/../base/secret.h", "main.h"):
            self.refuses("src/cli/main.c", f'"{header}"', f"{header} must be named from the top of src/ or include/")

    def test_stale_interface(self) -> None:
        faults = [f"src/left/interface.txt: error: there is no {entry}\n" for entry in ("left/gone.h", "nobody")]
        changes = {"src/left/interface.txt": "only for: launch nobody\nleft.h\ngone.h"}
        self.assertEqual(check(changes), (1, "".join(faults)))

    def test_unlisted_folder(self) -> None:
        fault = "src/new/new.c: error: its folder is not in the table of docs/internals/architecture.md\n"
        self.assertEqual(check({"src/new/new.c": ""}), (1, fault))


if __name__ == "__main__":
    unittest.main()
