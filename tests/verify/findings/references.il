// References that do not resolve. A library that is missing is mentioned once, and the code round it is still judged.
.assembly extern mscorlib {}
.assembly extern Absent {}
.assembly references {}

.method static void Misspelt() { call void [mscorlib]System.Console::WritLine() ret } // error: did you mean 'WriteLine'?
.method static void Static() { call instance void [mscorlib]System.Console::Beep() ret } // error: Beep is static, but it is named as an instance method
.method static void Instance() { ldstr "" call string string::Trim() pop ret } // error: Trim is an instance method
.method static void Result() { call int64 [mscorlib]System.Console::Read() pop ret } // error: did you mean 'int32 Read()'?
.method static void FieldType() { ldsfld object string::Empty pop ret } // error: its type is string
.method static void Constant() { ldsfld float64 [mscorlib]System.Math::PI pop ret } // error: is a constant
.method static void Type() { ldnull isinst [mscorlib]System.Strung pop ret } // error: there is no type System.Strung
.method static void Local() { .locals init (class [mscorlib]Nothing n) ret } // error: there is no type Nothing
.method static void Open() { newobj instance void [mscorlib]System.Collections.Generic.List`1::.ctor() pop ret } // error: needs its type arguments

.method static int32 First() { call int32 [Absent]Far::Count() ret } // warning: cannot find the assembly 'Absent'
.method static class [Absent]Far Second(valuetype [Absent]Near n)
{
    .locals init (class [Absent]Far far)
    .try { ldarg.0 newobj instance void [Absent]Far::.ctor(valuetype [Absent]Near) stloc.0 leave.s end }
    catch [Absent]Failure { pop leave.s end }
end: ldloc.0 ret
}
.method static void Third() { ldsfld float64 [Absent]Far::size call void [Absent]Far::Take(int32) ret } // error: needs int32 as argument 1, but gets float64
