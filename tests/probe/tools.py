"""Tests ilk trace, profile, step and run's hooks through the command line. It runs at the project's root; $ILK is the
program, and $BUILT the folder that has subject.exe and the plug-ins."""

import collections
import json
import os
import pty
import re
import signal
import subprocess
import tempfile
import termios
import unittest
from pathlib import Path

ILK = os.environ["ILK"]
BUILT = Path(os.environ["BUILT"])
SUBJECT = BUILT / "subject.exe"
FIBONACCI_CALLS = {15: 1973, 20: 21891, 27: 635621}


class Case(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.out = self.folder / "out"

    def ilk(self, *words: object, status: int = 0, commands: str = "") -> subprocess.CompletedProcess[str]:
        done = subprocess.run([ILK, *map(str, words)], input=commands, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stderr[-2000:])
        return done

    def refuses(self, message: str, *words: object, status: int = 1) -> None:
        done = self.ilk(*words, status=status)
        self.assertIn(message, done.stderr)
        self.assertEqual(done.stdout, "")

    def events(self) -> list[dict]:
        return [json.loads(line) for line in self.out.read_text().split("\n")[:-1]]

    def methods(self) -> dict[str, dict]:
        return {re.sub(r"^\S+ Program::", "", m["signature"]): m for m in json.loads(self.out.read_text())["methods"]}

    def assert_balanced(self, events: list[dict]) -> None:
        stacks = collections.defaultdict(list)
        for event in events:
            stack = stacks[event["thread"]]
            if event["event"] != "enter":
                self.assertEqual(stack.pop(), event["method"])
            self.assertEqual(event["depth"], len(stack))
            if event["event"] == "enter":
                stack.append(event["method"])
        self.assertTrue(stacks)
        self.assertFalse(any(stacks.values()))


class Trace(Case):
    def test_values_as_text(self) -> None:
        text = self.ilk("trace", SUBJECT, "values").stderr
        self.assertEqual(re.findall(r"\((?:value|n) = (.*)\)\n", text), [
            "true", r"'\n'", "-128", "18446744073709551615", "0.1", "NaN", r'"q\"\\\u001Bé😀\uD800</script>"',
            f'"{"x" * 200}"... (300 characters)', "null", "Colour.Green", "Colour(7)", "{x = 1, y = 2.0}", "box(5)",
            "typeof(Point)", "Noisy", "int32[20] {0, 0, 0, 0, 0, 0, 0, 0, ...}", "string[1,2] {null, null}", "&3"])

    def test_values_as_json(self) -> None:
        self.ilk("trace", "--format", "jsonl", "-o", self.out, "-m", "*::Take", SUBJECT, "values")
        values = [event["arguments"]["value"] for event in self.events() if event["event"] == "enter"]
        self.assertEqual(values[:7], [True, r"'\n'", -128, 2**64 - 1, 0.1, "NaN", 'q"\\\x1bé😀\ud800</script>'])
        self.assertEqual(values[8:10], [None, "Colour.Green"])

    def test_threads(self) -> None:
        self.ilk("trace", "--format", "jsonl", "-o", self.out, SUBJECT, "threads", 15)
        events = self.events()
        self.assert_balanced(events)
        self.assertEqual(sum(event["method"] == "Program::Fibonacci" for event in events), 8 * FIBONACCI_CALLS[15])

    def test_class_library(self) -> None:
        self.assertEqual(self.ilk("trace", "--format", "jsonl", "-o", self.out, "-m", "*", "examples/hello.il").stdout,
                         self.ilk("run", "examples/hello.il").stdout)
        self.assert_balanced(self.events())
        self.assertIn("System.Console::WriteLine", {event["method"] for event in self.events()})

    def test_chrome(self) -> None:
        self.ilk("trace", "--format", "chrome", "-o", self.out, "-x", "*::Fibonacci", SUBJECT, "calls")
        events = json.loads(self.out.read_text())["traceEvents"]
        self.assertEqual([event["ts"] for event in events], sorted(event["ts"] for event in events))
        begin, end = (event for event in events if event["name"] == "Program::Sleep")
        self.assertEqual((begin["ph"], end["ph"]), ("B", "E"))
        self.assertGreaterEqual(end["ts"] - begin["ts"], 30000)


class Profile(Case):
    def test_memory_does_not_follow_the_paths(self) -> None:
        source = self.folder / "paths.cs"
        source.write_text("""class Program {
            static int Choose(int depth, int path) => depth == 0 ? 1 : path % 2 == 0 ? Left(depth, path) : Right(depth, path);
            static int Left(int depth, int path) => Choose(depth - 1, path / 2);
            static int Right(int depth, int path) => Choose(depth - 1, path / 2);
            static void Last() {}
            static void Main() {
                for (int i = 0; i < 100000; i++) Choose(30, i);
                System.Console.WriteLine(System.Diagnostics.Process.GetCurrentProcess().WorkingSet64 >> 20);
                Last(); } }""")
        plain = int(self.ilk("run", source).stdout)
        self.assertLess(int(self.ilk("profile", "--format", "json", "-o", self.out, source).stdout), plain + 20)
        methods = self.methods()
        self.assertEqual(methods["Choose(int32, int32)"]["calls"], 3100000)
        self.assertLessEqual(methods["Choose(int32, int32)"]["total_ns"], methods["Main()"]["total_ns"])
        done = self.ilk("profile", "--format", "html", "-o", self.out, source)
        self.assertLess(int(done.stdout), plain + 60)
        self.assertIn("too many call stacks", done.stderr)

    def test_counts_times_and_edges(self) -> None:
        self.ilk("profile", "--format", "json", "-o", self.out, SUBJECT, "calls")
        methods = self.methods()
        main, fibonacci = methods["Main(string[])"], methods["Fibonacci(int32)"]
        self.assertEqual({edge["name"]: edge["calls"] for edge in fibonacci["callers"]},
                         {"Program::Main": 1, "Program::Fibonacci": FIBONACCI_CALLS[20] - 1})
        self.assertEqual(fibonacci["total_ns"], fibonacci["self_ns"])
        self.assertAlmostEqual(main["total_ns"], sum(method["self_ns"] for method in methods.values()), delta=len(methods))
        self.assertAlmostEqual(main["total_ns"] - main["self_ns"], sum(edge["total_ns"] for edge in main["callees"]),
                               delta=len(methods))
        self.assertGreater(methods["Sleep()"]["self_ns"], 29e6)

    def test_counts_are_exact(self) -> None:
        for options in ([], ["--counts"], ["--counts", "--tier", "optimised"]):
            self.ilk("profile", *options, "--format", "json", "-o", self.out, SUBJECT, "calls")
            self.assertEqual({name: method["calls"] for name, method in self.methods().items()}, {
                "Main(string[])": 1, "Fibonacci(int32)": FIBONACCI_CALLS[20], "Sleep()": 1, "Overloaded(int32)": 1,
                "Overloaded(string)": 2, "Take<!!T>(!!T)": 2})
            self.ilk("profile", *options, "--format", "json", "-o", self.out, SUBJECT, "threads", 27)
            self.assertEqual(self.methods()["Fibonacci(int32)"]["calls"], 4 * FIBONACCI_CALLS[27])

    def test_other_formats(self) -> None:
        folded = self.ilk("profile", "--format", "folded", SUBJECT, "calls").stderr
        stacks = {stack: int(time) for stack, time in (line.rsplit(" ", 1) for line in folded.splitlines())}
        self.assertGreater(stacks["Program::Main;Program::Sleep"], 29e6)
        self.assertIn("Program::Main" + ";Program::Fibonacci" * 20, stacks)
        self.assertRegex(self.ilk("profile", SUBJECT, "calls").stderr, r"\n +2 .* Program::Overloaded\(string\)\n")
        page = self.ilk("profile", "--format", "html", SUBJECT, "calls").stderr
        data = json.loads(re.search(r"const profile = (.*);\n", page)[1])
        self.assertEqual(data["names"][data["stacks"][0][0]], "Program::Main")


class Observing(Case):
    PROGRAM = BUILT / "observed.exe"

    def test_samples_go_to_the_method_that_runs(self) -> None:
        self.ilk("profile", "--sample", "--format", "json", "-o", self.out, self.PROGRAM)
        profile, methods = json.loads(self.out.read_text()), self.methods()
        self.assertEqual(profile["methods"][0]["name"], "Program::Spin")
        spin = methods["Spin(int64)"]
        self.assertEqual([caller["name"] for caller in spin["callers"]], ["Program::Work"])
        self.assertLess(methods.get("Main()", {}).get("total_ns", 0), spin["self_ns"])
        self.assertLess(spin["self_ns"], profile["process_ns"])

    def test_allocations_are_exact(self) -> None:
        for tier in ("first", "optimised"):
            self.ilk("profile", "--allocations", "--tier", tier, "--format", "json", "-o", self.out, self.PROGRAM)
            profile, methods = json.loads(self.out.read_text()), self.methods()
            self.assertEqual(profile["types"][0], {"name": "Node", "objects": 100000, "bytes": 2400000})
            chain = methods["Chain(int32)"]
            self.assertEqual((chain["objects"], chain["self_bytes"], chain["total_bytes"]), (100000, 2400000, 2400000))
            self.assertEqual(methods["Work()"]["self_bytes"], 8016)
            self.assertEqual({c["name"]: c["objects"] for c in chain["callers"]}, {"Program::Work": 100000, "Program::Chain": 80000})
            pauses = profile["pauses"]
            self.assertGreater(pauses["full_count"], 0)
            self.assertTrue(0 < pauses["longest_ns"] <= pauses["total_ns"])

    def test_formats_and_filters(self) -> None:
        folded = self.ilk("profile", "--allocations", "-m", "Program::Work", "--format", "folded", self.PROGRAM).stderr
        self.assertEqual(folded, "Program::Work 2408016\n")
        self.assertRegex(self.ilk("profile", "--allocations", self.PROGRAM).stderr, r"\n +100000 +2400000  Node\n")
        self.assertIn('"unit": "bytes"', self.ilk("profile", "--allocations", "--format", "html", self.PROGRAM).stderr)
        self.refuses("only one of", "profile", "--sample", "--counts", self.PROGRAM, status=2)


class Endings(Case):
    TOOLS = [["trace", "--format", "chrome"], ["profile", "--format", "json"], ["profile", "--counts", "--format", "json"]]

    def assert_written(self) -> None:
        (found,) = json.loads(self.out.read_text()).values()
        self.assertLessEqual({"Program::Main", "Program::Sleep"}, {item["name"] for item in found})
        self.assertEqual(list(self.folder.iterdir()), [self.out])
        self.out.unlink()

    def test_program_ends_itself(self) -> None:
        for tool in self.TOOLS:
            for ending, status in (("throw", 1), ("exit", 3), ("overflow", 1)):
                self.ilk(*tool, "-o", self.out, SUBJECT, ending, status=status)
                self.assert_written()

    def test_crashes_in_c(self) -> None:
        endings = {"abort": -signal.SIGABRT, "fault": -signal.SIGSEGV, "divide": -signal.SIGFPE, "trap": -signal.SIGILL,
                   "free_twice": -signal.SIGABRT, "leave": 7, "import_exit": 8, "fork": 0}
        os.environ["ASAN_OPTIONS"] += ":handle_segv=0:handle_sigfpe=0"
        for tool in self.TOOLS:
            for ending, status in endings.items():
                with self.subTest(tool=tool, ending=ending):
                    self.ilk(*tool, "-o", self.out, BUILT / "crashing.exe", ending, status=status)
                    self.assert_written()
        self.assertIn("-> Program::Sleep", self.ilk("trace", BUILT / "crashing.exe", "abort", status=-signal.SIGABRT).stderr)
        self.ilk("step", "--html", self.out, BUILT / "crashing.exe", "fault", status=-signal.SIGSEGV)
        self.assertIn("Program::Sleep", self.out.read_text())

    def test_output_that_nobody_reads(self) -> None:
        reader, writer = os.pipe()
        os.close(reader)
        done = subprocess.run([ILK, *self.TOOLS[0], "-o", self.out, BUILT / "crashing.exe", "print"], stdout=writer, check=False)
        os.close(writer)
        self.assertEqual(done.returncode, -signal.SIGPIPE)
        self.assert_written()

    def test_signals(self) -> None:
        for tool, number in zip(self.TOOLS, (signal.SIGINT, signal.SIGTERM, signal.SIGINT)):
            with subprocess.Popen([ILK, *tool, "-o", self.out, SUBJECT, "wait"], stdout=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                process.stdout.readline()
                process.send_signal(number)
                self.assertEqual(process.wait(), -number)
            self.assert_written()

    def test_interrupt_of_a_program_that_took_the_terminal(self) -> None:
        source = self.folder / "keys.cs"
        source.write_text("""using System; class P { static void Main(string[] words) {
            ConsoleCancelEventHandler handler = delegate { };
            if (words.Length > 0) { Console.CancelKeyPress += handler; Console.CancelKeyPress -= handler; }
            Console.WriteLine("keys: " + Console.KeyAvailable);
            Console.ReadKey(); } }""")
        for words in ([], ["with a handler that is gone"]):
            master, slave = pty.openpty()
            settings = termios.tcgetattr(master)
            with subprocess.Popen([ILK, "trace", "-o", self.out, source, *words], stdin=slave, stdout=slave,
                                  env={**os.environ, "TERM": "vt52"},
                                  preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
                shown = b""
                while b"keys: " not in shown:
                    shown += os.read(master, 4096)
                self.assertNotEqual(termios.tcgetattr(master), settings)
                process.send_signal(signal.SIGINT)
                self.assertEqual(process.wait(), -signal.SIGINT)
            self.assertIn("-> P::Main", self.out.read_text())
            self.assertEqual(termios.tcgetattr(master), settings)
            self.out.unlink()
            os.close(master)
            os.close(slave)


class Step(Case):
    def places(self, commands: str, *words: object) -> list[str]:
        return re.findall(r"^ *\d*  IL_\w{4}  (\S+)", self.ilk("step", *words, commands=commands).stdout, re.MULTILINE)

    def test_examples_print_the_same(self) -> None:
        for path in Path("examples").glob("*.il"):
            if "// expect:" not in path.read_text():
                continue  # its output is undefined
            steps = iter(self.ilk("step", "--all", path).stdout.splitlines())
            for line in self.ilk("run", path).stdout.splitlines():
                self.assertTrue(any(step.endswith(line) for step in steps), path)

    def test_over_into_and_out(self) -> None:
        self.assertEqual(self.places("next 2\n\n", "examples/this.il"), ["newobj", "dup", "ldc.i4.s", "call", "pop"])
        self.assertEqual(self.places("step\nout\n", "examples/this.il"), ["newobj", "ldarg.0", "dup"])

    def test_over_a_recursive_call(self) -> None:
        text = self.ilk("step", "-m", "*::Fibonacci", SUBJECT, "calls", commands="next 8\n").stdout
        self.assertEqual(set(re.findall(r"n = (\d+)", text)), {"20"})
        self.assertIn("[4181]", text)

    def test_vararg_method(self) -> None:
        self.assertRegex(self.ilk("step", "--all", "-m", "*::Varying", SUBJECT, "varargs").stdout,
                         r"ret +\[36\]  n = 3, V_0 = 6\n$")

    def test_breakpoints(self) -> None:
        for place, opcode in (("body", "ldloc"), ("Main:test", "ldloc"), ("22", "mul"), ("loop.il:23", "dup"),
                              ("IL_0027", "add"), ("Main:IL_0031", "ble")):
            self.assertEqual(self.places(f"break {place}\nc\nc\ndelete 1\nc\n", "examples/loop.il"),
                             ["ldc.i4.1", opcode, opcode])

    def test_line_in_a_library(self) -> None:
        sources = {
            "part": "public class Part {\npublic static int Twice(int n) {\n\nreturn 2 * n; } }",
            "linked": "class P { static void Main() { Part.Twice(4); } }",
            "late": """class P { static void Main(string[] a) {
                System.Reflection.Assembly.LoadFrom(a[0]).GetType("Part").GetMethod("Twice").Invoke(null, new object[] {4}); } }"""}
        library = self.folder / "part.dll"
        for name, text in sources.items():
            (self.folder / f"{name}.cs").write_text(text)
            kind = "-t:library" if name == "part" else f"-r:{library}"
            subprocess.run(["mcs", "-debug", kind, f"{name}.cs"], cwd=self.folder, check=True)
        for program in ("linked.exe", "late.exe"):
            text = self.ilk("step", self.folder / program, library, commands="b part.cs:3\nc\nb 4\n").stdout
            self.assertRegex(text, r"breakpoint 1, in Part::Twice\n(.*\n)? +4  IL_0001 .*n = 4")
            self.assertIn("breakpoint 2: Part::Twice at IL_0001, line 4", text)
        done = self.ilk("step", self.folder / "linked.exe", commands="b prat.cs:3\nb part.cs:9\nb Part::Twice:IL_0002\nc\n")
        self.assertRegex(done.stderr, r"symbols for a file 'prat.cs'\n.*after line 9\n$")
        self.assertIn("breakpoint 1, in Part::Twice", done.stdout)

    def test_break_in_the_class_library(self) -> None:
        text = self.ilk("step", "examples/hello.il", commands="b System.Console::WriteLine\nc\nargs\nbt\n").stdout
        self.assertRegex(text, r'value: string = "Hello.*"\n.*\n  #0  System.Console::WriteLine at IL_0000\n  #1  Main')

    def test_print(self) -> None:
        commands = "b Take\nc\np value\np value.next.items[2]\ns\n"
        text = self.ilk("step", SUBJECT, "object", commands=commands).stdout
        self.assertIn("value = Noisy {items = int32[3] {1, 2, 3}, next = Noisy {items = int32[3], next = null}}", text)
        self.assertIn("value.next.items[2] = 3", text)

    def test_mistakes_are_named(self) -> None:
        mistakes = {
            "stpe": "try 'step'", "step x": "not a positive number", "out 2": "nothing may follow",
            "delete 9": "no breakpoint 9", "b nowhere": "no such label", "b 9999": "after line 9999",
            "b System.String::op_Equality": "try --no-fast-paths", "b System.Math::Sin": "has no IL",
            "b System.IO.TextWriter/SyncTextWriter::Flush": "is synchronized",
            "b IL_7777": "no label or instruction", "b Program::Tak": "did you mean 'Program::Take'", "p $0": "depth is 0",
            "p valeu": "did you mean 'value'", "p value.x": "no instance field 'x'", "p value.items[3]": "length is 3",
            "p value.next.next.items": "null", "p value[0]": "not an array", "p value.items[1": "neither"}
        done = self.ilk("step", "-m", "*::Take", SUBJECT, "object", commands="\n".join(mistakes))
        for error, expected in zip(done.stderr.splitlines(), mistakes.values(), strict=True):
            self.assertIn(expected, error)

    def test_line_editing(self) -> None:
        ours, theirs = pty.openpty()
        with subprocess.Popen([ILK, "step", "examples/loop.il"], stdin=theirs, stdout=theirs, stderr=theirs,
                              env={**os.environ, "TERM": "xterm"}) as process:
            # The second is the up arrow, and the third goes to the line's start to mend the word.
            for keys, expected in ((b"step 2\n", b"IL_0005"), (b"\x1b[A\n", b"IL_000a"), (b"ocals\x01l\n", b"n: int32")):
                self.read_until(ours, b"(ilk) ")
                os.write(ours, keys)
                self.read_until(ours, expected)
            self.read_until(ours, b"(ilk) ")
            os.write(ours, b"quit\n")
            self.assertEqual(process.wait(), 0)
        os.close(ours)
        os.close(theirs)

    @staticmethod
    def read_until(terminal: int, expected: bytes) -> None:
        seen = b""
        while not seen.endswith(expected):
            seen += os.read(terminal, 1)

    def test_recording_passes_output_on(self) -> None:
        self.assertEqual(self.ilk("step", "--html", self.out, "examples/loop.il").stdout, "1\n2\n6\n24\n120\n")
        self.assertIn(r'"120\n"', self.out.read_text())
        self.ilk("step", "--html", self.out, SUBJECT, "calls")
        self.ilk("step", "--html", self.out, SUBJECT, "exit", status=3)
        self.assertIn("Program::Sleep", self.out.read_text())


class Hooks(Case):
    def test_examples(self) -> None:
        counter = subprocess.run([BUILT / "call_counter", "Account::*", "examples/this.il"], capture_output=True,
                                 check=True)
        self.assertEqual(counter.stdout, b"95\n3 calls\n")
        self.assertEqual(self.ilk("run", "--plugin", f"{BUILT}/argument_changer.so=*::Deposit", "examples/this.il").stdout,
                         "190\n")

    def test_hooks_that_differ_only_in_data_are_compiled_once(self) -> None:
        def compilations(rounds: int) -> int:
            return self.ilk("run", "--plugin", BUILT / "plugin.so", "--dump", "final", "-m", "Program::Work*",
                            BUILT / "cycling.exe", rounds).stderr.count("after final")

        self.assertGreater(compilations(20), 4)
        self.assertEqual(compilations(400), compilations(20))

    def test_hooks_in_a_library(self) -> None:
        library = self.folder / "hooks.cs"
        library.write_text("class Log { static void Name(string name) => System.Console.WriteLine(name); }")
        done = self.ilk("run", "--with", library, "--after", "Log::Name", "-m", "System.Console::WriteLine", "-m", "Main",
                        "examples/this.il")
        self.assertEqual(done.stdout, "95\nSystem.Console::WriteLine\nMain\n")

    def test_bad_input(self) -> None:
        program = "examples/this.il"
        for tool in ("trace", "profile", "step"):
            self.refuses("did you mean 'Account::Deposit'?", tool, "-m", "Acount::deposit", program)
            self.refuses("only abstract methods", tool, "-m", "System.IDisposable::Dispose", program)
            self.refuses("no program to run", tool, status=2)
        for typed, meant in (("Dictionary<K, V>::TryGetValue", "System.Collections.Generic.Dictionary`2::TryGetValue"),
                             ("[mscorlib]System.Array::Empty<int32>()", "System.Array::Empty")):
            self.refuses(f"did you mean '{meant}'", "trace", "-m", typed, program)
        for tool, option in (("trace", "-o"), ("profile", "-o"), ("step", "--html")):
            self.refuses("cannot write the file: No such file", tool, option, self.folder / "none" / "out", program)
            self.refuses("it is the program itself", tool, option, program, program)
        self.assertIn("No space left", self.ilk("trace", "-o", "/dev/full", program, status=1).stderr)
        self.refuses("'text', 'jsonl' or 'chrome', not 'xml'", "trace", "--format", "xml", program, status=2)
        self.refuses("gathers no call stacks", "profile", "--counts", "--format", "html", program, status=2)

        self.refuses("'instance int32 Account::Deposit(int32)' has the wrong signature", "run", "--before",
                     "Account::Deposit", program)
        self.refuses("there is no method 'Mian' in this to call after; did you mean 'Main'?", "run", "--after", "Mian",
                     program)
        self.refuses("-m and -x are for --before", "run", "-m", "Main", program, status=2)
        self.refuses("none.dll", "run", "--with", "none.dll", "--after", "Main", program)
        self.refuses("none.so: error: cannot load the plug-in", "run", "--plugin", "none.so", program)
        self.refuses("cannot load the plug-in", "run", "--plugin", program, program)
        self.refuses("does not define ilk_plugin_start", "run", "--plugin", BUILT / "no_plugin.so", program)
        self.refuses("the plug-in refused to start", "run", "--plugin", f"{BUILT}/plugin.so=argument", program)


class Compiler(Case):
    def test_with_every_method_hooked(self) -> None:
        program = self.folder / "calls.exe"
        self.ilk("profile", "-m", "*", "--format", "json", "-o", self.out, "/usr/lib/mono/4.5/mcs.exe", f"-out:{program}",
                 "examples/calls.cs")
        self.assertGreater(len(self.methods()), 3000)
        self.assertEqual(self.ilk("run", program).stdout, "2\n")


if __name__ == "__main__":
    unittest.main()
