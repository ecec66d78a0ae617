"""What becomes of outputs when the disk is full, the user interrupts, a pipe closes or a name is hostile."""

import os
import resource
import signal
import subprocess
import time
import unittest

from workbench import ILK, Workbench, program

WRITERS = ["asm test.il -o out", "dis test.exe -o out", "weave test.exe --before Hook -o out", "explain test.exe --html out"]
INSPECTORS = ["dis", "dis --words --bytes", "verify --safe --cls", "explain", "explain --json", "native", "abi -m *",
              "weave --before Hook -o woven.exe"]


class Faults(Workbench):
    def setUp(self):
        super().setUp()
        self.assemble(program("nop\n" * 300))
        (self.folder / "out").write_text("old")

    def assert_nothing_changed(self, *more_files):
        self.assertEqual((self.folder / "out").read_text(), "old")
        self.assertEqual(self.files(), sorted(["out", "test.exe", "test.il", *more_files]))

    def test_file_that_cannot_grow(self):
        for command in WRITERS[:-1]:
            self.refuses(command, "File too large", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)))
            self.assert_nothing_changed()

    def test_full_device(self):
        for command in WRITERS:
            self.refuses(command.replace(" out", " /dev/full"), "No space left on device")
        with open("/dev/full", "w") as full:
            for command in "dis", "explain":
                self.refuses(f"{command} test.exe", "No space left on device", stdout=full)

    def test_assembly_is_kept_if_its_symbols_cannot_be_written(self):
        (self.folder / "out.pdb").symlink_to("/dev/full")
        self.refuses("asm test.il --pdb -o out", "out.pdb: error: cannot write the file: No space left")
        self.assert_nothing_changed("out.pdb")

    def test_interrupt(self):
        os.mkfifo(self.folder / "out.pdb")  # nothing reads it, so ilk waits with the assembly under its temporary name
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            with subprocess.Popen([ILK, "asm", "test.il", "--pdb", "-o", "out"], cwd=self.folder, stderr=subprocess.PIPE,
                                  preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
                while not any(self.folder.glob(".ilk-*")) and process.poll() is None:
                    time.sleep(0.005)
                process.send_signal(number)
                self.assertIn(b"interrupted", process.stderr.read())
            self.assertEqual(process.returncode, -number)
            self.assert_nothing_changed("out.pdb")

    def test_closed_pipe_even_where_its_signal_is_ignored(self):
        reader, writer = os.pipe()
        os.close(reader)
        for command in "dis", "explain", "native":
            result = self.ilk(f"{command} test.exe", stdout=writer, restore_signals=False)
            self.assertEqual((result.returncode, result.stderr), (-signal.SIGPIPE, ""))
        self.assemble(program("again: ldc.i4.1\ncall void [mscorlib]System.Console::WriteLine(int32)\nbr again\n"))
        result = self.ilk("run test.exe", stdout=writer, restore_signals=False)
        self.assertEqual((result.returncode, result.stderr), (-signal.SIGPIPE, ""))
        os.close(writer)

    def test_temporary_files_of_a_killed_run(self):
        def leave_some():
            for number in range(3):
                (self.folder / f".ilk-{os.getpid()}-{number}").write_text("stale")
        for command in WRITERS:
            self.assertEqual(self.ilk(command, preexec_fn=leave_some).returncode, 0, command)
        self.assertEqual([path.read_text() for path in self.folder.glob(".ilk-*")], ["stale"] * 3 * len(WRITERS))

    def test_output_replaces_nothing_until_it_is_on_the_disk(self):
        subprocess.run("cc -shared -fPIC -x c - -o failing.so".split(), cwd=self.folder, check=True, text=True,
                       input="#include <errno.h>\nint fsync(int file) { errno = EIO; return -1; }")
        environment = {**os.environ, "LD_PRELOAD": str(self.folder / "failing.so"),
                       "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0"}
        for command in WRITERS:
            self.refuses(command, "Input/output error", env=environment)
            self.assert_nothing_changed("failing.so")

    def test_replaced_file_keeps_its_mode(self):
        (self.folder / "out").chmod(0o700)
        self.succeeds(WRITERS[0])
        self.assertEqual((self.folder / "out").stat().st_mode & 0o777, 0o700)


class HostileNames(Workbench):
    def test_resources_make_only_new_files_beside_the_text(self):
        (self.folder / "text").mkdir()
        (self.folder / "text/precious").write_text("old")
        (self.folder / "text/link").symlink_to("../linked")
        names = ["../up", f"{self.folder}/absolute", "..\\\\up", ".hidden", "-rf", "\\033[2J", "precious", "link", "out.il"]
        self.assemble(program("", "".join(f".mresource public '{name}' {{ .data = (41) }}" for name in names + ["fine"]) +
                              ".module '../module'"))
        before = self.files()
        for _ in range(2):
            result = self.ilk("ildasm test.exe -out=text/out.il")
            self.assertEqual((result.returncode, result.stderr.count("stays in the text")), (0, len(names)))
        self.assertEqual(self.files(), sorted(before + ["text/fine", "text/out.il"]))
        self.assertEqual((self.folder / "text/precious").read_text(), "old")

    def assert_printable(self, command, **options):
        result = self.ilk(command, **options)
        self.assertIn("[2J", result.stdout + result.stderr, command)
        self.assertNotRegex(result.stdout + result.stderr, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", command)

    def test_control_characters(self):
        name = "\\033[2J\\r\\177\u009b\u202e"
        self.assemble(program(
            f".locals init (class '{name}' '{name}') .line 1 '{name}' ldstr \"{name}\" call void '{name}'::'{name}'(string)",
            f".class public '{name}' {{ .field public uint32 '{name}'"
            f" .method public static void '{name}'(string '{name}') {{ ldarg 0 pop ldtoken ['{name}']'{name}' pop ret }}"
            f" .method public static pinvokeimpl(\"{name}\") void 'p{name}'(int32 '{name}') {{}} }}"))
        for command in INSPECTORS[:-1] + ["run", "trace", "profile"]:
            self.assert_printable(f"{command} test.exe")
        self.assert_printable("step test.exe", input="s\n" * 3 + "bt\nlocals\nlist\nc\n")
        self.assemble(program(f"call void '{name}'()", f".method static void '{name}'() {{ call void '{name}'() nop ret }}"))
        self.assert_printable("run --tier first test.exe")  # the stack overflows
        (self.folder / "\033[2J.il").write_text("nonsense")
        self.write('#include "\\033[2J.il"')
        self.assert_printable("verify test.il")

    def test_inspecting_runs_nothing(self):
        mark = 'ldstr "mark" ldstr "" call void [mscorlib]System.IO.File::WriteAllText(string, string)'
        initializer = f".method static specialname rtspecialname void .cctor() {{ {mark} ret }}"
        self.assemble(program("ldsfld int32 C::n pop", initializer +
                              f".class beforefieldinit C {{ .field public static initonly int32 n {initializer} }}"))
        for command in INSPECTORS + ["native --tier optimised", "native --hooks", "explain --html page.html"]:
            self.ilk(f"{command} test.exe")
            self.assertNotIn("mark", self.files(), command)
        self.succeeds("run test.exe")
        self.assertIn("mark", self.files())


unittest.main()
