// Virtual calls, boxing and dictionaries: a lexer, parser and tree-walking interpreter for a small language.
using System;
using System.Collections.Generic;

enum TokenKind { Number, Name, Symbol, End }

struct Token
{
    public TokenKind Kind;
    public string Text;
}

static class Lexer
{
    public static IEnumerable<Token> Split(string source)
    {
        for (int position = 0; position < source.Length;)
        {
            int start = position;
            char first = source[position++];
            if (char.IsWhiteSpace(first))
                continue;
            TokenKind kind = char.IsDigit(first) ? TokenKind.Number : char.IsLetter(first) ? TokenKind.Name : TokenKind.Symbol;
            if (kind != TokenKind.Symbol)
                while (position < source.Length && char.IsLetterOrDigit(source[position]))
                    position++;
            else if (first == '=' && source[position] == '=')
                position++;
            yield return new Token { Kind = kind, Text = source.Substring(start, position - start) };
        }
        yield return new Token { Kind = TokenKind.End, Text = "" };
    }
}

class Scope
{
    readonly Dictionary<string, object> values = new Dictionary<string, object>();
    readonly Scope outer;

    public Scope(Scope outer)
    {
        this.outer = outer;
    }

    public void Define(string name, object value) => values[name] = value;

    public object Get(string name)
    {
        object value;
        for (Scope scope = this; scope != null; scope = scope.outer)
            if (scope.values.TryGetValue(name, out value))
                return value;
        throw new InvalidOperationException("undefined: " + name);
    }

    public void Set(string name, object value)
    {
        if (values.ContainsKey(name))
            values[name] = value;
        else
            outer.Set(name, value);
    }
}

interface ICallable
{
    object Call(object[] arguments);
}

class Builtin : ICallable
{
    public Func<object[], object> Body;

    public object Call(object[] arguments) => Body(arguments);
}

class Closure : ICallable
{
    public Lambda Code;
    public Scope Captured;

    public object Call(object[] arguments)
    {
        var scope = new Scope(Captured);
        for (int i = 0; i < arguments.Length; i++)
            scope.Define(Code.Parameters[i], arguments[i]);
        return Code.Body.Evaluate(scope);
    }
}

abstract class Node
{
    public abstract object Evaluate(Scope scope);
}

class Literal : Node
{
    public object Value;

    public override object Evaluate(Scope scope) => Value;
}

class Variable : Node
{
    public string Name;

    public override object Evaluate(Scope scope) => scope.Get(Name);
}

class Assignment : Node
{
    public string Name;
    public bool Defines;
    public Node Value;

    public override object Evaluate(Scope scope)
    {
        object value = Value.Evaluate(scope);
        if (Defines)
            scope.Define(Name, value);
        else
            scope.Set(Name, value);
        return value;
    }
}

class Binary : Node
{
    public char Operator;
    public Node Left, Right;

    public override object Evaluate(Scope scope)
    {
        long left = (long)Left.Evaluate(scope), right = (long)Right.Evaluate(scope);
        switch (Operator)
        {
            case '+': return left + right;
            case '-': return left - right;
            case '*': return left * right;
            case '/': return left / right;
            case '%': return left % right;
            case '<': return left < right;
            default: return left == right;
        }
    }
}

class Conditional : Node
{
    public Node Condition, Then, Else;

    public override object Evaluate(Scope scope) => ((bool)Condition.Evaluate(scope) ? Then : Else)?.Evaluate(scope);
}

class Loop : Node
{
    public Node Condition, Body;

    public override object Evaluate(Scope scope)
    {
        while ((bool)Condition.Evaluate(scope))
            Body.Evaluate(scope);
        return null;
    }
}

class Block : Node
{
    public List<Node> Steps;

    public override object Evaluate(Scope scope)
    {
        object last = null;
        foreach (Node step in Steps)
            last = step.Evaluate(scope);
        return last;
    }
}

class Lambda : Node
{
    public List<string> Parameters;
    public Node Body;

    public override object Evaluate(Scope scope) => new Closure { Code = this, Captured = scope };
}

class Call : Node
{
    public Node Callee;
    public List<Node> Arguments;

