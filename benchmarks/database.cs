// A small SQL engine, written as applications are: a lexer, a parser, a planner, B-tree indexes and lazy operators
// over boxed values.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

class SqlException : Exception
{
    public SqlException(string message) : base(message) { }
}

enum TokenKind { Word, Number, Text, Symbol, End }

struct Token
{
    public TokenKind Kind;
    public string Text;
}

static class Lexer
{
    static readonly string[] Pairs = { "<=", ">=", "<>" };

    public static IEnumerable<Token> Scan(string sql)
    {
        for (int at = 0; at < sql.Length;)
        {
            int start = at;
            char c = sql[at++];
            if (char.IsWhiteSpace(c))
                continue;
            if (char.IsLetter(c))
            {
                while (at < sql.Length && (char.IsLetterOrDigit(sql[at]) || sql[at] == '.'))
                    at++;
                yield return new Token { Kind = TokenKind.Word, Text = sql.Substring(start, at - start).ToLowerInvariant() };
            }
            else if (char.IsDigit(c))
            {
                while (at < sql.Length && (char.IsDigit(sql[at]) || sql[at] == '.'))
                    at++;
                yield return new Token { Kind = TokenKind.Number, Text = sql.Substring(start, at - start) };
            }
            else if (c == '\'')
            {
                at = sql.IndexOf('\'', at) + 1;
                if (at == 0)
                    throw new SqlException("a text has no end");
                yield return new Token { Kind = TokenKind.Text, Text = sql.Substring(start + 1, at - start - 2) };
            }
            else
            {
                if (Pairs.Any(pair => string.CompareOrdinal(sql, start, pair, 0, 2) == 0))
                    at++;
                yield return new Token { Kind = TokenKind.Symbol, Text = sql.Substring(start, at - start) };
            }
        }
        yield return new Token { Kind = TokenKind.End, Text = "" };
    }
}

// A value is a long, a decimal, a string or a bool.
class Values : IComparer<object>, IEqualityComparer<object[]>
{
    public static readonly Values Rules = new Values();

    public int Compare(object a, object b)
    {
        if (a is long && b is long)
            return ((long)a).CompareTo((long)b);
        if (a is string != b is string)
            throw new SqlException($"cannot compare {a} with {b}");
        return a is string ? string.CompareOrdinal((string)a, (string)b) : Convert.ToDecimal(a).CompareTo(Convert.ToDecimal(b));
    }

    public bool Equals(object[] a, object[] b) => a.SequenceEqual(b);

    public int GetHashCode(object[] row) => row.Aggregate(17, (hash, value) => hash * 31 + value.GetHashCode());

    public static object Calculate(string op, object a, object b)
    {
        if (a is long && b is long)
            return op == "+" ? (long)a + (long)b : op == "-" ? (long)a - (long)b : op == "*" ? (long)a * (long)b : (long)a / (long)b;
        decimal x = Convert.ToDecimal(a), y = Convert.ToDecimal(b);
        return op == "+" ? x + y : op == "-" ? x - y : op == "*" ? x * y : Math.Round(x / y, 4);
    }
}

abstract class Expression
{
    public abstract Func<object[], object> Bind(List<string> columns);
}

class Literal : Expression
{
    public object Value;

    public override Func<object[], object> Bind(List<string> columns) => row => Value;
}

class Column : Expression
{
    public string Name;

    public int IndexIn(List<string> columns) =>
        columns.FindIndex(column => column == Name || column.EndsWith("." + Name, StringComparison.Ordinal));

    public override Func<object[], object> Bind(List<string> columns)
    {
        int index = IndexIn(columns);
        if (index < 0)
            throw new SqlException("there is no column " + Name);
        return row => row[index];
    }
}

class Binary : Expression
{
    public string Operator;
    public Expression Left, Right;

    public override Func<object[], object> Bind(List<string> columns)
    {
        Func<object[], object> left = Left.Bind(columns), right = Right.Bind(columns);
        Func<object[], int> order = row => Values.Rules.Compare(left(row), right(row));
        switch (Operator)
        {
            case "and": return row => (bool)left(row) && (bool)right(row);
            case "or": return row => (bool)left(row) || (bool)right(row);
            case "has": return row => ((string)left(row)).Contains((string)right(row));
            case "=": return row => order(row) == 0;
            case "<>": return row => order(row) != 0;
            case "<": return row => order(row) < 0;
            case "<=": return row => order(row) <= 0;
            case ">": return row => order(row) > 0;
            case ">=": return row => order(row) >= 0;
            default: return row => Values.Calculate(Operator, left(row), right(row));
        }
    }
}

