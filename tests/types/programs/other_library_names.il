// References written for another .NET bind to the installed class library, with or without a facade of that name.
.assembly extern System.Private.CoreLib { .ver 10:0:0:0 }
.assembly extern System.NoSuchFacade { .ver 10:0:0:0 }
.assembly other_library_names {}

.method static void Main() {
    .entrypoint
    ldstr "a b"
    call string [System.NoSuchFacade]System.Uri::EscapeDataString(string)
    call void [System.Private.CoreLib]System.Console::WriteLine(string) // expect: a%20b
    ret
}
