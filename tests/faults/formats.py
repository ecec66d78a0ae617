"""Corners of ECMA-335 and of the portable PDB format. A damaged file is made by changing bytes of a sound one."""

import struct
import unittest
import zlib
from pathlib import Path

import metadata
from workbench import Workbench, each, program

PE_HEADER = 0x80
DEBUG_ENTRY_BYTES = 28


class Images(Workbench):
    def is_refused(self, image, words, commands=("dis", "verify", "weave --before Hook -o woven.exe")):
        (self.folder / "test.exe").write_bytes(image)
        for command in commands:
            self.refuses(f"{command} test.exe", words)

    def test_too_many_sections(self):
        image = self.assemble(program()) + bytes(4000)
        image[PE_HEADER + 6] = 97
        self.is_refused(image, "more than 96 sections")

    def test_table_out_of_order(self):
        image = self.assemble(program(each(2, "sizeof C{i} call void [mscorlib]System.Console::WriteLine(int32)"),
                                      each(2, ".class value sequential C{i} {{ .size 0x1234 }}")))
        first_row = image.index(struct.pack("<IH", 0x1234, 2))
        image[first_row + 4], image[first_row + 12] = 3, 2
        self.is_refused(image, "row 2 of the ClassLayout table", ["dis", "verify"])
        self.succeeds("weave test.exe --before Hook -o woven.exe")
        for name in "test.exe", "woven.exe":
            self.assertEqual(self.succeeds(f"run {name}").split(), [str(0x1234)] * 2)

    def test_class_that_is_nested_twice(self):
        image = self.assemble(program("", ".class A { .class nested public B { .method static void f() { ret } }"
                                      ".class nested public C {} }"))
        rows = struct.pack("<4H", 3, 2, 4, 2)
        (self.folder / "test.exe").write_bytes(image.replace(rows, struct.pack("<4H", 3, 2, 3, 3)))
        self.refuses("weave test.exe --before Hook -o woven.exe", "it nests a class a second time")

    def test_type_that_is_cut_short(self):
        image = self.assemble(program("ldc.i4.0 newobj instance void float32[]::.ctor(int32) pop"))
        (self.folder / "test.exe").write_bytes(image.replace(b"\x02\x1d\x0c", b"\x01\x12\x0c"))
        self.refuses("weave test.exe --before Hook -o woven.exe", "TypeSpec table: the signature is damaged")

    def test_first_operand_that_prints_as_nothing(self):
        image = self.assemble(program("ldtoken float32[] pop"))
        (self.folder / "test.exe").write_bytes(image.replace(b"\x02\x1d\x0c", b"\x01\x17\x0c"))
        self.assertIn("ldtoken", self.ilk("explain test.exe").stdout)

    def test_fix_ups_that_share_slots(self):
        self.assemble(program("", ".data D = int32[1000]" + ".vtfixup [1000] int32 at D\n" * 10))
        self.refuses("dis test.exe", "more slots than the file has room for")

    def test_list_that_ends_past_what_its_index_can_say(self):
        fields = ".class A {" + each(65535, ".field int32 f{i}") + "}"
        self.write(program("", fields + ".class B {}"))
        self.refuses("asm test.il -o test.exe", "Field table of exactly 65535 rows")

    def test_32_bit_machine_flag(self):
        for cli_flags, expected in (1, 0), (3, 0x100), (0x20003, 0):
            image = self.assemble(program("", f".corflags {cli_flags}"))
            self.assertEqual(struct.unpack_from("<H", image, PE_HEADER + 22)[0] & 0x100, expected)

    def test_long_runtime_version(self):
        self.write(program("", f'.runtimeversion "{"v" * 255}"'))
        self.refuses("asm test.il -o test.exe", "more than 254 bytes")


