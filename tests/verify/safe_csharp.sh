# No false alarm on what the .NET 10 SDK's compiler makes of safe C#, nor on .NET's own libraries.
source "$(dirname "$0")/../harness/script.sh"
shopt -s nullglob

dotnet=$(command -v "${DOTNET:-dotnet}" || true)
root=${dotnet:+$(dirname "$(realpath "$dotnet")")}
compilers=("$root"/sdk/10.*/Roslyn/bincore/csc.dll)
frameworks=("$root"/shared/Microsoft.NETCore.App/10.*)
packs=("$root"/packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0)
if ((!${#compilers[@]} || !${#frameworks[@]} || !${#packs[@]})); then
    echo "skipped: neither \$DOTNET nor the PATH leads to the .NET 10 SDK"
    exit 77
fi
references=("${packs[0]}"/*.dll)

for optimise in + -; do
    DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 "$dotnet" "${compilers[0]}" -nologo -warn:0 -optimize$optimise -t:library \
        "${references[@]/#/-r:}" "$tests"/verify/safe_csharp.cs -out:safe.dll
    omits : "$ilk" verify --safe --class-library "${frameworks[0]}" safe.dll
    omits error: "$ilk" verify --safe safe.dll
done
omits : "$ilk" verify "${frameworks[0]}"/System.{Linq.Expressions,Text.Json}.dll
