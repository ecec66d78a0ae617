# Native libraries are found as Mono finds them.
source "$(dirname "$0")/../harness/script.sh"

cat >ask.cs <<'END'
using System;
using System.Reflection;
using System.Runtime.InteropServices;

static class Program
{
    [DllImport("one.dll")] static extern int a();
    [DllImport("libone.dll")] static extern int b();
    [DllImport("inner/two")] static extern int c();
    [DllImport("Mapped")] static extern int d();
    [DllImport("mixed")] static extern int e();
    [DllImport("mixed")] static extern int f();
    [DllImport("listed")] static extern int g();
    [DllImport("a>b&c")] static extern int h();
    [DllImport("shared")] static extern int i();
    [DllImport("excluded")] static extern int j();

    static void Main()
    {
        foreach (Func<int> import in new Func<int>[] { a, b, c, d, e, f, g, h, i, j }) {
            try { Console.Write(import() + " "); } catch (TypeLoadException) { Console.Write("none "); }
        }
        Console.WriteLine(".");
    }
}
END
mcs ask.cs
cat >ask.exe.config <<'END'
<?xml version="1.0"?>
<configuration>
  <dllmap dll="i:mapped" target="one"/>
  <dllmap dll="i:mapped" target="inner/libtwo.so" os="!windows,osx"/>
  <dllmap dll="i:mapped" target="one" os="notlinux"/>
  <dllmap dll="mixed">
    <dllentry dll="inner/two" name="e" target="renamed"/>
    <dllentry dll="one" name="e" target="a" os="windows"/>
    <dllentry dll="one" name="f"/>
  </dllmap>
  <dllmap dll="listed" cpu="x86-64,arm,x86" wordsize="32,64" target="one"/>
  <dllmap note='target="none"' dll="a>b&amp;c" target = "&#111;n&#x65;"/>
  <dllmap dll="excluded" os="osx"><dllentry dll="one" name="j"/></dllmap>
  <!-- <dllmap dll="excluded" target="one"/> -->
  <![CDATA[ > <dllmap dll="excluded" target="one"/> ]]>
</configuration>
END
mkdir -p inner settings/mono
echo '<configuration><dllmap dll="shared" target="inner/two"/><dllmap dll="listed" target="none"/></configuration>' \
    >settings/mono/config
export HOME=$PWD MONO_CFG_DIR=$PWD/settings
unset MONO_CONFIG

# Usage: library FILE NUMBER     each function returns that number
library() {
    { printf "int %s(void) { return $2; }\n" {a..j}; echo "int renamed(void) { return -$2; }"; } |
        gcc "$word" -shared -fPIC -o "$1" -x c -
}

for program in "$ilk" "${ilk}32"; do
    [[ -x $program ]] || continue
    [[ $program == "$ilk" ]] && word=-m64 || word=-m32
    library libone.so 1
    library inner/libtwo.so 2
    says '1 1 2 2 -2 1 1 1 2 none .' "$program" run ask.exe
done
iconv -t UTF-16 ask.exe.config >wide.config
mv wide.config ask.exe.config
[[ $word == -m32 ]] && program=${ilk}32 || program=$ilk
says '1 1 2 2 -2 1 1 1 2 none .' "$program" run ask.exe
