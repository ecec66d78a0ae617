// After a mistake in a declaration, the next one is still read.
.assembly structure {}
#else
.class Broken extends { .field int32 }
.class Unclosed
{
    .method static void First() { .entrypoint here: here: ret
    .method static void Second() { .entrypoint ret }
    .method static void Second() { ret }
    .field static int32 lost at nowhere
    .property int32 P() { .addon void Second() }
}
ret
}
#ifdef OPEN

// expect-error: :3:1: error: this #else has no #ifdef or #ifndef to go with
// expect-error: :4:23: error: expected the name of a class, but found '{'
// expect-error: :4:38: error: expected the name of a field, but found '}'
// expect-error: :7:33: error: this '{' is never closed with '}'
// expect-error: :7:53: error: the label 'here' is defined a second time; the first is on line 7
// expect-error: :8:36: error: there can be only one .entrypoint, and line 7 has one
// expect-error: :9:25: error: the method 'Second' is defined a second time, with the same signature
// expect-error: :10:33: error: no .data has the label 'nowhere'
// expect-error: :11:27: error: a property has no '.addon'
// expect-error: :13:1: error: 'ret' cannot stand outside a class or method
// expect-error: :14:1: error: '}' cannot stand outside a class or method
// expect-error: :15:1: error: this condition has no #endif
