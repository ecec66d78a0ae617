# A plug-in that needs a later version of a loaded library gets the one that lies beside it.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0

for version in 1 2 3; do
    mkdir $version
    echo "[assembly: System.Reflection.AssemblyVersion(\"$version.0\")]
          public class Shared { public static int Version() => $version; }" >shared.cs
    mcs -t:library shared.cs -out:$version/shared.dll
    echo 'public class Plugin { public static int Ask() => Shared.Version(); }' >plugin.cs
    mcs -t:library -r:$version/shared.dll plugin.cs -out:$version/plugin$version.dll
done
echo 'class Host { static void Main(string[] paths) {
    System.Console.Write(Shared.Version());
    foreach (string path in paths)
        System.Console.Write(" " + System.Reflection.Assembly.LoadFrom(path).GetType("Plugin").GetMethod("Ask").Invoke(null, null));
} }' >host.cs
mcs -r:2/shared.dll host.cs -out:2/host.exe
says '2 2 3 2' "$ilk" run 2/host.exe 1/plugin1.dll 3/plugin3.dll 2/plugin2.dll
