# Weaving an assembly that has been woven gives each method only the hooks that it lacks.
source "$(dirname "$0")/../harness/script.sh"
cat >app.cs <<'END'
using System;
public class Log
{
    public static void In() { Console.Write("in "); Program.Helper(); }
    public static void Out() { Console.Write("out "); }
    public static void Other(string name) { Console.Write(name + " "); }
}
class Program
{
    public static void Helper() { }
    static void Main() { Helper(); }
}
END
mcs -debug app.cs
cp app.exe plain.exe

prints() {
    [[ $("$ilk" run app.exe) == "$1" ]]
}

# Usage: weaves OUTPUT OPTION...     and a second time changes nothing
weaves() {
    "$ilk" weave app.exe -o app.exe "${@:2}"
    prints "$1"
    local sums
    sums=$(cksum app.*)
    [[ -z $("$ilk" weave app.exe -o app.exe "${@:2}" 2>&1) && $(cksum app.*) == "$sums" ]]
}

weaves 'in ' -m Program::Main --before Log::In
weaves 'in in ' -m 'Program::*' --before Log::In
weaves 'in in out out ' -m 'Program::*' --before Log::In --after Log::Out
weaves 'Program::Main in in out out ' -m Program::Main --before Log::Other
weaves 'Program::Main in in out out in ' -m Program::Main --after Log::In

# A copy under another name has symbols of its own.
"$ilk" weave app.exe -o copy.exe -m Program::Main --before Log::In
cmp <("$ilk" dis app.exe) <("$ilk" dis copy.exe)
grep -q copy.pdb copy.exe

echo 'public class Far { public static void In() { System.Console.Write("far "); } }' >far.cs
mcs -target:library far.cs
cp plain.exe app.exe
weaves 'far ' -m Program::Main --with far.dll --before Far::In
