// Classes, members, generic parameters and data may all be used before they are defined.
.assembly extern mscorlib {}
.assembly forward_references {}

.method static void Main()
{
    .entrypoint
    ldsfld int32 Outer/Inner::seven
    call !!0 Outer::Same<int32>(!!0)
    call void Show(int32)
    ldsfld int32 Outer::value
    call void Show(int32)
    ret
}

.class Outer
{
    .method public static !!T Same<T>(!!T item) { ldarg item ret }
    .class nested public Inner { .field public static int32 seven at seven }
}

.method static void Show(int32 value)
{
    ldarg value
    call void [mscorlib]System.Console::WriteLine(int32)
    ret
}

// A class can be opened again, after others have been defined.
.class Outer { .field public static int32 value at eight }

.data seven = int32(7)
.data eight = int32(8)

// expect: 7
// expect: 8
