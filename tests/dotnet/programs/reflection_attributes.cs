// Custom attributes, the pseudo-attributes that stand for metadata, and constants.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;

foreach (object attribute in typeof(Derived).GetCustomAttributes(true))
    Console.WriteLine(attribute);
foreach (CustomAttributeData data in typeof(Derived).GetCustomAttributesData().Take(2))
    Console.WriteLine(data.ToString().Split(", System.")[0]);
try {
    typeof(Base).GetMethod("Refused").GetCustomAttributes(false);
} catch (FormatException e) {
    Console.WriteLine(e.Message);
}

MethodInfo import = typeof(Base).GetMethod("Import");
DllImportAttribute library = import.GetCustomAttribute<DllImportAttribute>();
Console.WriteLine($"{library.Value} {library.EntryPoint} {library.SetLastError}");
foreach (ParameterInfo parameter in import.GetParameters()) {
    MarshalAsAttribute marshal = parameter.GetCustomAttribute<MarshalAsAttribute>();
    Console.WriteLine($"{marshal?.Value} {marshal?.ArraySubType} {marshal?.SizeParamIndex} {marshal?.SizeConst} " +
                      $"{marshal?.MarshalType} {marshal?.MarshalCookie} [{parameter.DefaultValue}]");
}
StructLayoutAttribute layout = typeof(Packed).StructLayoutAttribute;
Console.WriteLine($"{layout.Value} {layout.Pack} {layout.Size} {typeof(Packed).GetField("Second").GetCustomAttribute<FieldOffsetAttribute>().Value}");

[AttributeUsage(AttributeTargets.All, AllowMultiple = true)]
class NoteAttribute : Attribute
{
    readonly object value;
    public object Boxed;
    public Type[] Types { get; set; }
    public DayOfWeek Day { get; set; }
    public NoteAttribute(object value) => this.value = value ?? throw new FormatException("no note");
    public NoteAttribute(params long[] values) => value = values.Sum();
    public override string ToString() => $"{value} {Boxed?.GetType()} {Types?[0]} {Day}";
}

[AttributeUsage(AttributeTargets.Class, Inherited = false)]
class LocalAttribute : Attribute;

class TypedAttribute<T>(T value) : Attribute
{
    public override string ToString() => $"{typeof(T)} {value}";
}

[Local, Note("base")]
class Base
{
    [Note((object)null)]
    public void Refused() { }

    [DllImport("libexample", EntryPoint = "entry", SetLastError = true)]
    public static extern void Import(
        [MarshalAs(UnmanagedType.LPArray, ArraySubType = UnmanagedType.I2, SizeParamIndex = 3, SizeConst = 4)] short[] a,
        [MarshalAs(UnmanagedType.LPArray)] int[] b,
        [MarshalAs(UnmanagedType.CustomMarshaler, MarshalType = "Converter", MarshalCookie = "crumb")] object c,
        int count = -3, string text = "héllo", string empty = "", DayOfWeek day = DayOfWeek.Monday, double real = 0.5);
}

[Note(1, 2, 3, Day = DayOfWeek.Friday), Typed<char>('c')]
[Note(ConsoleColor.Red, Boxed = new[] { "a", null }, Types = [typeof(Dictionary<Base, int[]>)])]
class Derived : Base;

[StructLayout(LayoutKind.Explicit, Pack = 2, Size = 24)]
struct Packed
{
    [FieldOffset(6)] public short Second;
}

// expect: 6   Friday
// expect: System.Char c
// expect: Red System.String[] System.Collections.Generic.Dictionary`2[Base,System.Int32[]] Sunday
// expect: base   Sunday
// expect: [NoteAttribute(new Int64[3] { 1, 2, 3 }, Day = 5)]
// expect: [TypedAttribute`1[[System.Char
// expect: no note
// expect: libexample entry True
// expect: LPArray I2 3 4   []
// expect: LPArray 80 0 0   []
// expect: CustomMarshaler 0 0 0 Converter crumb []
// expect:       [-3]
// expect:       [héllo]
// expect:       []
// expect:       [Monday]
// expect:       [0.5]
// expect: Explicit 2 24 6
