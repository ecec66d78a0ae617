# Assemblies that take several files, or lie where the loader does not look; the end of a program; emitted code as a file.
source "$(dirname "$0")/../harness/script.sh"
export ASAN_OPTIONS=detect_leaks=0

# Usage: build OUTPUT SOURCE [OPTION...]
build() {
    echo "using System; using System.IO; using System.Linq; using System.Reflection; using System.Reflection.Emit; $2" >source.cs
    mcs -warn:0 -out:"$1" "${@:3}" source.cs
}

build part.netmodule 'public class Part { internal static int Five = 5; } class Hidden { public static int Two = 2; }' -t:module
build whole.exe 'class Whole { static void Main() {
    Assembly all = typeof(Part).Assembly;
    Console.WriteLine($"{Part.Five + Hidden.Two} {all == typeof(Whole).Assembly} {typeof(Part).Module.Name} " +
                      $"{all.GetModules().Length} {all.GetTypes().Contains(typeof(Hidden))}");
} }' -addmodule:part.netmodule
says '7 True part.netmodule 2 True' "$ilk" run whole.exe
rm part.netmodule
exits 1 'part.netmodule: No such file' "$ilk" run whole.exe

mkdir away
build away/base.dll 'public class Base { }' -t:library
build user.exe 'class Derived : Base { }
class Optional { Base unused; public int Count = 4; }
class User { static void Main(string[] words) {
    AppDomain domain = AppDomain.CurrentDomain;
    Console.Write(new Optional().Count + " " + AssemblyName.GetAssemblyName("away/base.dll").Name + " ");
    Assembly.ReflectionOnlyLoadFrom("away/base.dll");
    domain.AssemblyLoad += (sender, e) => Console.Write(e.LoadedAssembly.GetName().Name == "base" ? "loaded " : "");
    if (words.Length > 0)
        domain.AssemblyResolve += (sender, e) =>
            e.RequestingAssembly == typeof(User).Assembly ? Assembly.Load(File.ReadAllBytes(words[0])) : null;
    try {
        Console.WriteLine(typeof(User).Assembly.GetTypes()[0].BaseType);
    } catch (ReflectionTypeLoadException e) {
        Console.WriteLine(e.Types[1] + " without " + ((FileNotFoundException)e.LoaderExceptions[0]).FileName);
    }
} }' -r:away/base.dll
says '4 base Optional without base, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null' "$ilk" run user.exe
says 'loaded Base' "$ilk" run user.exe away/base.dll
omits warning "$ilk" trace -m Base::.ctor user.exe away/base.dll # which is loaded late, and never called
says "warning: no method matches 'Bass::.ctor'" "$ilk" trace -m Bass::.ctor user.exe away/base.dll
MONO_PATH=nowhere:away says 'Base' "$ilk" run user.exe
echo '<configuration><!-- <probing privatePath="no"/> --><probing privatePath="bin;away"/></configuration>' >user.exe.config
says 'loaded Base' "$ilk" run user.exe

build versions.exe 'class Versions { static void Main() {
    foreach (string version in new[] { "14.0.0.0", "4.0.0.0", "7.0.0.0" })
        Console.Write(Assembly.Load("Microsoft.Build.Framework, Version=" + version).GetName().Version.Major + " ");
} }'
says '14 4 14' "$ilk" run versions.exe
echo '<configuration><assemblyIdentity name="Microsoft.Build.Framework"/>
    <bindingRedirect oldVersion="5.0-9.0" newVersion="12.0.0.0"/></configuration>' >versions.exe.config
says '14 4 12' "$ilk" run versions.exe

build ending.exe 'class Ending {
    static object kept;
    ~Ending() { System.Threading.Thread.Sleep(-1); }
    static void Main(string[] words) {
        if (words.Length > 0)
            kept = new Ending();
        else
            File.Create("unclosed.txt").WriteByte(65);
        Environment.Exit(0);
    }
}'
"$ilk" run ending.exe
says A cat unclosed.txt
"$ilk" run ending.exe with-a-finalizer-that-never-returns

build emits.exe 'class Emits { static void Main() {
    var twice = new DynamicMethod("Twice", typeof(int), new[] { typeof(int) }, typeof(Emits));
    var module = AssemblyBuilder.DefineDynamicAssembly(new AssemblyName("made"), AssemblyBuilderAccess.Run).DefineDynamicModule("made");
    TypeBuilder type = module.DefineType("Made");
    var square = type.DefineMethod("Square", MethodAttributes.Public | MethodAttributes.Static, typeof(int), new[] { typeof(int) });
    foreach (OpCode op in new[] { OpCodes.Ldarg_0, OpCodes.Dup, OpCodes.Mul, OpCodes.Ret })
        square.GetILGenerator().Emit(op);
    ILGenerator il = twice.GetILGenerator();
    il.Emit(OpCodes.Ldarg_0);
    il.Emit(OpCodes.Call, type.CreateType().GetMethod("Square"));
    foreach (OpCode op in new[] { OpCodes.Dup, OpCodes.Add, OpCodes.Ret })
        il.Emit(op);
    Console.WriteLine(twice.Invoke(null, new object[] { 3 }));
} }'
says 18 "$ilk" run --save-emitted emitted emits.exe
says 'Made::Square(int32)' "$ilk" dis emitted/Twice@*.dll
says mul "$ilk" explain emitted/Made@*.dll
"$ilk" verify emitted/Twice@*.dll
says 'Made::Square(' "$ilk" trace -m 'Made::*' emits.exe
says 'Twice(' "$ilk" trace emits.exe
omits warning "$ilk" trace -m 'Made::*' -m Twice emits.exe
for tool in trace profile; do
    says "warning: no method matches 'Emits::Mian'; did you mean 'Emits::Main'?" "$ilk" $tool -m Emits::Mian -m Twice emits.exe
done
says 'Twice' "$ilk" run --dump import -m Twice emits.exe
says 'Twice' "$ilk" profile emits.exe
printf 'break Twice\ncontinue\nstep\ncontinue\n' | says 'call Made::Square' "$ilk" step emits.exe
