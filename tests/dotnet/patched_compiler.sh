# With a patch on each of its methods, live or woven, the C# compiler writes the same bytes.
source "$(dirname "$0")/../harness/script.sh"
folders=("$DOTNET_ROOT"/sdk/10.*/Roslyn/bincore)
runtimes=("$DOTNET_ROOT"/packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0/System.Runtime.dll)
cat >count.cs <<'CS'
[Patch("*")]
class Count
{
    public static int entered, left;
    static bool Prefix() => Interlocked.Increment(ref entered) > 0;
    static void Postfix() { }
    static void Finalizer() => Interlocked.Increment(ref left);
}
[Patch("*::Main")]
class Report { static void Postfix() => Console.WriteLine(Count.left > 5 && Count.entered == Count.left + 1); }
CS
echo 'public class Sample { public int Twice(int n) => n * 2; }' >sample.cs
options=(-nologo -deterministic -target:library -r:"${runtimes[-1]}" -out:sample.dll sample.cs)

"$DOTNET_ROOT/dotnet" "${folders[-1]}/csc.dll" "${options[@]}"
mv sample.dll expected.dll
says True "$ilk" run --patch count.cs "${folders[-1]}/csc.dll" "${options[@]}"
cmp sample.dll expected.dll

rm sample.dll
mkdir woven
cp "${folders[-1]}"/{csc.*.json,Microsoft.CodeAnalysis*.dll} woven
"$ilk" weave "${folders[-1]}/csc.dll" --patch count.cs -o woven/csc.dll
"$ilk" verify woven/csc.dll >/dev/null
says True "$DOTNET_ROOT/dotnet" woven/csc.dll "${options[@]}"
cmp sample.dll expected.dll
