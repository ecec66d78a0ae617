// A method that cannot be loaded fails when it is called, not when its caller is compiled, even if it is inlined.
.assembly extern mscorlib {}
.assembly extern Nowhere {}
.assembly late_failure {}

.method static void Optional() {
    .locals init (class [Nowhere]Extra extra)
    ret
}

.class Incomplete implements [mscorlib]System.IDisposable {}

.method static object MakeVector() { ldc.i4.1 newarr Incomplete ret }
.method static object Test(object item) { ldarg item isinst Incomplete ret }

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
    .try {
        call object MakeVector()
        call object Test(object)
        call void [mscorlib]System.Console::WriteLine(object)
        leave end
    } catch [mscorlib]System.TypeLoadException {
        pop
        ldstr "incomplete"
        call void [mscorlib]System.Console::WriteLine(string) // expect: incomplete
        leave end
    }
end:
    ret
}
