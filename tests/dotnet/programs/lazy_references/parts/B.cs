public interface INamer
{
    string Name(Token token);
}

public class Base
{
    public static Token Shared;

    public virtual string Name(Token token) => "base";
    public string Hidden(Token token) => "base";
}

public class Middle : Root { }
public class Flagged : IFlag { }
