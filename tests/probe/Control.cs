// plugin.c hooks these, and does their work.

static class Control
{
    // Given a number of parameters, it attaches to one method and not to a pattern. Returns -1 if it fails.
    public static int Attach(string kind, string pattern, int parameterCount = -1) => 0;
    public static void Detach(int attachment) { }

    // What the hooks of the kind "count" have seen since the last time.
    public static int Enters() => 0;
    public static int Leaves() => 0;
}
