# Finding .NET, and reading runtimeconfig.json and deps.json. Where `dotnet` starts a program, ilk must agree with it.
source "$(dirname "$0")/../harness/script.sh"
real_root=$DOTNET_ROOT
real_cores=("$real_root"/shared/Microsoft.NETCore.App/10.*)
real_core=${real_cores[-1]}

# Prints the property that its argument names, with a line for each path.
cat >show.il <<'IL'
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern System.Console { .ver 10:0:0:0 }
.assembly show {}
.method static void Main(string[] names) {
    .entrypoint
    ldarg names ldc.i4.0 ldelem.ref
    call object [System.Runtime]System.AppContext::GetData(string)
    call string [System.Runtime]System.String::Concat(object)
    ldc.i4 58 ldc.i4 10
    call instance string [System.Runtime]System.String::Replace(char, char)
    call void [System.Console]System.Console::WriteLine(string)
    ret
}
IL
mkdir app
"$ilk" asm show.il -o app/show.dll
run=("$ilk" run app/show.dll)

configure() {
    echo "{\"runtimeOptions\": {$1}}" >app/show.runtimeconfig.json
}

framework() {
    echo "\"framework\": {\"name\": \"${2:-Microsoft.NETCore.App}\", \"version\": \"$1\"}"
}

# Usage: agrees [PROPERTY...]     The assemblies are compared as a set.
agrees() {
    local name order
    for name in TRUSTED_PLATFORM_ASSEMBLIES NATIVE_DLL_SEARCH_DIRECTORIES PLATFORM_RESOURCE_ROOTS PROBING_DIRECTORIES \
        APP_CONTEXT_BASE_DIRECTORY APP_CONTEXT_DEPS_FILES FX_DEPS_FILE RUNTIME_IDENTIFIER "$@"; do
        [[ $name == TRUSTED* ]] && order='sort -u' || order=cat
        "$real_root/dotnet" app/show.dll "$name" | $order >wanted.txt
        "${run[@]}" "$name" | $order | diff wanted.txt -
    done
}

says "$real_core/" "${run[@]}" FX_DEPS_FILE
says "$real_core/" "$ilk" run show.il FX_DEPS_FILE
configure "$(framework 10.0.0)"
agrees

# Settings of every kind, in a file as an editor on Windows may save it.
printf '\357\273\277// settings\r\n{"runtimeOptions": {%s, /* all */ "configProperties": {%s}}}\r\n' \
    "$(framework 10.0.0 Microsoft.AspNetCore.App)" \
    '"text": "caf\u00e9", "flag": true, "count": 12, "ratio": 1.50, "list": [1, {"a": "b"}]' >app/show.runtimeconfig.json
echo '{"runtimeOptions": {"configProperties": {"count": 13, "extra": 1}}}' >app/show.runtimeconfig.dev.json
agrees text flag count ratio list extra
rm app/show.runtimeconfig.dev.json

# Packages: assets for platforms, satellites, and newer, equal and older copies of the framework's assemblies.
cat >app/show.deps.json <<'JSON'
{"runtimeTarget": {"name": "net"},
 "targets": {"net": {
    "show/1.0.0": {"runtime": {"show.dll": {}}},
    "Portable/1.0.0": {"runtime": {"lib/net8.0/Portable.dll": {}, "lib/net8.0/_._": {}},
                       "resources": {"lib/net8.0/de/Portable.resources.dll": {"locale": "de"}}},
    "Ported/2.0.0": {"runtime": {"lib/Ported.dll": {}},
                     "runtimeTargets": {"runtimes/win/lib/Ported.dll": {"rid": "win", "assetType": "runtime"},
                                        "runtimes/unix/lib/Ported.dll": {"rid": "unix", "assetType": "runtime"},
                                        "runtimes/linux/native/libp.so": {"rid": "linux", "assetType": "native"},
                                        "runtimes/linux-x64/native/libp.so": {"rid": "linux-x64", "assetType": "native"}}},
    "Copies/1.0.0": {"runtime": {"lib/System.Text.Json.dll": {"assemblyVersion": "11.0.0.0", "fileVersion": "1.0.0.0"},
                                 "lib/System.Formats.Tar.dll": {"assemblyVersion": "10.0.0.0", "fileVersion": "10.9.0.0"},
                                 "lib/System.IO.Pipelines.dll": {"assemblyVersion": "9.0.0.0", "fileVersion": "99.0.0.0"}}}}},
 "libraries": {"show/1.0.0": {"type": "project", "sha512": ""},
               "Portable/1.0.0": {"type": "package", "sha512": "", "path": "portable/1.0.0"},
               "Ported/2.0.0": {"type": "package", "sha512": "", "path": "ported/2.0.0"},
               "Copies/1.0.0": {"type": "package", "sha512": "", "path": "copies/1.0.0"}}}
JSON
make_files() {
    local file
    for file; do
        mkdir -p "$(dirname "$file")" && touch "$file"
    done
}
make_files app/{Portable,Unlisted,de/Portable.resources,System.{Text.Json,Formats.Tar,IO.Pipelines}}.dll
configure "$(framework 10.0.0)"
agrees

mkdir packages
configure "$(framework 10.0.0), \"additionalProbingPaths\": [\"$PWD/packages\", \"$PWD/absent\"]"
exits 1 "of the package Ported/2.0.0 is missing, though $PWD/app/show.deps.json lists it; looked in $PWD/app, $PWD/packages." "${run[@]}"
"$ilk" verify app/show.dll
make_files packages/ported/2.0.0/runtimes/{unix/lib/Ported.dll,linux-x64/native/libp.so}
agrees

