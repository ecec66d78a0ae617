// A reference to a facade of .NET Standard binds to the class library, even if the facade is not installed.
.assembly extern mscorlib {}
.assembly extern System.NoSuchFacade { .ver 4:0:0:0 }
.assembly missing_facade {}

.method static void Main() {
    .entrypoint
    ldstr "a b"
    call string [System.NoSuchFacade]System.Uri::EscapeDataString(string)
    call void [System.NoSuchFacade]System.Console::WriteLine(string) // expect: a%20b
    ret
}