class Aggregate : Expression
{
    public string Function;
    public Expression Argument;

    public override Func<object[], object> Bind(List<string> columns)
    {
        throw new SqlException(Function + " is out of place");
    }

    public Func<IEnumerable<object[]>, object> BindToGroup(List<string> columns)
    {
        Func<object[], object> argument = Argument.Bind(columns);
        switch (Function)
        {
            case "count": return rows => rows.LongCount();
            case "sum": return rows => rows.Select(argument).Aggregate((a, b) => Values.Calculate("+", a, b));
            case "max": return rows => rows.Select(argument).Aggregate((a, b) => Values.Rules.Compare(a, b) < 0 ? b : a);
            default: throw new SqlException("there is no function " + Function);
        }
    }
}

class BTree<TKey, TValue>
{
    const int Order = 32;

    class Node
    {
        public readonly List<TKey> Keys = new List<TKey>();
        public List<TValue> Values;
        public List<Node> Children;
        public Node Next;
    }

    readonly IComparer<TKey> comparer;
    Node root = new Node { Values = new List<TValue>() };

    public BTree(IComparer<TKey> comparer) { this.comparer = comparer; }

    int CountBelow(Node node, TKey key)
    {
        int low = 0, high = node.Keys.Count;
        while (low < high)
        {
            int middle = (low + high) / 2;
            if (comparer.Compare(node.Keys[middle], key) < 0)
                low = middle + 1;
            else
                high = middle;
        }
        return low;
    }

    static List<T> TakeRest<T>(List<T> items, int start)
    {
        List<T> rest = items.GetRange(start, items.Count - start);
        items.RemoveRange(start, rest.Count);
        return rest;
    }

    // Returns the new right half, if the node had to split.
    Node Insert(Node node, TKey key, TValue value, out TKey separator)
    {
        int place = CountBelow(node, key);
        separator = key;
        if (node.Children == null)
        {
            node.Values.Insert(place, value);
        }
        else
        {
            Node half = Insert(node.Children[place], key, value, out separator);
            if (half == null)
                return null;
            node.Children.Insert(place + 1, half);
        }
        node.Keys.Insert(place, separator);
        if (node.Keys.Count < Order)
            return null;

        var right = new Node { Next = node.Next };
        node.Next = right;
        right.Keys.AddRange(TakeRest(node.Keys, Order / 2));
        separator = right.Keys[0];
        if (node.Children == null)
        {
            right.Values = TakeRest(node.Values, Order / 2);
        }
        else
        {
            right.Keys.RemoveAt(0);
            right.Children = TakeRest(node.Children, Order / 2 + 1);
        }
        return right;
    }

    public void Add(TKey key, TValue value)
    {
        TKey separator;
        Node half = Insert(root, key, value, out separator);
        if (half != null)
            root = new Node { Keys = { separator }, Children = new List<Node> { root, half } };
    }

    public IEnumerable<TValue> Find(TKey key)
    {
        Node node = root;
        while (node.Children != null)
            node = node.Children[CountBelow(node, key)];
        for (int at = CountBelow(node, key); node != null; node = node.Next, at = 0)
            for (; at < node.Keys.Count; at++)
            {
                if (comparer.Compare(node.Keys[at], key) > 0)
                    yield break;
                yield return node.Values[at];
            }
    }
}

class Relation
{
    public List<string> Columns;
    public IEnumerable<object[]> Rows;
}

class Table
{
    public readonly List<string> Columns = new List<string>();
    public readonly Dictionary<int, BTree<object, object[]>> Indexes = new Dictionary<int, BTree<object, object[]>>();
    readonly List<object[]> rows = new List<object[]>();

    public void Insert(object[] row)
    {
        if (row.Length != Columns.Count)
            throw new SqlException($"expected {Columns.Count} values");
        if (Indexes[0].Find(row[0]).Any())
            throw new SqlException($"the key {row[0]} is taken");
        rows.Add(row);
        foreach (var index in Indexes)
            index.Value.Add(row[index.Key], row);
    }

    // A superset of the rows that meet the condition.
    public IEnumerable<object[]> Candidates(Expression condition)
    {
        var test = condition as Binary;
        if (test?.Operator == "and")
            return Candidates(test.Left);
        BTree<object, object[]> index;
        if (test?.Operator == "=" && test.Left is Column && test.Right is Literal &&
            Indexes.TryGetValue(((Column)test.Left).IndexIn(Columns), out index))
            return index.Find(((Literal)test.Right).Value);
        return rows;
    }
}

