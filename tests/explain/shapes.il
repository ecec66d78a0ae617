// Each shape of control flow and of value that a listing has a way to show.

.assembly extern mscorlib {}
.assembly shapes {}

.class Loud
{
    .field static int32 count

    // Listing a method must not run this.
    .method static void .cctor()
    {
        ldstr "the initialiser ran"
        call void [mscorlib]System.Console::WriteLine(string)
        ret
    }

    .method static int32 Count()
    {
        ldsfld int32 Loud::count
        ret
    }
}

.method static float64 Pick(int32 n)
{
    ldarg.0
    switch (one, two, three, four, five, one)
    ldc.r8 0.5
    ret
one:
    ldc.r8 1.5
    br done
two:
    ldc.r8 2.5
    br done
three:
    ldc.r8 3.5
    br done
four:
    ldc.r8 4.5
    br done
five:
    ldc.r8 5.5
done:
    ret
    ldnull
    throw
}

.method static void Guarded()
{
    .try {
        .try {
            call int32 Loud::Count()
            pop
            leave done
        } filter {
            isinst [mscorlib]System.ArgumentException
            ldnull
            cgt.un
            endfilter
        } {
            pop
            leave done
        } catch [mscorlib]System.Exception {
            throw
        }
    } fault {
        endfinally
    }
done:
    ret
}

// The value of n++ is no longer n.
.method static int32 Increment(int32 n, int32[])
{
    ldarg.0
    dup
    ldc.i4.1
    add
    starg n
    ldarg.1
    ldarg.0
    ldelem.i4
    add
    ret
}

.method static void Deep()
{
    ldc.i4.0 ldc.i8 1 ldc.r4 2.0 ldnull ldstr "4" ldc.i4.5 ldc.i4.6 ldc.i4.7 ldc.i4.8
    ldnull
    throw
}

.method static void Spin()
{
again:
    br again
}

.method static !!T Same<T>(!!T item) noinlining
{
    ldarg.0
    ret
}

.method static void Unused<T>()
{
    ret
}

.method static !!T Twice<T>(!!T item)
{
    ldarg.0
    call !!0 Same<!!T>(!!0)
    ret
}

.method static void UseGenerics()
{
    ldc.i4.1
    call !!0 Same<int32>(!!0)
    ldc.r8 1.0
    call !!0 Twice<float64>(!!0)
    pop
    pop
    ret
}

.class interface abstract IShape
{
    .method public abstract virtual instance void Draw() {}
}
