// With .line, a stack trace names the source that the IL was made from. A hidden line belongs to the one before it.
.assembly extern mscorlib {}
.assembly line_directives {}

.method static void Fail()
{
    .line 12 'inner.src'
    newobj instance void [mscorlib]System.FormatException::.ctor()
    .line 16707566, 16707566 : 0, 0 ''
    throw
}

.method static void Main()
{
    .entrypoint
    .line 70 'other.src'
    nop
    .line 3, 4 : 5, 2 'outer.src'
    call void Fail()
    .line 5
    ret
}

// expect-error: inner.src:12
// expect-error: outer.src:3
