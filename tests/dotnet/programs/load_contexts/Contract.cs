public interface IPlugin
{
    string Describe();
}

public static class Journal
{
    public static System.Collections.Generic.List<string> Lines = new();
}
