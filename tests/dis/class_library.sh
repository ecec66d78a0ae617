# Real assemblies go through dis and asm. Mono's tools, which share no code with ilk, judge the copies.
source "$(dirname "$0")/../harness/script.sh"
library=/usr/lib/mono/4.5

for name in mscorlib.dll mcs.exe System.Numerics.dll System.Configuration.dll; do
    "$ilk" dis "$library/$name" -o first.il
    "$ilk" asm first.il -o "$name"
    "$ilk" dis "$name" | cmp first.il -
done

# What ikdasm says, but for the module's id and where things lie in the file.
description() {
    ikdasm "$1" | sed -E '/^\/\/ MVID|Offset: 0x/d; s/\b[ID]_[0-9A-F]{8}\b/DATA/'
}
for name in System.Numerics.dll System.Configuration.dll; do
    diff <(description "$library/$name") <(description "$name")
done

# The copy of the compiler, on the copy of mscorlib, makes a program that works.
echo 'class P { static void Main() { System.Console.Write(typeof(object).Assembly.Location + " " + 1.0 / 8); } }' >p.cs
export MONO_PATH=$PWD
mono mcs.exe -nostdlib -noconfig -r:mscorlib.dll p.cs
says "$PWD/mscorlib.dll 0.125" mono p.exe
