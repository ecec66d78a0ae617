// The smallest program. Run it with `ilk run examples/hello.il`.
//
// IL has no registers: an instruction takes its inputs from a stack, and leaves its result there.

.assembly extern mscorlib {}    // the library that has System.Console
.assembly hello {}              // the assembly that this file makes

.method static void Main()
{
    .entrypoint                 // the program starts here

    ldstr "Hello from IL!"      // push a string
    call void [mscorlib]System.Console::WriteLine(string)   // pop it and print it
    ret
}

// expect: Hello from IL!
