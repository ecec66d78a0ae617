using System;

public interface IPlugin
{
    int Work(int count);
    object Make(string what);
}

public interface IMarker;

public class Converter
{
    public virtual string Name<T>() => typeof(T).Name;
    public static int Twice(int value) => 2 * value;
}

public static class Shared
{
    public static int Apply(Func<int, int> function, int value) => function(value);
}
