// A directive that is refused at its first word is reported once, and what follows is still read.
.assembly refused { }
.vtable = (00 01)
.method static void Main() { .entrypoint lod }

// expect-error: refused_directive.il:3:1: error: ilk does not write .vtable
// expect-error: refused_directive.il:4:42: error: unknown instruction 'lod'
