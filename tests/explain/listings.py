"""What must hold of every JSON listing, over parts of the class library and over damaged files."""

import itertools
import json
import os
import random
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

CORE = "/usr/lib/mono/4.5/mscorlib.dll"
SOME_METHODS = ["-m", "System.Version::*", "-m", "System.Threading.Timer*"]
Json = dict[str, Any]


def ilk(*arguments: str | Path) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run([os.environ["ILK"], *arguments], capture_output=True, check=False)


class ListingTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)

    def methods(self, *arguments: str | Path) -> list[Json]:
        done = ilk(*arguments, "--json")
        self.assertEqual(done.returncode, 0, done.stderr)
        methods: list[Json] = json.loads(done.stdout)["methods"]
        self.assertTrue(methods)
        return methods

    def test_stacks_follow_on_within_a_block(self) -> None:
        for method in self.methods("explain", CORE, *SOME_METHODS, "-m", "System.Collections.Generic.List`1*"):
            instructions = method["instructions"]
            self.assertLessEqual(max(len(each["after"]) for each in instructions), method["depth"])
            self.assertLessEqual(method["depth"], method["maxstack"])
            for first, second in zip(instructions, instructions[1:]):
                self.assertNotIn("?", first["after"], method["name"])
                self.assertNotIn("missing", first["sentence"], method["name"])
                if first["block"] == second["block"]:
                    self.assertEqual(first["after"], second["before"], method["name"])

    def test_another_core_library_is_its_own(self) -> None:
        copy = shutil.copy(CORE, self.folder)
        self.assertEqual(self.methods("explain", copy, *SOME_METHODS), self.methods("explain", CORE, *SOME_METHODS))
        self.assertIn(b"it is a core library", ilk("native", copy).stderr)

    def test_machine_code_is_split_as_objdump_splits_it(self) -> None:
        machines = {"x86-64": "i386:x86-64", **({"x86": "i386"} if os.path.exists(os.environ["ILK"] + "32") else {})}
        for (arch, machine), tier in itertools.product(machines.items(), ("first", "optimised")):
            code, offsets = b"", []
            for method in self.methods("native", CORE, *SOME_METHODS, "--arch", arch, "--tier", tier):
                self.assertEqual(sum(len(line["bytes"]) for line in method["code"]), 2 * method["size"])
                labels = {line.get("label") for line in method["code"]}
                for line in method["code"]:
                    self.assertLessEqual(set(re.findall(r"\bL\d+$", line["text"])), labels)
                    self.assertNotRegex(line["text"], r"^(call|j\w+) (0x|runtime stub)", "a target has no name")
                    if not line["text"].startswith((".", "(")):
                        offsets.append(len(code))
                        code += bytes.fromhex(line["bytes"].replace(".", "0"))
            (self.folder / "code").write_bytes(code)
            text = subprocess.check_output(["objdump", "-D", "-b", "binary", "-m", machine, "--insn-width=16",
                                            self.folder / "code"], text=True)
            self.assertEqual([int(offset, 16) for offset in re.findall(r"^ *(\w+):\t", text, re.MULTILINE)], offsets)

    def test_hooks_are_marked_and_pay_only_for_what_they_read(self) -> None:
        marked = []
        for option in ("--hooks", "--hooks=values"):
            plain, hooked = self.methods("native", "examples/this.il", "-m", "Account::Deposit", option)
            self.assertEqual((plain["hooks"], hooked["hooks"]), (False, True))
            self.assertFalse([line for line in plain["code"] if "hook" in line or line["text"].startswith("call")])
            self.assertTrue(all("hook" in line for line in hooked["code"] if line["text"].startswith("call")))
            self.assertTrue([line for line in hooked["code"] if "il" in line and line["text"].startswith("add")])
            marked.append(sum("hook" in line for line in hooked["code"]))
        self.assertTrue(0 < marked[0] < marked[1], marked)

    def test_lines_and_names_come_from_a_pdb_or_an_mdb(self) -> None:
        self.assertEqual(ilk("asm", "examples/loop.il", "--pdb", "-o", self.folder / "loop.exe").returncode, 0)
        loop = self.methods("explain", self.folder / "loop.exe")[0]
        self.assertEqual([local["name"] for local in loop["locals"]], ["n", "factorial"])
        source = Path("examples/loop.il").read_text("utf-8").splitlines()
        for instruction in loop["instructions"]:
            self.assertIn(instruction["opcode"].split(".")[0], source[instruction["line"] - 1])

        # The gaps need the long forms of the MDB's steps, forwards and backwards.
        statements = "".join(f"total += {'n + ' * i}{i};{chr(10) * i}" for i in range(1, 40, 6))
        text = f"class C {{ static int F(int n) {{ int total = 0;\nfor (; n > 0; n--) {{\n{statements}}}\nreturn total; }} }}"
        (self.folder / "far.cs").write_text(text)
        subprocess.run(["mcs", "-debug", "-optimize+", "-target:library", self.folder / "far.cs"], check=True)
        far = self.methods("explain", self.folder / "far.dll", "-m", "C::F")[0]
        self.assertEqual(far["locals"], [{"name": "total", "type": "int32"}])
        lines = [text.splitlines()[each["line"] - 1] for each in far["instructions"] if each["opcode"] in ("stloc.0", "sub")]
        self.assertEqual(lines, [line for line in text.splitlines() if "total +=" in line or "total =" in line] + ["for (; n > 0; n--) {"])

    def test_damaged_files_give_a_listing_or_an_error(self) -> None:
        subprocess.run(["mcs", "-debug", f"-out:{self.folder}/sum.exe", "examples/sum.cs"], check=True)
        self.assertEqual(ilk("asm", "tests/explain/shapes.il", "--pdb", "-o", self.folder / "shapes.dll").returncode, 0)
        source = random.Random(1)
        targets = {"sum.exe.mdb": "sum.exe", "shapes.pdb": "shapes.dll", "shapes.dll": "shapes.dll"}
        for damaged, program in targets.items():
            path = self.folder / damaged
            whole = path.read_bytes()
            places = [place for place, byte in enumerate(whole) if byte]
            for attempt in range(int(os.environ.get("ATTEMPTS", 15))):
                contents = bytearray(whole)
                for place in source.sample(places, 3):
                    contents[place] = source.randrange(256)
                path.write_bytes(contents)
                options = source.choice([["explain"], ["explain", "--json"], ["native"], ["explain", "--html", "/dev/stdout"]])
                done = ilk(*options, self.folder / program)
                what = f"{damaged}, attempt {attempt}, {options}: {done.stderr[-1500:]!r}"
                self.assertEqual(done.returncode, int(b"error: " in done.stderr), what)
                self.assertNotIn(b"Sanitizer", done.stderr, what)
                if "--json" in options and done.stdout:
                    json.loads(done.stdout)
            path.write_bytes(whole)


if __name__ == "__main__":
    unittest.main()
