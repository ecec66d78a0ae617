// A constant must fit its operand.
.assembly constants {}
.field static literal int8 Small = int8(256)

.method static void Main()
{
    ldc.i4.s 128
    ldc.i4.s -129
    ldc.i4 4294967296
    ldc.i4 -2147483649
    ldc.i8 18446744073709551616
    ldc.r4 1e39
    ldc.r8 (00 00)
    ldloc.s 256
    ldc.i4 09
    ldc.i4 1.5
    ret
}

// expect-error: :3:41: error: 256 does not fit in 8 bits
// expect-error: :7:14: error: 128 does not fit ldc.i4.s, which takes -128 to 127; use ldc.i4
// expect-error: :8:14: error: -129 does not fit ldc.i4.s, which takes -128 to 127; use ldc.i4
// expect-error: :9:12: error: 4294967296 does not fit in 32 bits
// expect-error: :10:12: error: -2147483649 does not fit in 32 bits
// expect-error: :11:12: error: 18446744073709551616 does not fit in 64 bits
// expect-error: :12:12: error: 1e+39 is too large for a float32
// expect-error: :13:12: error: this operand takes 8 bytes, not 2
// expect-error: :14:13: error: ldloc.s reaches only as far as 255, and this is number 256; leave out the '.s'
// expect-error: :15:12: error: a leading 0 makes 09 octal, but it has an 8 or 9
// expect-error: :16:12: error: expected an integer, but found a real number
