// A loop is a branch that goes backward. With the test at the bottom, each round takes only one branch.
//
//     for (n = 1; n <= 5; n++) { factorial *= n; print(factorial); }

.assembly extern mscorlib {}
.assembly loop {}

.method static void Main()
{
    .entrypoint
    .locals init (int32 n, int32 factorial)

    ldc.i4.1
    stloc factorial
    ldc.i4.1
    stloc n
    br test

body:
    ldloc factorial
    ldloc n
    mul
    dup                 // one copy to keep, and one to print
    stloc factorial
    call void [mscorlib]System.Console::WriteLine(int32)

    ldloc n
    ldc.i4.1
    add
    stloc n

test:
    ldloc n
    ldc.i4.5
    ble body            // compares and branches in one step
    ret
}

// expect: 1
// expect: 2
// expect: 6
// expect: 24
// expect: 120
