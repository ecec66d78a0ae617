"""Field data that a file does not hold as it stands: zeros that a loader adds, thread-local data, and addresses."""

import struct
import unittest

from workbench import Workbench, program

IMAGE_BASE = 0x400000
THREAD_LOCAL_DIRECTORY = 0x80 + 24 + 96 + 9 * 8


def show(field):
    return f"ldsfld {field} conv.i8 call void [mscorlib]System.Console::WriteLine(int64)\n"


def later(body):
    return f".method static void Later() noinlining {{ {body} ret }}\n"


def data_section(image):
    """Where its header is, and then its RVA and its offset in the file."""
    header = image.index(b".sdata\0\0")
    return header, *struct.unpack_from("<I4xI", image, header + 12)


class FieldData(Workbench):
    def test_zero_filled_end_of_a_section(self):
        image = self.assemble(program(
            show("int64 across") + show("int32 beyond") + "ldc.i4.1 stsfld int32 beyond\n" + show("int64 across") +
            show("int32 last"),
            ".field static int64 across at Across .field static int32 beyond at Beyond .field static int32 last at Last\n"
            ".data int8(1) [508] .data Across = int32(7) .data Beyond = int32(0) .data int8(0) [900] .data Last = int32(0)"))
        header, _, offset = data_section(image)
        struct.pack_into("<I", image, header + 16, 512)
        image[offset + 512:offset + 1024] = b"\xFF" * 512
        (self.folder / "test.exe").write_bytes(image)
        self.succeeds("dis test.exe -o again.il")
        self.succeeds("weave test.exe --before Hook -o woven.exe")
        for name in "test.exe", "again.il", "woven.exe":
            self.assertEqual(self.succeeds(f"run {name}").split(), ["7", "0", str(7 + (1 << 32)), "0"], name)

    def test_thread_local_data(self):
        self.write(program("", ".data tls Own = int32(1)"))
        for command in "asm test.il -o test.exe", "ilasm test.il", "run test.il":
            self.refuses(command, "does not implement '.data tls'")

        image = self.assemble(program(show("int32 shared") + "call void Later()",
                                      later(show("int32 own")) +
                                      ".field static int32 shared at Shared .field static int32 own at Own\n"
                                      ".data Shared = int32(5) .data Own = int32(6) .data int32(0) [6]"))
        _, rva, offset = data_section(image)
        struct.pack_into("<II", image, offset + 8, IMAGE_BASE + rva + 4, IMAGE_BASE + rva + 8)
        struct.pack_into("<II", image, THREAD_LOCAL_DIRECTORY, rva + 8, 24)
        (self.folder / "test.exe").write_bytes(image)
        self.assertEqual(self.ilk("run test.exe").stdout, "5\n")
        self.refuses("run test.exe", "does not implement .data tls, which the field own needs")
        self.refuses("weave test.exe --before Hook -o woven.exe", ".data tls")
        self.assertEqual(self.succeeds("dis test.exe").count(".data tls"), 1)

    def test_address_in_data(self):
        self.write(program(show("int32 target") + "call void Later()",
                           later(show("int32 address")) +
                           ".field static int32 target at Target .field static int32 address at Address\n"
                           ".data Target = int32(42) .data Address = &(Target)"))
        self.assertEqual(self.ilk("run test.il").stdout, "42\n")
        self.refuses("run test.il", "does not implement &(label) in .data, which the field address needs")


unittest.main()
