"""What the tests of this folder share: a scratch folder for each, and ways to write ILAsm and to run ilk."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

ILK = os.environ["ILK"]


def program(body="", declarations=""):
    return (f".assembly extern mscorlib {{}} .assembly test {{}}\n{declarations}\n"
            f".method static void Hook() {{ ret }}\n.method static void Main() {{ .entrypoint\n{body}\nret }}\n")


def each(count, template):
    return "".join(template.format(i=i, next=i + 1) + "\n" for i in range(count))


class Workbench(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def prepare_process(self):
        """Runs in each child before ilk starts."""

    def ilk(self, command, **options):
        options = {"stdout": subprocess.PIPE, "preexec_fn": self.prepare_process, **options}
        return subprocess.run([ILK, *command.split()], cwd=self.folder, stderr=subprocess.PIPE, encoding="utf-8",
                              errors="replace", **options)

    def succeeds(self, command):
        result = self.ilk(command)
        self.assertEqual(result.returncode, 0, result.stderr[:500])
        return result.stdout

    def refuses(self, command, words, **options):
        result = self.ilk(command, **options)
        self.assertEqual(result.returncode, 1, result.stderr[:500])
        self.assertTrue(words in result.stderr, result.stderr[:500])

    def write(self, source):
        (self.folder / "test.il").write_text(source)

    def assemble(self, source, options=""):
        """Makes test.exe, and returns its bytes."""
        self.write(source)
        self.succeeds(f"asm --no-verify test.il -o test.exe {options}")
        return bytearray((self.folder / "test.exe").read_bytes())

    def files(self):
        return sorted(str(path.relative_to(self.folder)) for path in self.folder.rglob("*"))
