// A library with a module initializer. It is built into a folder that no search covers.
.assembly extern mscorlib {}
.assembly Plugin { .ver 1:2:3:4 }

.method private static specialname rtspecialname void .cctor() {
    ldstr "module initializer"
    call void [mscorlib]System.Console::WriteLine(string)
    ret
}

.class public Greeter {
    .method public static string Greet() { ldstr "from the plugin" ret }
}