class OddMetadata(Workbench):
    """What .NET runs, although no compiler writes it."""

    is_refused = Images.is_refused

    def setUp(self):
        super().setUp()
        self.image = self.assemble(Path(__file__).with_name("every_table.il").read_text())
        self.listing = self.succeeds("dis test.exe")

    def parts(self, tables_name=b"#-"):
        parts = metadata.Metadata(self.image)
        parts.tables_name = tables_name
        return parts

    def is_read_rightly(self, image):
        (self.folder / "test.exe").write_bytes(image)
        self.assertEqual(self.succeeds("dis test.exe"), self.listing)
        self.succeeds("verify test.exe")
        self.runs_rightly()

    def runs_rightly(self):
        self.succeeds("weave test.exe --before Program::Hook -o woven.exe")
        for name in "test.exe", "woven.exe":
            self.assertEqual(self.succeeds(f"run {name}"), "A B 24 40 3 5 1 System.FlagsAttribute A[T,U] ")

    def test_heap_that_occurs_twice(self):
        decoys = [(name, bytes(4)) for name in (b"#Strings", b"#US", b"#Blob", b"#GUID")]
        self.is_read_rightly(self.parts(b"#~").joined(before=decoys))
        self.is_read_rightly(self.parts(b"#-").joined(after=decoys))

    def test_two_streams_of_tables(self):
        for name in b"#~", b"#-":
            self.is_refused(self.parts(name).joined(after=[(b"#~", bytes(4))]), "two streams of tables")

    def test_garbage_at_the_end_of_the_strings(self):
        parts = self.parts(b"#~")
        parts.heaps = [(name, heap + b"junk" if name == b"#Strings" else heap) for name, heap in parts.heaps]
        self.is_read_rightly(parts.joined())

    def test_unsorted_tables(self):
        parts = self.parts()
        for table in metadata.SORTED_TABLES:
            parts.rotate(table)
        self.is_read_rightly(parts.joined())
        parts.tables_name = b"#~"
        self.is_refused(parts.joined(), "table", ["dis", "verify"])
        self.runs_rightly()

    def test_rows_that_mean_nothing(self):
        parts = self.parts(b"#~")
        parts.rows[metadata.NESTED_CLASS].insert(0, parts.rows[metadata.NESTED_CLASS][0])
        parts.rows[metadata.ASSEMBLY_REF_OS] = [bytes(14)]
        self.is_read_rightly(parts.joined())

    def test_pointer_tables(self):
        parts = self.parts()
        for table in metadata.FIELD, metadata.METHOD_DEF, metadata.PARAM, metadata.PROPERTY:
            parts.add_pointers(table)
        self.is_read_rightly(parts.joined())
        parts.rows[metadata.METHOD_DEF - 1].reverse()
        self.is_refused(parts.joined(), "pointer tables that reorder its members")
        parts.tables_name = b"#~"
        self.is_refused(parts.joined(), "pointer tables, which ECMA-335 does not allow")


class Source(Workbench):
    def listing(self, body="", declarations="", options=""):
        self.assemble(program(body, declarations))
        return self.succeeds(f"dis test.exe {options}")

    def test_filter_by_label_with_a_block_as_its_handler(self):
        self.write(program("""A: ldnull throw  F: pop ldc.i4.1 endfilter  .try A to F
            filter F { pop ldstr "caught" call void [mscorlib]System.Console::Write(string) leave E } E:"""))
        self.assertEqual(self.succeeds("run test.il"), "caught")

    def test_permission_in_single_quotes(self):
        permission = """.permission demand [mscorlib]Access ("Read" = "a", "Level" = 'Odd.Enum'(1))"""
        self.assertEqual(self.assemble(program(permission.replace('"', "'"))), self.assemble(program(permission)))

    def test_permission_without_an_assembly(self):
        self.write(".permissionset reqmin = (2E 00)")
        self.refuses("asm test.il -o test.dll", "needs an .assembly")

    def test_last_of_what_an_owner_has_once_counts(self):
        declarations = """.field static marshal(int8) marshal(int16) int32 x
            .method static pinvokeimpl("a") pinvokeimpl("b") void f(int32 n) { .param [1] = "c" .param [1] = "d" }"""
        listing = self.listing("", declarations)
        for words in "marshal(int16)", 'pinvokeimpl("b")', '.param [1] = "d"':
            self.assertIn(words, listing)

    def test_attribute_that_implies_a_flag(self):
        attribute = ".custom instance void [mscorlib]System.Security.SuppressUnmanagedCodeSecurityAttribute::.ctor()"
        listing = self.listing(attribute, f".class A {{ {attribute} }}").lower()
        self.assertRegex(listing, r"\.class flags\(0x0*40000\)")
        self.assertRegex(listing, r"\.method flags\(0x0*4000\)")

    def test_pseudo_attribute(self):
        self.write(program(".custom instance void [mscorlib]System.Runtime.CompilerServices.MethodImplAttribute"
                           "::.ctor()"))
        self.assertIn("MethodImplAttribute is kept as it is written", self.ilk("asm test.il -o test.exe").stderr)

    def test_odd_name_of_a_type_in_an_attribute(self):
        image = self.assemble(program(".custom instance void [mscorlib]A::.ctor(class [mscorlib]System.Type)"
                                      " = { type('a,b'/'c+d') }", ".class 'a,b' { .class nested public 'c+d' {} }"))
        self.assertIn(rb"a\,b+c\+d", image)

    def test_file_under_another_hash_algorithm(self):
        self.write(".file nometadata test.il .assembly test { .hash algorithm 0x800C }")
        self.refuses("asm test.il -o test.dll", "not with algorithm 0x800C")

    def test_pack_aligns_data(self):
        fields = """.class sequential value Line { .pack 64 .size 4 }
            .field static int8 a at A  .field static valuetype Line b at B"""
        data = ".data cil A = int8(1) .data cil B = bytearray (41 4C 47 4E)"
        self.assertEqual(self.assemble(program("", fields + " " + data)).index(b"ALGN") % 64, 0)
        self.succeeds("weave test.exe --before Hook -o woven.exe")
        self.assertEqual((self.folder / "woven.exe").read_bytes().index(b"ALGN") % 64, 0)
        self.write(program("", data + " " + fields))
        self.assertIn("'B' is not aligned to the .pack 64", self.ilk("asm test.il -o test.exe").stderr)


