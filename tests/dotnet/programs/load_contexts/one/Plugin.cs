using System.Runtime.CompilerServices;

public class Plugin : IPlugin
{
    [ModuleInitializer]
    internal static void Initialize() => Journal.Lines.Add("initialized");

    public string Describe() => $"edition {new Edition().Number}";
}

public class Marked : IMarked { }
