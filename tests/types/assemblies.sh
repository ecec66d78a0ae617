# What makes code part of an assembly, or its friend.
source "$(dirname "$0")/../harness/script.sh"

# The name of a friend is a display name.
echo '.assembly extern lib {} .assembly app {}
      .method static void Main() { .entrypoint call void [lib]Secret::Use() ret }' >app.il
befriend() {
    echo ".assembly lib { .custom instance void
              [mscorlib]System.Runtime.CompilerServices.InternalsVisibleToAttribute::.ctor(string) = { string('$1') } }
          .assembly extern mscorlib {} .class Secret { .method assembly static void Use() { ret } }" >lib.il
    "$ilk" asm lib.il -o lib.dll
}
for name in 'app ' '  APP' 'app\t' '"app"' ' "app" , PublicKey=00' 'app ,PublicKey=00'; do
    befriend "$name"
    "$ilk" run app.il
    "$ilk" verify --safe app.il
done
for name in 'app s' 'ap' '"app "' '"app' ''; do
    befriend "$name"
    exits 1 MethodAccessException "$ilk" run app.il
done

# Two modules that use each other's internal members.
echo '.assembly extern mscorlib {} .module part.netmodule .module extern whole.exe
      .class Part { .method assembly static int32 Number(class [.module whole.exe]Whole) {
          ldsfld int32 [.module whole.exe]Whole::number ret } }' >part.il
echo '.assembly extern mscorlib {} .assembly whole {} .module whole.exe .file part.netmodule .module extern part.netmodule
      .class Whole { .field assembly static int32 number }
      .method static void Main() { .entrypoint ldc.i4.4 stsfld int32 Whole::number
          ldnull call int32 [.module part.netmodule]Part::Number(class Whole)
          call void [mscorlib]System.Console::WriteLine(int32) ret }' >whole.il
says "warning: cannot find the module whole.exe" "$ilk" asm part.il -o part.netmodule
omits : "$ilk" asm whole.il -o whole.exe
says 4 "$ilk" run whole.il
omits : "$ilk" verify --safe whole.exe whole.il part.netmodule part.il

sed 's/Part::Number/Part::Numbr/' whole.il >misspelt.il
exits 1 "did you mean 'Number'" "$ilk" verify misspelt.il
sed -i 's/number ret/number pop ret/' part.il
"$ilk" asm --no-verify part.il -o part.netmodule
exits 1 "whole.exe:Part::Number:IL_0006: error: stack underflow" "$ilk" verify whole.exe