class Session
{
    static readonly string[][] Levels =
    {
        new[] { "or" }, new[] { "and" }, new[] { "=", "<>", "<", "<=", ">", ">=", "has" }, new[] { "+", "-" }, new[] { "*", "/" },
    };

    readonly Dictionary<string, Table> tables = new Dictionary<string, Table>();
    Queue<Token> tokens;

    bool Accept(string text)
    {
        if (tokens.Peek().Kind == TokenKind.Text || tokens.Peek().Text != text)
            return false;
        tokens.Dequeue();
        return true;
    }

    void Expect(string text)
    {
        if (!Accept(text))
            throw new SqlException($"expected {text}, not {tokens.Peek().Text}");
    }

    List<T> ParseList<T>(Func<T> parseItem)
    {
        var items = new List<T>();
        do
            items.Add(parseItem());
        while (Accept(","));
        return items;
    }

    T InBrackets<T>(Func<T> parse)
    {
        Expect("(");
        T inside = parse();
        Expect(")");
        return inside;
    }

    Expression ParseAtom()
    {
        if (tokens.Peek().Text == "(")
            return InBrackets(ParseExpression);
        Token token = tokens.Dequeue();
        switch (token.Kind)
        {
            case TokenKind.Text:
                return new Literal { Value = token.Text };
            case TokenKind.Number:
                return new Literal
                {
                    Value = token.Text.Contains(".") ? decimal.Parse(token.Text, CultureInfo.InvariantCulture) : (object)long.Parse(token.Text),
                };
            case TokenKind.Word:
                if (tokens.Peek().Text == "(")
                    return new Aggregate { Function = token.Text, Argument = InBrackets(ParseExpression) };
                return new Column { Name = token.Text };
            default:
                throw new SqlException("expected a value, not " + token.Text);
        }
    }

    Expression ParseExpression() => ParseLevel(0);

    Expression ParseLevel(int level)
    {
        if (level == Levels.Length)
            return ParseAtom();
        Expression left = ParseLevel(level + 1);
        for (string op; (op = Array.Find(Levels[level], Accept)) != null;)
            left = new Binary { Operator = op, Left = left, Right = ParseLevel(level + 1) };
        return left;
    }

    Table ParseTable()
    {
        string name = tokens.Dequeue().Text;
        Table table;
        if (!tables.TryGetValue(name, out table))
            throw new SqlException("there is no table " + name);
        return table;
    }

    void Create()
    {
        string name = tokens.Dequeue().Text;
        Table table = tables[name] = new Table();
        InBrackets(() => ParseList(() =>
        {
            table.Columns.Add(name + "." + tokens.Dequeue().Text);
            if (Accept("indexed") || table.Columns.Count == 1)
                table.Indexes[table.Columns.Count - 1] = new BTree<object, object[]>(Values.Rules);
            return table;
        }));
    }

    void Insert()
    {
        Expect("into");
        Table table = ParseTable();
        Expect("values");
        table.Insert(InBrackets(() => ParseList(ParseExpression)).Select(value => value.Bind(null)(null)).ToArray());
    }

    static Relation Filter(Relation source, Expression condition)
    {
        Func<object[], object> test = condition?.Bind(source.Columns);
        return test == null ? source : new Relation { Columns = source.Columns, Rows = source.Rows.Where(row => (bool)test(row)) };
    }

    Relation Update()
    {
        Table table = ParseTable();
        Expect("set");
        int column = ((Column)ParseAtom()).IndexIn(table.Columns);
        Expect("=");
        Func<object[], object> value = ParseExpression().Bind(table.Columns);
        Expect("where");
        Expression condition = ParseExpression();
        Relation changed = Filter(new Relation { Columns = table.Columns, Rows = table.Candidates(condition) }, condition);
        changed.Rows = changed.Rows.ToList();
        foreach (object[] row in changed.Rows)
            row[column] = value(row);
        return changed;
    }

    static Relation Join(Relation left, Table right, Expression key)
    {
        Func<object[], object> keyOf = key.Bind(left.Columns);
        return new Relation
        {
            Columns = left.Columns.Concat(right.Columns).ToList(),
            Rows = left.Rows.SelectMany(row => right.Indexes[0].Find(keyOf(row)), (a, b) => a.Concat(b).ToArray()),
        };
    }

