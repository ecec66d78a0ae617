# Gets Lib.Harmony from NuGet, as $harmony, and defines `csc`. It follows harness/script.sh.
root=$("$tests/../tools/find-sdk")
[[ $root ]] || { echo "this needs the .NET 10 SDK" >&2; exit 1; }
dotnet=$root/dotnet
mkdir package
echo '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework></PropertyGroup>
<ItemGroup><PackageReference Include="Lib.Harmony" Version="2.4.3" /></ItemGroup></Project>' >package/package.csproj
"$dotnet" restore --disable-build-servers --verbosity quiet package
harmony=${NUGET_PACKAGES:-$HOME/.nuget/packages}/lib.harmony/2.4.3/lib/net10.0/0Harmony.dll

# Usage: csc NAME SOURCE [OPTION...]     writes NAME.dll and NAME.runtimeconfig.json
csc() {
    local compilers=("$root"/sdk/10.*/Roslyn/bincore/csc.dll) references=("$root"/packs/Microsoft.NETCore.App.Ref/10.*/ref/net10.0/*.dll)
    "$dotnet" "${compilers[-1]}" -nologo -nowarn:1701 -optimize+ "${references[@]/#/-r:}" -out:"$1.dll" "${@:2}"
    echo '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}}' >"$1.runtimeconfig.json"
}
