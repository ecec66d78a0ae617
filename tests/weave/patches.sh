# Patches give the same result live and woven, and a mistake in one is reported at its place.
source "$(dirname "$0")/../harness/script.sh"
needs mcs mono
export ASAN_OPTIONS=detect_leaks=0 # the compiler and the programs end with their runtime open
cp "$tests"/weave/patches/* .
mcs -warn:0 -debug -optimize+ shop.cs

"$ilk" run --patch patches.cs shop.exe | diff expected.txt -
"$ilk" weave shop.exe --patch patches.cs -o woven.exe
"$ilk" verify woven.exe >/dev/null
mono woven.exe | diff expected.txt -
"$ilk" run --tier optimised woven.exe | diff expected.txt -

# A patch in an assembly declares the attribute itself. This one is for the class library, and for the program too.
cat >clock.cs <<'CS'
using System;
class PatchAttribute : Attribute { public PatchAttribute(string methods) { } }
[Patch("System.DateTime::get_UtcNow")]
class Clock
{
    public static int reads;
    static bool Prefix(ref DateTime __result) { __result = new DateTime(2001, 2, ++reads); return false; }
}
[Patch("System.String::ToUpperInvariant")] // this has a fast path
class Shout { static string Postfix(string text) { return text + "!"; } }
[Patch("*::Main")]
class Report { static void Postfix() { Console.WriteLine("reads: " + Clock.reads); } }
CS
echo 'class P { static void Main() { System.Console.Write(System.DateTime.UtcNow.Year + ", a, ".ToUpperInvariant()); } }' >year.cs
mcs -target:library clock.cs
says '2001, A, !reads: 1' "$ilk" run --patch clock.dll year.cs
exits 1 "clock.dll: error: Clock::Prefix: no method with IL matches 'System.DateTime::get_UtcNow'" \
    "$ilk" weave shop.exe --patch clock.dll -o refused.exe

# The JIT has an instruction for Math.Truncate, which gives way to the patch. The runtime's own methods cannot.
echo '[Patch("System.Math::Truncate")] class Off { static void Postfix() { System.Console.Write("patched "); } }
[Patch("System.Threading.Interlocked::MemoryBarrier")] class Own { static void Prefix() { } }' >builtin.cs
echo 'class P { static float x = 2.5f; static void Main() { System.Console.Write(System.Math.Truncate((double)x));
try { System.Threading.Interlocked.MemoryBarrier(); } catch (System.NotSupportedException e) { System.Console.Write(e.Message); } } }' >uses.cs
says 'patched 2System.Threading.Interlocked::MemoryBarrier cannot be patched, because the runtime implements it' \
    "$ilk" run --patch builtin.cs uses.cs

# Usage: refuses TEXT PATTERN MEMBERS
refuses() {
    printf '[Patch("%s")]\nclass Bad\n{\n    %s\n}\n' "$2" "$3" >bad.cs
    exits 1 "$1" "$ilk" weave shop.exe --patch bad.cs -o refused.exe
    [[ ! -e refused.exe ]]
}
refuses "bad.cs:1:9: error: Bad::Prefix: no method with IL matches 'Shop.Cart::Totl'; did you mean 'Shop.Cart::Total'" \
    Shop.Cart::Totl 'static void Prefix() { }'
refuses "bad.cs:4:29: error: Bad::Prefix: 'cents' is a System.Int32 in Shop.Cart::Total, not a System.Int64" \
    Shop.Cart::Total 'static void Prefix(long cents) { }'
refuses "bad.cs:4:16: error: Bad::Prefix: a prefix returns void or bool" Shop.Cart::Total 'static int Prefix() { return 1; }'
refuses "bad.cs:4:17: error: Bad::Transpiler: a Transpiler is not supported" Shop.Cart::Total 'static void Transpiler() { }'
refuses "bad.cs:4:28: error: CS0103" Shop.Cart::Total 'static void Prefix() { missing(); }'
refuses "bad.cs:4:28: error: Bad::Prefix: 'cent' matches nothing in Shop.Cart::Total, which has cents, ___slots" \
    Shop.Cart::Total 'static void Prefix(int cent) { }'
exits 1 "'cent' matches nothing" "$ilk" run --patch bad.cs shop.exe
[[ $(grep -c 'error\|cart' said.txt) == 1 ]]

# Hooks in C# source go into the output.
echo 'class Log { static void Before(string name) { System.Console.WriteLine("in " + name); } }' >log.cs
"$ilk" weave year.cs --with log.cs --before Log::Before -o logged.exe
says 'in P::Main' mono logged.exe
