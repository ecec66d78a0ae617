// A missing field is named with its type.
// expect-error: there is no field System.Int32 System.String::Empty in the assembly mscorlib
.assembly extern mscorlib {}
.assembly missing_field {}

.method static void Main() {
    .entrypoint
    ldsfld int32 [mscorlib]System.String::Empty
    pop
    ret
}
