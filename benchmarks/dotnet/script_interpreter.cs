// A small dynamic language with closures: a lexer, a precedence-climbing parser and a tree-walking evaluator.
const string Source = """
    let fib = fn(n) if n < 2 then n else fib(n - 1) + fib(n - 2);
    let range = fn(a, b) if a < b then pair(a, range(a + 1, b)) else nil;
    let map = fn(f, list) if list == nil then nil else pair(f(head(list)), map(f, tail(list)));
    let filter = fn(f, list) if list == nil then nil
        else if f(head(list)) then pair(head(list), filter(f, tail(list))) else filter(f, tail(list));
    let fold = fn(f, sum, list) if list == nil then sum else fold(f, f(sum, head(list)), tail(list));
    let sieve = fn(list) if list == nil then nil
        else let p = head(list); pair(p, sieve(filter(fn(n) 0 < n % p, tail(list))));
    fib(15) + fold(fn(a, b) a + b, seed, map(fn(p) p * p, sieve(range(2, 200))))
    """;

var checksum = new Checksum();
for (int round = Workload.Rounds(args, 2000); round > 0; round--)
{
    var globals = new Scope(null)
    {
        ["seed"] = (long)round,
        ["nil"] = null,
        ["pair"] = new Function(values => new Pair(values[0], values[1])),
        ["head"] = new Function(values => ((Pair)values[0]!).Head),
        ["tail"] = new Function(values => ((Pair)values[0]!).Tail),
    };
    checksum.Add((long)Evaluate(new Parser(Source).Expression(), globals)!);
}
Console.WriteLine(checksum);

static object? Evaluate(Node node, Scope scope)
{
    switch (node)
    {
        case Literal(var value):
            return value;
        case Name(var name):
            return scope[name];
        case Binary(var op, var left, var right):
            return (op, Evaluate(left, scope), Evaluate(right, scope)) switch
            {
                ("+", long a, long b) => a + b,
                ("-", long a, long b) => a - b,
                ("*", long a, long b) => a * b,
                ("%", long a, long b) => a % b,
                ("<", long a, long b) => a < b,
                ("==", var a, var b) => Equals(a, b),
                var (_, a, b) => throw new InvalidOperationException($"cannot compute {a} {op} {b}"),
            };
        case If(var condition, var then, var otherwise):
            return Evaluate(Evaluate(condition, scope) is true ? then : otherwise, scope);
        case Let(var name, var value, var body):
            var inner = new Scope(scope);
            inner[name] = Evaluate(value, inner);
            return Evaluate(body, inner);
        case Lambda lambda:
            return Close(lambda, scope);
        case Call(var target, var arguments):
            var values = new object?[arguments.Count];
            for (int i = 0; i < values.Length; i++)
                values[i] = Evaluate(arguments[i], scope);
            return ((Function)Evaluate(target, scope)!)(values);
        default:
            throw new ArgumentException($"unknown node {node}");
    }
}

static Function Close(Lambda lambda, Scope scope) => values =>
{
    var frame = new Scope(scope);
    for (int i = 0; i < values.Length; i++)
        frame[lambda.Parameters[i]] = values[i];
    return Evaluate(lambda.Body, frame);
};

delegate object? Function(object?[] values);
sealed record Pair(object? Head, object? Tail);

abstract record Node;
sealed record Literal(object Value) : Node;
sealed record Name(string Text) : Node;
sealed record Binary(string Operator, Node Left, Node Right) : Node;
sealed record If(Node Condition, Node Then, Node Otherwise) : Node;
sealed record Let(string Name, Node Value, Node Body) : Node;
sealed record Lambda(IReadOnlyList<string> Parameters, Node Body) : Node;
sealed record Call(Node Target, IReadOnlyList<Node> Arguments) : Node;

sealed class Scope(Scope? outer)
{
    readonly Dictionary<string, object?> variables = [];

    public object? this[string name]
    {
        get => variables.TryGetValue(name, out object? value) ? value : (outer ?? throw new KeyNotFoundException(name))[name];
        set => variables[name] = value;
    }
}

sealed class Parser(string source)
{
    readonly Queue<string> tokens = new(Tokenise(source).Append(""));

    public Node Expression(int least = 1)
    {
        var left = Primary();
        while (Accept("("))
            left = new Call(left, List(() => Expression()));
        while (Precedence(tokens.Peek()) is var precedence && precedence >= least)
            left = new Binary(tokens.Dequeue(), left, Expression(precedence + 1));
        return left;
    }

    static int Precedence(string token) => token switch { "==" or "<" => 1, "+" or "-" => 2, "*" or "%" => 3, _ => 0 };

    static IEnumerable<string> Tokenise(string text)
    {
        for (int start = 0, end; start < text.Length; start = end)
        {
            end = start + (text.AsSpan(start).StartsWith("==") ? 2 : 1);
            while (char.IsLetterOrDigit(text[start]) && end < text.Length && char.IsLetterOrDigit(text[end]))
                end++;
            if (!char.IsWhiteSpace(text[start]))
                yield return text[start..end];
        }
    }

    Node Primary() => tokens.Dequeue() switch
    {
        "let" => new Let(tokens.Dequeue(), After("="), After(";")),
        "if" => new If(Expression(), After("then"), After("else")),
        "fn" when Accept("(") => new Lambda(List(tokens.Dequeue), Expression()),
        [>= '0' and <= '9', ..] digits => new Literal(long.Parse(digits)),
        var name => new Name(name),
    };

    Node After(string token) => Accept(token) ? Expression() : throw new FormatException($"expected {token}");

    bool Accept(string token) => tokens.Peek() == token && tokens.TryDequeue(out _);

    List<T> List<T>(Func<T> item)
    {
        List<T> items = [item()];
        while (Accept(","))
            items.Add(item());
        return Accept(")") ? items : throw new FormatException("expected )");
    }
}
