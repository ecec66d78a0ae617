# Every command takes code for .NET, with no option.
source "$(dirname "$0")/../harness/script.sh"

cat >halve.il <<'IL'
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern System.Console { .ver 10:0:0:0 }
.assembly halve {}
.typedef valuetype [System.Runtime]System.Int128 as Int128
.class public Program extends [System.Runtime]System.Object {
    .method static pinvokeimpl("libc.so.6") int32 abs(int32 n) preservesig {}
    .method public static void Note(string name) { ldarg name call void [System.Console]System.Console::WriteLine(string) ret }
    .method public static int32 Halve(int32 n) {
        ldarg n call Int128 Int128::op_Implicit(int32)
        ldc.i4.1 call Int128 Int128::op_RightShift(Int128, int32)
        call int32 Int128::op_Explicit(Int128)
        ret
    }
    .method static void Main() {
        .entrypoint
        ldc.i4 -84 call int32 Program::abs(int32) call int32 Program::Halve(int32)
        call void [System.Console]System.Console::WriteLine(int32)
        ret
    }
}
IL
omits warning "$ilk" asm halve.il -o halve.dll
for file in halve.il halve.dll; do
    says 42 "$ilk" run $file
    omits warning "$ilk" verify $file
    says System.Int128 "$ilk" explain $file
    says op_RightShift "$ilk" native -m Program::Halve $file
    says edi "$ilk" abi $file
    says '<- Program::Halve = 42' "$ilk" trace $file
    says Program::Halve "$ilk" profile $file
    says 'n = 84' "$ilk" step $file <<<$'break Program::Halve\ncontinue\nargs\nquit'
    "$ilk" weave $file -m Program::Halve --before Program::Note -o woven.dll
    says Program::Halve "$ilk" run woven.dll
done

sed 's/\[System.Console\]/[System.Runtime]/' halve.il >misplaced.il
exits 1 'there is no type System.Console in the assembly System.Runtime' "$ilk" verify misplaced.il
says 'written for another System.Runtime' "$ilk" verify --class-library mono halve.dll

cat >hooks.cs <<'CS'
public static class Hooks
{
    public static void Before() => System.Console.WriteLine($"hooked {System.Half.MaxValue}");
    public static void Ignore(string name, object value) {}
}
CS
says 'hooked 65500' "$ilk" run --with hooks.cs --before Hooks::Before -m Program::Halve halve.dll

# Any method of the class library can be hooked, even one whose IL only calls itself.
says 42 "$ilk" profile --counts -m '*::*' halve.dll
says 42 "$ilk" run --with hooks.cs --after Hooks::Ignore -m '*::*' halve.dll
cat >pack.cs <<'CS'
using System.Runtime.Intrinsics;

string[] words = ["a", "b"];
Spans.Take(words, words.AsSpan(2), "text".AsSpan(1, 2), new(ref words[0], 2));
unsafe {
    System.Runtime.CompilerServices.Unsafe.AsRef<long>((void*)long.MaxValue);
}
Console.WriteLine(System.Runtime.Intrinsics.X86.Sse2.PackUnsignedSaturate(Vector128.Create((short)300), default)[0]);

ref struct Cursor(ref string start, int count)
{
    ref string end = ref System.Runtime.CompilerServices.Unsafe.Add(ref start, count);
}

static class Spans
{
    public static void Take(Span<string> all, Span<string> none, ReadOnlySpan<char> text, Cursor cursor) {}
}
CS
says 255 "$ilk" trace -o trace.txt -m '*.Sse2::Pack*' -m '*.Unsafe::AsRef' -m Spans::Take pack.cs
grep -qF 'Take(all = span string[2] {"a", "b"}, none = span string[0], text = span "ex", cursor = {end = 0x' trace.txt
grep -qF 'AsRef = 0x7fffffffffffffff' trace.txt
grep -qF 'Sse2::PackUnsignedSaturate = ' trace.txt

echo 'class P { static void Main() => System.Console.WriteLine(0.1 + 0.2); }' >old.cs
[[ $("$ilk" run old.cs) == 0.3 ]]
says 0.30000000000000004 "$ilk" run --class-library dotnet old.cs

cat >'modern, too.cs' <<'CS'
#!/usr/bin/env -S ilk run
using System.Text.RegularExpressions;

List<Point> points = [new(1, 2), new(3, 4)];
Console.WriteLine($"{points.MaxBy(p => p.Y)} {Point.Digits().Match(args[0])}");

partial record Point(int X, int Y)
{
    [GeneratedRegex(@"\d+")] public static partial Regex Digits();
}
CS
says 'Point { X = 3, Y = 4 } 56' "$ilk" run 'modern, too.cs' a56b
printf 'int[] all = [1];\nConsole.WriteLine(al);\n' >misspelt.cs
exits 1 'misspelt.cs:2:19: error: CS0103' "$ilk" run misspelt.cs
DOTNET_ROOT=nowhere exits 1 'later C# needs the .NET 10 SDK' "$ilk" run misspelt.cs
