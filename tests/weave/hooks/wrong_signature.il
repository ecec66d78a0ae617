// arguments: --after Hook
// expect-error: the hook 'Hook' has the wrong signature: it must be static
// expect-error: take (), (string) or (string, object)
.assembly wrong_signature { }
.method static void Hook(string name, object[] arguments) { ret }
.method static void Main() { .entrypoint  ret }
