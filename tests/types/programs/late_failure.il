// A method whose locals cannot be loaded fails when it is called, not when its caller is compiled.
.assembly extern mscorlib {}
.assembly extern Nowhere {}
.assembly late_failure {}

.method static void Optional() {
    .locals init (class [Nowhere]Extra extra)
    ret
}

.method static void Main() {
    .entrypoint
    .try {
        call void Optional()
        leave done
    } catch [mscorlib]System.IO.FileNotFoundException {
        pop
        ldstr "doing without"
        call void [mscorlib]System.Console::WriteLine(string) // expect: doing without
        leave done
    }
done:
    ret
}