printf '{\n  "targets": ]' >app/show.deps.json
exits 1 'show.deps.json is not valid JSON at line 2, column 14' "${run[@]}"
echo '{"targets": {"net": {"Ported/2.0.0": {"runtime": ["Ported.dll"]}}}}' >app/show.deps.json
exits 1 'show.deps.json, "runtime" of Ported/2.0.0 must be a JSON object' "${run[@]}"
rm -r app/show.deps.json app/{de,Portable.dll,Unlisted.dll,System.*}
for damaged in '' '{"runtimeOptions": {' '{"runtimeOptions" 1}'; do
    echo "$damaged" >app/show.runtimeconfig.json
    exits 1 'show.runtimeconfig.json is not valid JSON' "${run[@]}"
done
configure '"frameworks": {"name": "Microsoft.NETCore.App"}'
exits 1 '"frameworks" of runtimeOptions must be a JSON array' "${run[@]}"
configure "$(framework ten)"
exits 1 'without a version such as 10.0.0' "${run[@]}"
configure "$(framework 10.0.0), \"rollForward\": \"Sideways\""
exits 1 "gives rollForward as 'Sideways'" "${run[@]}"
configure "$(framework 10.0.0 Microsoft.WindowsDesktop.App)"
exits 1 "the framework Microsoft.WindowsDesktop.App 10.0.0 is missing" "${run[@]}"
configure "$(framework 11.0.0)"
exits 1 'asks for Microsoft.NETCore.App 11.0.0, but ilk runs programs only on .NET 10' "${run[@]}"

# An installation with several versions.
for version in 9.0.5 10.0.1 10.0.10 10.0.11-rc.1 10.1.0 11.0.0; do
    mkdir -p "root/shared/Microsoft.NETCore.App/$version"
    ln -s "$real_core"/* "root/shared/Microsoft.NETCore.App/$version"
done
mkdir root/shared/Microsoft.NETCore.App/10.0.20

# Usage: rolls WANTED POLICY FOUND
rolls() {
    configure "$(framework "$1"), \"rollForward\": \"$2\""
    DOTNET_ROOT=root says "App/$3/" "${run[@]}" FX_DEPS_FILE
}
rolls 10.0.0 Minor 10.0.10
rolls 10.0.0-rc.1 LatestPatch 10.0.11-rc.1
rolls 10.0.1 Disable 10.0.1
rolls 10.0.12 Minor 10.1.0
rolls 10.0.0 LatestMajor 10.1.0
rolls 8.0.0 LatestPatch 10.1.0
configure "$(framework 10.0.12), \"rollForward\": \"LatestPatch\""
DOTNET_ROOT=root exits 1 'which has 9.0.5, 10.0.1, 10.0.10, 10.0.11-rc.1, 10.0.20, 10.1.0, 11.0.0. Install' "${run[@]}"
DOTNET_ROOT=root DOTNET_ROLL_FORWARD=minor says App/10.1.0/ "${run[@]}" FX_DEPS_FILE

configure "$(framework 10.0.0)"
mkdir bin && touch root/dotnet && chmod +x root/dotnet && ln -s ../root/dotnet bin
DOTNET_ROOT='' PATH=$PWD/bin:$PATH says "$PWD/root/" "${run[@]}" FX_DEPS_FILE
says App/10.0.1/ "$ilk" run --class-library root/shared/Microsoft.NETCore.App/10.0.1 app/show.dll FX_DEPS_FILE
DOTNET_ROOT=nowhere exits 1 'looked in nowhere, which DOTNET_ROOT names. Install .NET 10' "${run[@]}"
DOTNET_ROOT=nowhere says 'warning: the code cannot be checked' "$ilk" asm show.il -o unchecked.dll
if [[ -x ${ilk}32 ]]; then
    exits 1 'build it for .NET Framework or netstandard2.0' "$ilk" run --arch x86 app/show.dll
fi

# A program that starts its own host again gets `dotnet`.
echo 'class P { static void Main() => System.Console.WriteLine(System.Environment.ProcessPath); }' >host.cs
says "$(realpath "$real_root/dotnet")" "$ilk" run --class-library dotnet host.cs

# A self-contained program needs no installation.
configure '"includedFrameworks": [{"name": "Microsoft.NETCore.App", "version": "10.0.0"}]'
ln -s "$real_core"/*.{dll,so} app
DOTNET_ROOT=nowhere says "$PWD/app/System.Console.dll" "${run[@]}" TRUSTED_PLATFORM_ASSEMBLIES

# No part of .NET's own runtime, JIT or host is in the process.
cat >maps.il <<'IL'
.assembly extern System.Runtime { .ver 10:0:0:0 }
.assembly extern System.Console { .ver 10:0:0:0 }
.assembly maps {}
.method static void Main() {
    .entrypoint
    ldstr "/proc/self/maps" call string [System.Runtime]System.IO.File::ReadAllText(string)
    call void [System.Console]System.Console::Write(string)
    ret
}
IL
"$ilk" run maps.il | grep -o "$(realpath "$real_root")/.*\.so$" >mapped.txt
says libSystem.Native.so cat mapped.txt
exits 1 0 grep -cv '/libSystem\.[A-Za-z.]*\.so$' mapped.txt
