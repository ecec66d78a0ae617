.assembly extern mscorlib {}
.assembly invalid {}

.method static int32 Mixed()
{
    ldc.i4.1
    ldc.r8 2.5
    add
    ret
}

.method static int32 Underflow()
{
    ldc.i4.1
    add
    ret
}

.method static void Undecodable()
{
    .emitbyte 0xA6
}