    public override object Evaluate(Scope scope)
    {
        var values = new object[Arguments.Count];
        for (int i = 0; i < values.Length; i++)
            values[i] = Arguments[i].Evaluate(scope);
        return ((ICallable)Callee.Evaluate(scope)).Call(values);
    }
}

class Parser
{
    static readonly string[][] Levels = { new[] { "<", "==" }, new[] { "+", "-" }, new[] { "*", "/", "%" } };
    readonly IEnumerator<Token> tokens;

    public Parser(string source)
    {
        tokens = Lexer.Split(source).GetEnumerator();
        tokens.MoveNext();
    }

    Token Take()
    {
        Token token = tokens.Current;
        tokens.MoveNext();
        return token;
    }

    bool Accept(string text) => tokens.Current.Text == text && tokens.MoveNext();

    void Expect(string text)
    {
        if (!Accept(text))
            throw new FormatException($"expected {text}, not {tokens.Current.Text}");
    }

    List<T> ParseList<T>(Func<T> item, string separator, string closer)
    {
        var items = new List<T>();
        while (!Accept(closer))
        {
            items.Add(item());
            Accept(separator);
        }
        return items;
    }

    public Node ParseExpression()
    {
        if (Accept("if"))
            return new Conditional { Condition = ParseExpression(), Then = ParseExpression(), Else = Accept("else") ? ParseExpression() : null };
        if (Accept("while"))
            return new Loop { Condition = ParseExpression(), Body = ParseExpression() };
        bool defines = Accept("let");
        Node node = ParseBinary(0);
        return Accept("=") ? new Assignment { Name = ((Variable)node).Name, Defines = defines, Value = ParseExpression() } : node;
    }

    Node ParseBinary(int level)
    {
        if (level == Levels.Length)
            return ParseCalls();
        Node node = ParseBinary(level + 1);
        while (Array.IndexOf(Levels[level], tokens.Current.Text) >= 0)
            node = new Binary { Left = node, Operator = Take().Text[0], Right = ParseBinary(level + 1) };
        return node;
    }

    Node ParseCalls()
    {
        Node node = ParsePrimary();
        while (Accept("("))
            node = new Call { Callee = node, Arguments = ParseList(ParseExpression, ",", ")") };
        return node;
    }

    Node ParsePrimary()
    {
        if (Accept("{"))
            return new Block { Steps = ParseList(ParseExpression, ";", "}") };
        if (Accept("fn"))
        {
            Expect("(");
            return new Lambda { Parameters = ParseList(() => Take().Text, ",", ")"), Body = ParseExpression() };
        }
        Token token = Take();
        if (token.Kind == TokenKind.Number)
            return new Literal { Value = long.Parse(token.Text) };
        return new Variable { Name = token.Text };
    }
}

static class Program
{
    const string Script = @"{
        let fib = fn(n) if n < 2 { n } else fib(n - 1) + fib(n - 2);
        let counter = fn() { let total = 0; fn(step) total = total + step };
        let isPrime = fn(n) {
            let d = 2;
            while if n < d * d { 1 < 0 } else 0 < n % d { d = d + 1 };
            n < d * d
        };
        let add = counter();
        let primes = list();
        let i = 2;
        while i < 400 { if isPrime(i) { push(primes, i); add(i) }; i = i + 1 };
        fib(13 + round % 3) + add(0) + at(primes, round % 50)
    }";

    static void Main(string[] args)
    {
        int rounds = args.Length > 0 ? int.Parse(args[0]) : 500;
        var globals = new Scope(null);
        globals.Define("list", new Builtin { Body = a => new List<object>() });
        globals.Define("at", new Builtin { Body = a => ((List<object>)a[0])[(int)(long)a[1]] });
        globals.Define("push", new Builtin { Body = a => { ((List<object>)a[0]).Add(a[1]); return null; } });
        long total = 0;
        for (long round = 0; round < rounds; round++)
        {
            globals.Define("round", round);
            total += (long)new Parser(Script).ParseExpression().Evaluate(new Scope(globals));
        }
        Console.WriteLine("total " + total);
    }
}

// arguments: 3
// expect: total 42891
