"""Each limit of docs/limits.md gives its message within 1 GB, and large methods below the limits work."""

import os
import resource
import sys
import unittest

from workbench import Workbench, each, program

IS_CAPPED = sys.argv.pop() == "capped"
GENERICS = ".class public One`1<T> {} .class public Two`2<A, B> {}\n"
STRUCT = "extends [mscorlib]System.ValueType"
DOUBLING = each(60, '#define M{next} "M{i} M{i}"')
SAY = "call void [mscorlib]System.Console::Write(int32)"


class Limited(Workbench):
    def prepare_process(self):
        if IS_CAPPED:
            resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


class Text(Limited):
    def is_refused(self, source, words):
        self.write(source)
        self.refuses("asm test.il -o test.exe", words)

    def test_nesting(self):
        self.is_refused(program("{" * 6000), "nested too deeply: more than 5000 levels")
        self.is_refused(program("", each(501, ".class C{i} {{") + "}" * 501), "cannot nest more than 500 deep")
        self.is_refused(each(5, ".namespace " + "n" * 1000 + " {{") + "}" * 5, "more than 4096 bytes")

    def test_includes(self):
        self.is_refused('#include "test.il"', "They can nest 100 deep")
        os.mkfifo(self.folder / "pipe")
        self.is_refused('#include "pipe"', "it is not a regular file")
        self.is_refused(program("", ".mresource public pipe {}"), "it is not a regular file")

    def test_macros(self):
        self.is_refused(program("M60", f'#define M0 "{" " * 1000}"\n{DOUBLING}'), "expand to too much text")
        self.is_refused(program("M60", f'#define M0 "{"nop " * 1000}"\n{DOUBLING}'), "more than 2000000 instructions")

    def test_few_words_for_many_bytes(self):
        self.is_refused(program("", ".data D = int8[500000000]"), "must be from 0 to 67108864")
        self.is_refused(program("", each(20, ".method static void m{i}() {{ .locals ([65000] int32 a) ret }}")),
                        "more than 1000000 slots")
        self.is_refused(program(f".locals (int32[{',' * 2000}] a)"), "more than 1024 dimensions")

    def test_errors(self):
        self.is_refused(program("nonsense\n" * 5000), "more than 1000 errors")

    def test_file_size(self):
        for name, words in ("huge.il", "File too large"), ("huge.dll", "larger than 2 GB"):
            with open(self.folder / name, "wb") as sparse:
                sparse.truncate(3 << 30)
            self.refuses(f"verify {name}", words)


class Images(Limited):
    def is_refused(self, source, words, command="verify"):
        self.assemble(source)
        self.refuses(f"{command} test.exe", words)

    def test_nested_try_blocks(self):
        source = program("start: leave end\n" + "".join(
            f"h{i}: pop leave end .try start to h{i} catch object handler h{i} to h{i + 1}\n" for i in range(4001)) + "h4001: end:")
        self.is_refused(source, "more than 4000 exception blocks")

    def test_clauses(self):
        source = program(".try { leave end }" + "catch object { pop leave end }" * 20001 + "end:")
        self.is_refused(source, "more than 20000 exception clauses")
        self.refuses("run test.exe", "more than 20000 exception clauses")

    def test_base_classes(self):
        self.is_refused(program("", ".class C0 {}" + each(500, ".class C{next} extends C{i} {{}}")),
                        "more than 500 base classes", "verify --safe")

    def test_doubling_interfaces(self):
        doubling = ".class interface abstract I{next}`1<T> implements class I{i}`1<class One`1<!T>>, class I{i}`1<!T[]> {{}}"
        self.is_refused(program("", GENERICS + ".class interface abstract I0`1<T> {}" + each(13, doubling) +
                                ".class C implements class I13`1<int32> {}"), "more than 4000 interfaces", "verify --safe")

    def test_doubling_structs(self):
        doubling = ".class sealed S{next} " + STRUCT + " {{ .field valuetype S{i} a .field valuetype S{i} b }}"
        self.is_refused(program(".locals init (valuetype S25 s)",
                                f".class sealed S0 {STRUCT} {{ .field object o }}" + each(25, doubling)),
                        "more than 1048576 references")

    def test_doubling_instances(self):
        doubling = (".class sealed S{next}`1<T> " + STRUCT +
                    " {{ .field valuetype S{i}`1<!T[]> a .field valuetype S{i}`1<class One`1<!T>> b }}")
        self.is_refused(program(".locals init (valuetype S40`1<int32> s)",
                                f"{GENERICS}.class sealed S0`1<T> {STRUCT} {{}}" + each(40, doubling)),
                        "generics expand to more than 500000 types")

    def test_endless_generic_recursion(self):
        recursion = ".method static void f<T>() { call void f<class Two`2<!!T, !!T>>() ret }"
        self.is_refused(program("call void f<int32>()", GENERICS + recursion), "nest more than 5000 deep", "run")

    def test_deep_stack_at_many_branches(self):
        body = "ldc.i4.0\n" * 2000 + each(600, "ldsfld int32 n brtrue L{i} nop L{i}:") + "pop\n" * 2000
        self.is_refused(program(body, ".field static int32 n"), "more than 2000000 values on the stack", "run")

    def test_shared_body(self):
        self.write(program("", f'#define BODY "{"ldc.i8 1 pop " * 5000}"' +
                           each(120, ".method static void m{i}() {{ BODY ret }}")))
        self.succeeds("ilasm -fold test.il")
        self.refuses("verify test.exe", "share so much code")

    def test_long_name_used_often(self):
        name = "x" * 1000000
        self.assemble(program("call Long\n" * 20000,
                              f".method static void {name}() {{ ret }} .typedef method void {name}() as Long"))
        self.refuses("dis test.exe -o /dev/null", "the text is out of all proportion")
        if IS_CAPPED:
            self.refuses("explain test.exe", "it needs memory out of all proportion")


class Large(Limited):
    def prints(self, body, expected):
        self.assemble(program(body, ".field static int32 n"))
        self.succeeds("dis test.exe -o again.il")
        self.succeeds("asm again.il -o again.exe")
        self.succeeds("weave again.exe -o woven.exe --after Hook")
        for tier in "first", "optimised":
            self.assertEqual(self.succeeds(f"run --tier {tier} woven.exe"), str(expected))

    def test_nested_regions(self):
        bump = "ldsfld int32 n ldc.i4 {i} add stsfld int32 n"
        self.prints(".try {\n" * 1000 + each(1000, "leave end }} finally {{ " + bump + " endfinally }}") +
                    f"end: ldsfld int32 n {SAY}", sum(range(1000)))

    def test_more_locals_than_are_kept_in_registers(self):
        step = ".locals init (int32 v{i}) ldsfld int32 n brtrue L{i} ldc.i4 {i} stloc v{i} L{i}:"
        self.prints(each(1500, step) + "ldc.i4.0" + each(1500, " ldloc v{i} add") + SAY, sum(range(1500)))

    def test_join_of_many_cases(self):
        labels = ",".join(f"L{i}" for i in range(1000))
        self.prints(f"ldsfld int32 n ldc.i4 777 add switch ({labels})\n" +
                    each(1000, "L{i}: ldsfld int32 n ldc.i4 {i} sub br end") + f"end: {SAY}", -777)


unittest.main()
