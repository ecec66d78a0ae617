using System;
using System.Collections.Generic;

class Overriding : Base
{
    public override string Name(Token token) => "override";
}

class Implementing : INamer
{
    public string Name(Token token) => "implicit";
}

class Constrained<T> where T : IFlag { }

public static class Cases
{
    static bool Holds<T>(object o) => o is IEnumerable<T>;

    public static object Override() => new Overriding().Name(null);
    public static object Interface() => ((INamer)new Implementing()).Name(null);
    public static object Field() => Base.Shared == null;
    public static object Constraint() => new Constrained<Flagged>();
    public static object Variance() => Holds<IRoot>(new List<Middle>());
    public static object ArrayCast() => Holds<IRoot>(new Middle[0]);
    public static object Delegate() => new Func<Token, string>(new Base().Hidden)(null);
    public static object Reflection() => typeof(Base).GetMethod("Hidden");
    public static object FieldType() => typeof(Base).GetField("Shared").FieldType;
}
