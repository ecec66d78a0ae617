// arguments: --with Counter.dll --before Counter::Hidden
// expect-error: Counter.dll: error: the hook 'Counter::Hidden' is for another assembly
.assembly hidden_hook { }
.method static void Main() { .entrypoint  ret }
