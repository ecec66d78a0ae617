// arguments: -m Main
// expect-error: add --before M or --after M
// expect-status: 2
.assembly no_hook { }
.method static void Main() { .entrypoint  ret }
