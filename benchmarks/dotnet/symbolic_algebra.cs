// Differentiating and simplifying formulas, with records, their equality, and pattern matching.
var random = new Random(11);
var formulas = Workload.Many(300, _ => Generate(depth: 5));
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 860); round > 0; round--)
{
    HashSet<Expr> distinct = [];
    foreach (var formula in formulas)
    {
        var slope = Simplify(Derive(formula, "x"));
        var curvature = Simplify(Derive(slope, round % 2 == 0 ? "x" : "y"));
        distinct.Add(slope);
        checksum.Add(Evaluate(curvature, (round, 3)));
    }
    checksum.Add(distinct.Count);
}
Console.WriteLine(checksum);

Expr Generate(int depth) => (depth, random.Next(10)) switch
{
    (0, < 4) => new Constant(random.Next(4)),
    (0, _) => new Variable(random.Pick("x", "y")),
    (_, < 4) => Generate(depth - 1) + Generate(depth - 1),
    (_, < 8) => Generate(depth - 1) * Generate(depth - 1),
    (_, 8) => new Negation(Generate(depth - 1)),
    _ => new Power(Generate(depth - 1), random.Next(2, 4)),
};

static Expr Derive(Expr expr, string by) => expr switch
{
    Variable(var name) when name == by => new Constant(1),
    Sum(var a, var b) => Derive(a, by) + Derive(b, by),
    Product(var a, var b) => Derive(a, by) * b + a * Derive(b, by),
    Negation(var a) => new Negation(Derive(a, by)),
    Power(var a, var n) => new Constant(n) * new Power(a, n - 1) * Derive(a, by),
    _ => new Constant(0),
};

static Expr Simplify(Expr expr) => expr switch
{
    Sum(var a, var b) => (Simplify(a), Simplify(b)) switch
    {
        (Constant(var x), Constant(var y)) => new Constant(x + y),
        (Constant(0), var y) => y,
        (var x, Constant(0)) => x,
        var (x, y) => x == y ? new Constant(2) * x : x + y,
    },
    Product(var a, var b) => (Simplify(a), Simplify(b)) switch
    {
        (Constant(var x), Constant(var y)) => new Constant(x * y),
        (Constant(0), _) or (_, Constant(0)) => new Constant(0),
        (Constant(1), var y) => y,
        (var x, Constant(1)) => x,
        var (x, y) => x == y ? new Power(x, 2) : x * y,
    },
    Negation(Negation(var a)) => Simplify(a),
    Negation negation => negation with { Operand = Simplify(negation.Operand) },
    Power { Exponent: 1, Base: var a } => Simplify(a),
    Power power => power with { Base = Simplify(power.Base) },
    _ => expr,
};

static long Evaluate(Expr expr, (long X, long Y) at) => expr switch
{
    Constant constant => constant.Value,
    Variable { Name: "x" } => at.X,
    Variable => at.Y,
    Sum(var a, var b) => Evaluate(a, at) + Evaluate(b, at),
    Product(var a, var b) => Evaluate(a, at) * Evaluate(b, at),
    Negation(var a) => -Evaluate(a, at),
    Power(var a, var n) => Enumerable.Repeat(Evaluate(a, at), n).Aggregate(1L, (x, y) => x * y),
    _ => throw new ArgumentException($"unknown formula {expr}"),
};

abstract record Expr
{
    public static Expr operator +(Expr a, Expr b) => new Sum(a, b);
    public static Expr operator *(Expr a, Expr b) => new Product(a, b);
}

sealed record Constant(long Value) : Expr;
sealed record Variable(string Name) : Expr;
sealed record Sum(Expr Left, Expr Right) : Expr;
sealed record Product(Expr Left, Expr Right) : Expr;
sealed record Negation(Expr Operand) : Expr;
sealed record Power(Expr Base, int Exponent) : Expr;