    static IEnumerable<object[]> Project(Relation source, List<Expression> outputs)
    {
        var plain = outputs.Where(output => !(output is Aggregate)).Select(output => output.Bind(source.Columns)).ToArray();
        var folds = outputs.OfType<Aggregate>().Select(output => output.BindToGroup(source.Columns)).ToArray();
        Func<object[], object[]> evaluate = row => Array.ConvertAll(plain, output => output(row));
        if (folds.Length == 0)
            return source.Rows.Select(evaluate);
        return source.Rows.GroupBy(evaluate, Values.Rules).Select(group => group.Key.Concat(folds.Select(fold => fold(group))).ToArray());
    }

    IEnumerable<object[]> Select()
    {
        List<Expression> outputs = ParseList(ParseExpression);
        Expect("from");
        Table first = ParseTable();
        var joins = new List<Tuple<Table, Expression>>();
        while (Accept("join"))
            joins.Add(Tuple.Create(ParseTable(), InBrackets(ParseExpression)));
        Expression condition = Accept("where") ? ParseExpression() : null;

        var source = new Relation { Columns = first.Columns, Rows = first.Candidates(condition) };
        source = joins.Aggregate(source, (left, join) => Join(left, join.Item1, join.Item2));
        IEnumerable<object[]> rows = Project(Filter(source, condition), outputs);
        if (Accept("top"))
        {
            int count = int.Parse(tokens.Dequeue().Text);
            rows = rows.OrderByDescending(row => row.Last(), Values.Rules).ThenBy(row => row[0], Values.Rules).Take(count);
        }
        return rows;
    }

    public string Execute(string sql)
    {
        try
        {
            tokens = new Queue<Token>(Lexer.Scan(sql));
            if (Accept("create"))
                Create();
            else if (Accept("insert"))
                Insert();
            else if (Accept("update"))
                return Update().Rows.Count() + " changed";
            else if (Accept("select"))
                return Select().Aggregate(new StringBuilder(), (text, row) => text.AppendFormat("[{0}]", string.Join(", ", row))).ToString();
            Expect("");
            return "done";
        }
        catch (SqlException error)
        {
            return "error: " + error.Message;
        }
    }
}

static class Program
{
    static readonly string[] Towns = { "Ayr", "Bath", "Cork", "Deal", "Ely", "Fife", "Goole" };
    static readonly string[] Goods = { "lamp", "chair", "table", "rug", "shelf", "clock" };
    static uint state = 17;

    static int Next(int limit)
    {
        state = state * 1664525 + 1013904223;
        return (int)(state >> 8) % limit;
    }

    static void Main(string[] args)
    {
        int orders = args.Length > 0 ? int.Parse(args[0]) : 40000, people = orders / 10, products = 200;
        var session = new Session();
        session.Execute("CREATE people (id, name, town)");
        session.Execute("CREATE products (id, title, price, stock)");
        session.Execute("CREATE orders (id, person INDEXED, product INDEXED, quantity)");
        for (int i = 0; i < people; i++)
            session.Execute($"INSERT INTO people VALUES ({i}, 'person {Next(9999)}', '{Towns[Next(Towns.Length)]}')");
        for (int i = 0; i < products; i++)
            session.Execute($"INSERT INTO products VALUES ({i}, '{Goods[Next(Goods.Length)]} {i}', {Next(300)}.{Next(100):D2}, 500)");

        long digest = 0;
        for (int i = 0; i < orders; i++)
        {
            int person = Next(people), product = Next(products), quantity = 1 + Next(5);
            string answer = session.Execute($"INSERT INTO orders VALUES ({Next(orders * 20)}, {person}, {product}, {quantity})") +
                            session.Execute($"UPDATE products SET stock = stock - {quantity} WHERE id = {product} AND stock >= {quantity}");
            if (i % 4 == 0)
                answer += session.Execute($"SELECT title, SUM(quantity * price) FROM orders JOIN products (product) WHERE person = {person} TOP 3");
            digest = answer.Aggregate(digest, (hash, c) => (hash * 31 + c) % 1000000007);
        }
        Console.WriteLine($"digest: {digest}");
        foreach (string kind in Goods.Take(3))
            Console.WriteLine(session.Execute("SELECT town, COUNT(1), SUM(price * quantity * 1.2) FROM orders JOIN people (person) " +
                                              $"JOIN products (product) WHERE title HAS '{kind}' AND (quantity > 1 OR price < 50) TOP 2"));
        Console.WriteLine(session.Execute("SELECT name FROM people WHERE age > 3"));
    }
}

// arguments: 200
// expect: digest: 170599422
// expect: [Fife, 8, 6557.784][Ayr, 8, 6080.700]
// expect: [Bath, 5, 5646.612][Ayr, 11, 5631.792]
// expect: [Ayr, 12, 5192.760][Ely, 5, 2868.696]
// expect: error: there is no column age
