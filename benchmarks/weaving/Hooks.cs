public static class Hooks
{
    public static void Before(string name) { }
    public static void After(string name) { }
}
