# `dotnet build` weaves the patches that a project names, and again only when something has changed.
source "$(dirname "$0")/../harness/script.sh"
cat >app.csproj <<XML
<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup><OutputType>Exe</OutputType><TargetFramework>net10.0</TargetFramework><IlkPath>$ilk</IlkPath></PropertyGroup>
  <Import Project="$tests/../packaging/ilk.targets" />
  <ItemGroup><IlkPatch Include="patch.cs" /></ItemGroup>
</Project>
XML
echo '<configuration><packageSources><clear /></packageSources></configuration>' >nuget.config
echo 'System.Console.WriteLine(Text.Count("four")); static class Text { internal static int Count(System.ReadOnlySpan<char> text) => text.Length; }' >app.cs
echo '[Patch("Text::Count")] class Skip { static void Prefix(ref ReadOnlySpan<char> text) => text = text[1..]; }' >patch.cs

build() {
    "$DOTNET_ROOT/dotnet" build --disable-build-servers --verbosity normal -p:UseAppHost=false -p:RunAnalyzers=false "$@"
}
says ' weave ' build
[[ $("$DOTNET_ROOT/dotnet" bin/Debug/net10.0/app.dll) == 3 ]]
omits ' weave ' build --no-restore
[[ $("$DOTNET_ROOT/dotnet" bin/Debug/net10.0/app.dll) == 3 ]]