class Symbols(Workbench):
    def setUp(self):
        super().setUp()
        self.image = self.assemble(program(".line 7 'first.cs' nop .line 8 'second.cs'"))
        self.pdb_path = self.folder / "test.pdb"
        self.pdb = self.pdb_path.read_bytes()
        self.entry = self.image.index(b"RSDS") - DEBUG_ENTRY_BYTES

    def listing(self):
        (self.folder / "test.exe").write_bytes(self.image)
        return self.succeeds("dis test.exe")

    def test_stamp_is_part_of_the_id(self):
        self.assertIn("'first.cs'", self.listing())
        self.image[self.entry + 4] ^= 1
        self.assertNotIn(".line", self.listing())
        struct.pack_into("<I", self.image, self.entry + 8, 0)  # as for a Windows PDB that has been converted
        self.assertIn("'first.cs'", self.listing())

    def test_recorded_path_of_windows(self):
        self.image = self.image.replace(b"test.pdb", b"C:\\a.pdb")
        self.pdb_path.rename(self.folder / "a.pdb")
        self.assertIn("'first.cs'", self.listing())

    def test_embedded(self):
        self.pdb_path.unlink()
        packer = zlib.compressobj(wbits=-15)
        data = b"MPDB" + struct.pack("<I", len(self.pdb)) + packer.compress(self.pdb) + packer.flush()
        struct.pack_into("<IIII", self.image, self.entry + 12, 17, len(data), 0, len(self.image))
        self.image += data
        self.assertIn("'first.cs'", self.listing())
        self.image[-len(data) + 4] -= 1  # it now unpacks to more than it says
        self.assertNotIn(".line", self.listing())

    def test_separator_of_several_bytes(self):
        # The second path's bytes become a name: a separator, and twice the blob at 1, which is the first path.
        name = "§".encode() + b"\1\1"
        path_at = self.pdb.index(b"\x09second.cs")
        index = path_at - self.pdb.index(b"\x08first.cs") + 1
        pdb = bytearray(self.pdb)
        pdb[path_at:path_at + 1 + len(name)] = bytes([len(name)]) + name
        row = pdb.index(struct.pack("<HHH", index + 10, 0, 0))
        struct.pack_into("<H", pdb, row, index)
        self.pdb_path.write_bytes(pdb)
        self.assertIn("'first.cs§first.cs'", self.listing())

    def test_scope_names_each_local_once(self):
        def scope_count(second_name):
            self.assemble(program(f"{{ .locals (int32 i) nop }} {{ .locals (int32 {second_name}) nop }}"), "--pdb")
            pdb = self.pdb_path.read_bytes()
            (tables,) = struct.unpack_from("<I", pdb, pdb.index(b"#~\0") - 8)
            return struct.unpack_from("<III", pdb, tables + 24)[2]  # after Document and MethodDebugInformation

        self.assertEqual((scope_count("j"), scope_count("i")), (1, 2))


unittest.main()
