"""Long work is counted on a terminal, and leaves nothing behind there."""

import contextlib
import os
import pty
import subprocess
import tempfile
import unittest

ILK = os.environ["ILK"]
ERASE = "\r\033[K"
MANY_FILES = ["examples/hello.il"] * 5 + ["none.il"] + ["examples/hello.il"] * 4


def errors_on_terminal(*arguments: str, terminal: str = "xterm") -> str:
    ours, theirs = pty.openpty()
    with subprocess.Popen([ILK, *arguments], stdout=subprocess.DEVNULL, stderr=theirs,
                          env={**os.environ, "TERM": terminal, "NO_COLOR": "1"}):
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):  # Linux's way to say that the other end has closed
            while part := os.read(ours, 1 << 16):
                shown += part
    os.close(ours)
    return shown.decode()


class Progress(unittest.TestCase):
    def test_many_files(self) -> None:
        shown = errors_on_terminal("verify", *MANY_FILES)
        self.assertIn(f"\r 50% of 10 files{ERASE}none.il: error:", shown)
        self.assertTrue(shown.endswith(f"\r 90% of 10 files{ERASE}"), shown)

    def test_many_methods(self) -> None:
        with tempfile.NamedTemporaryFile("w", suffix=".il") as source:
            source.write(".assembly many {}\n" + "".join(f".method static void m{i}() {{ ret }}\n" for i in range(2000)))
            source.flush()
            self.assertEqual(errors_on_terminal("explain", source.name),
                             "".join(f"\r{percent:3}% of 2000 methods" for percent in range(100)) + ERASE)

    def test_none_for_little_work_or_where_it_cannot_be_erased(self) -> None:
        self.assertEqual(errors_on_terminal("explain", "examples/hello.il"), "")
        self.assertNotIn("%", errors_on_terminal("verify", *MANY_FILES, terminal="dumb"))
        self.assertNotIn(b"%", subprocess.run([ILK, "verify", *MANY_FILES], capture_output=True).stderr)


if __name__ == "__main__":
    unittest.main()
