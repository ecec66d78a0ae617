# One diagnosis, from every command that gives one.
source "$(dirname "$0")/../harness/script.sh"

# What only .NET refuses is an error of `verify`, but does not stop `asm` or `run`.
echo '.assembly a {} .method static void Main() { .entrypoint ret nop }' >dead_end.il
exits 1 "error: a method must end with" "$ilk" verify dead_end.il
says "warning: a method must end with" "$ilk" asm dead_end.il -o dead_end.exe
omits : "$ilk" run dead_end.il
export ASAN_OPTIONS=detect_leaks=0

cat >sum.il <<'END'
.assembly extern mscorlib {}
.assembly sum {}
.method static void Sum() { ldc.i4.1 ldc.r8 2 add pop ret }
.method static void Main() { .entrypoint ldstr "started" call void [mscorlib]System.Console::WriteLine(string) call void Sum() ret }
END
why='add needs two numbers of one type, but gets int32 and float64; the stack holds [int32 from ldc.i4.1 at'
exits 1 "sum.il:3:47: error: $why line 3" "$ilk" verify sum.il
exits 1 "sum.il:3:47: error: $why line 3" "$ilk" asm sum.il -o sum.exe
[[ ! -e sum.exe ]]
exits 1 "sum.il:3:47: error: $why line 3" "$ilk" run sum.il
omits started head -n 1 said.txt
says "sum.il(3) : warning : $why line 3" "$ilk" ilasm sum.il
exits 1 "sum.exe:Sum:IL_000a: error: $why IL_0000" "$ilk" verify sum.exe
# The caller runs first, even where it would have inlined the invalid method.
for tier in first optimised; do
    exits 1 "InvalidProgramException: Invalid IL in Sum at IL_000a: $why IL_0000" "$ilk" run --tier $tier --no-verify sum.il
    grep -qx started said.txt
done

# References are looked for beside the file, and where -L says.
mkdir lib
echo '.assembly parts {} .class public Part { .method public static void Fit() { ret } }' >parts.il
"$ilk" asm parts.il -o lib/parts.dll
echo '.assembly extern parts {} .assembly user {} .method static void Use() { call void [parts]Part::Fits() ret }' >user.il
says "warning: cannot find the assembly 'parts'" "$ilk" verify user.il
exits 1 "did you mean 'Fit'?" "$ilk" verify -L lib user.il
exits 1 "did you mean 'Fit'?" "$ilk" asm user.il -o lib/user.dll

# A type in the wrong assembly is an error.
echo '.assembly extern mscorlib {} .assembly misplaced {}
.method static void Use() { ldtoken [mscorlib]System.Uri pop ret }' >misplaced.il
exits 1 'there is no type System.Uri in the assembly mscorlib' "$ilk" verify misplaced.il

echo 'public class C { public static unsafe int Main() { int i = 0; return *(int*)(long)&i; } }' >raw.cs
"$ilk" verify raw.cs
exits 1 'raw.cs:C::Main:IL_' "$ilk" verify --safe raw.cs

head -c 700 sum.exe >short.exe
exits 1 'short.exe: error:' "$ilk" verify short.exe
exits 1 'absent.dll: error:' "$ilk" verify absent.dll
exits 1 'class library is missing' "$ilk" verify --class-library lib lib/parts.dll
exits 2 'no file is given' "$ilk" verify
