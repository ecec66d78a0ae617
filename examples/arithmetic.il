// Arithmetic on the stack: the operands go first, and then the operator. The comments show the stack, top rightmost.

.assembly extern mscorlib {}
.assembly arithmetic {}

.method static void Main()
{
    .entrypoint

    // (3 + 4) * 6
    ldc.i4.3            // 3            0 to 8 have instructions of their own
    ldc.i4.4            // 3 4
    add                 // 7
    ldc.i4.6            // 7 6
    mul                 // 42
    call void [mscorlib]System.Console::WriteLine(int32)

    // Dividing integers rounds toward zero.
    ldc.i4.s -17        // -17          ".s" is the short form, for -128 to 127
    ldc.i4.5            // -17 5
    div                 // -3
    call void [mscorlib]System.Console::WriteLine(int32)

    // One `mul` serves every kind of number, and nothing is converted unless you ask.
    ldc.i4 100000       // 100000
    conv.i8             // 100000       now of 64 bits, so that its square fits
    dup                 // 100000 100000
    mul                 // 10000000000
    call void [mscorlib]System.Console::WriteLine(int64)
    ret
}

// expect: 42
// expect: -3
// expect: 10000000000
