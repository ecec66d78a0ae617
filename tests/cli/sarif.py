"""`ilk verify --sarif`. Section numbers are those of OASIS's SARIF 2.1.0."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

FAULTY = """.assembly faulty {}
.class public C {
  .field public uint32 Sides
  .method public static void 'a{0}[x](y)'() { /* é */ pop ret }
  .method public static void Unsafe() { ldc.i4.8 localloc pop ret }
}
"""


class Sarif(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (self.folder / "a b:c.il").write_text(FAULTY, "utf-8")

    def ilk(self, *arguments: str, status: int) -> subprocess.CompletedProcess[str]:
        done = subprocess.run([os.environ["ILK"], *arguments], cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def results(self, *arguments: str, status: int = 1) -> list[dict[str, Any]]:
        done = self.ilk("verify", "--sarif", "-", *arguments, status=status)
        log = json.loads(done.stdout)
        [run] = log["runs"]
        self.assertEqual((log["version"], run["columnKind"]), ("2.1.0", "unicodeCodePoints"))
        self.assertLessEqual({r["ruleId"] for r in run["results"]}, {r["id"] for r in run["tool"]["driver"]["rules"]})
        self.assertEqual(len(run["results"]), done.stderr.count(": error: ") + done.stderr.count(": warning: "))
        return run["results"]

    def test_a_sound_file_has_an_empty_list(self) -> None:
        self.assertEqual(self.results(str(Path("examples/hello.il").resolve()), status=0), [])

    def test_text_gives_rule_line_and_column(self) -> None:
        results = self.results("--safe", "--cls", "a b:c.il")
        places = {(r["ruleId"], r["level"], *r["locations"][0]["physicalLocation"]["region"].values()) for r in results}
        self.assertLessEqual({("valid", "error", 4, 55), ("type-safe", "error", 5, 50), ("cls-compliant", "error", 3, 24)},
                             places)
        self.assertEqual(results[0]["locations"][0]["physicalLocation"]["artifactLocation"], {"uri": "a%20b%3Ac.il"})

    def test_an_assembly_gives_method_and_offset(self) -> None:
        self.ilk("asm", "--no-verify", "a b:c.il", "-o", "é.dll", status=0)
        self.assertEqual(self.results(str(self.folder / "é.dll"))[0]["locations"], [{
            "physicalLocation": {"artifactLocation": {"uri": (self.folder / "é.dll").as_uri()}},
            "logicalLocations": [{"fullyQualifiedName": "C::a{0}[x](y)"}],
            "message": {"text": "IL_0000"},
        }])

    def test_a_name_is_neither_placeholder_nor_link(self) -> None:
        """3.11.5 and 3.11.6"""
        texts = [r["message"]["text"] for r in self.results("--cls", "a b:c.il")]
        self.assertTrue(any("a{{0}}[x] (y)" in text for text in texts), texts)

    def test_files_that_cannot_be_read_or_written(self) -> None:
        self.assertEqual(len(self.results("none.dll", "none.il")), 2)
        self.assertIn("cannot write the log", self.ilk("verify", "--sarif", "no/log", "a b:c.il", status=1).stderr)
        self.assertIn("would overwrite", self.ilk("verify", "--sarif", "a b:c.il", "a b:c.il", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
