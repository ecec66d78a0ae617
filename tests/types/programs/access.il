// Access is checked as code runs, and only where the instruction is reached.
.assembly extern mscorlib {}
.assembly test {}
.typedef method void [mscorlib]System.Console::WriteLine(string) as Say
.typedef method instance string [mscorlib]System.Exception::get_Message() as Message

.class public Safe<T>
{
    .field private static int32 code
    .method private static string Open() { ldstr "open" ret }
    .method family static string Lend() { ldstr "lent" ret }
    .method assembly static string Share() { ldstr "shared" ret }
    .class nested private Key { .method public static string Turn() { ldstr "turned" ret } }
    .class nested public Door { .method public static string Use() { call string class Safe<int8>::Open() ret } }

    // Its caller may name a type that this class could not.
    .method public static string Hold()
    {
        newobj instance void class [mscorlib]System.Collections.Generic.List`1<!T>::.ctor() pop ldstr "held" ret
    }
}

.class Heir extends class Safe<string>
{
    .class nested private Secret {}
    .method public static string Borrow() { call string class Safe<string>::Lend() ret }
    .method public static string Give() { call string class Safe<class Heir/Secret>::Hold() ret }
}

.class Stranger
{
    .method static void Main()
    {
        .entrypoint
        call string Safe/Door::Use() call Say           // expect: open
        call string Heir::Borrow() call Say             // expect: lent
        call string Heir::Give() call Say               // expect: held
        call string class Safe<int32>::Share() call Say // expect: shared

        .try { call string class Safe<int32>::Open() call Say leave A }
        catch [mscorlib]System.MethodAccessException { callvirt Message call Say leave A }
        // expect: Safe<System.Int32>::Open is private, so Stranger::Main may not use it
    A:  .try { ldftn string class Safe<int32>::Lend() pop leave B }
        catch [mscorlib]System.MethodAccessException { callvirt Message call Say leave B }
        // expect: Safe<System.Int32>::Lend is family, so Stranger::Main may not use it
    B:  .try { call string Safe/Key::Turn() call Say leave C }
        catch [mscorlib]System.MethodAccessException { callvirt Message call Say leave C }
        // expect: Safe/Key is private, so Stranger::Main may not use it
    C:  .try { ldc.i4.1 stsfld int32 class Safe<int32>::code leave D }
        catch [mscorlib]System.FieldAccessException { callvirt Message call Say leave D }
        // expect: Safe<System.Int32>::code is private, so Stranger::Main may not use it
    D:  .try { ldstr "text" ldc.i4.0 stfld int32 [mscorlib]System.String::_stringLength leave E }
        catch [mscorlib]System.FieldAccessException { callvirt Message call Say leave E }
        // expect: System.String::_stringLength is private, so Stranger::Main may not use it
    E:  ret
    }
}
