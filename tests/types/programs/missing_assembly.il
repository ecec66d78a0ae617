// A missing assembly is named, with the places where it was looked for.
// expect-error: cannot find the assembly 'Nowhere', which missing_assembly refers to; looked in
// expect-error: /usr/lib/mono/4.5
.assembly extern mscorlib {}
.assembly extern Nowhere {}
.assembly missing_assembly {}

.method static void Main() {
    .entrypoint
    call void [Nowhere]Tools::Run()
    ret
}
