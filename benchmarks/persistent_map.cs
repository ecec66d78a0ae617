// Short-lived allocation and generics: an immutable balanced tree, with a history of versions to undo to.
using System;
using System.Collections.Generic;

sealed class Map<TKey, TValue> where TKey : IComparable<TKey>
{
    public static readonly Map<TKey, TValue> Empty = new Map<TKey, TValue>();

    readonly TKey key;
    readonly TValue value;
    readonly Map<TKey, TValue> left, right;
    readonly int height;

    Map()
    {
    }

    Map(TKey key, TValue value, Map<TKey, TValue> left, Map<TKey, TValue> right)
    {
        this.key = key;
        this.value = value;
        this.left = left;
        this.right = right;
        height = 1 + Math.Max(left.height, right.height);
    }

    Map<TKey, TValue> With(Map<TKey, TValue> newLeft, Map<TKey, TValue> newRight) => new Map<TKey, TValue>(key, value, newLeft, newRight);
    Map<TKey, TValue> RotateLeft() => right.With(With(left, right.left), right.right);
    Map<TKey, TValue> RotateRight() => left.With(left.left, With(left.right, right));
    int Lean => height == 0 ? 0 : right.height - left.height;

    Map<TKey, TValue> Balance()
    {
        if (Lean > 1)
            return (right.Lean < 0 ? With(left, right.RotateRight()) : this).RotateLeft();
        if (Lean < -1)
            return (left.Lean > 0 ? With(left.RotateLeft(), right) : this).RotateRight();
        return this;
    }

    public Map<TKey, TValue> Set(TKey newKey, TValue newValue)
    {
        if (height == 0)
            return new Map<TKey, TValue>(newKey, newValue, Empty, Empty);
        int order = newKey.CompareTo(key);
        if (order == 0)
            return new Map<TKey, TValue>(key, newValue, left, right);
        return (order < 0 ? With(left.Set(newKey, newValue), right) : With(left, right.Set(newKey, newValue))).Balance();
    }

    public TValue GetOrDefault(TKey wanted)
    {
        for (Map<TKey, TValue> node = this; node.height > 0;)
        {
            int order = wanted.CompareTo(node.key);
            if (order == 0)
                return node.value;
            node = order < 0 ? node.left : node.right;
        }
        return default(TValue);
    }

    public TResult Fold<TResult>(TResult seed, Func<TResult, TValue, TResult> combine) =>
        height == 0 ? seed : right.Fold(combine(left.Fold(seed, combine), value), combine);
}

static class Program
{
    static void Main(string[] args)
    {
        int edits = args.Length > 0 ? int.Parse(args[0]) : 1500000;
        var random = new Random(10);
        var balances = Map<int, long>.Empty;
        var history = new Map<int, long>[64];
        for (int i = 0; i < edits; i++)
        {
            history[i % history.Length] = balances;
            int account = random.Next(10000);
            balances = balances.Set(account, balances.GetOrDefault(account) + i % 100);
            if (i % 1000 == 999)
                balances = history[random.Next(history.Length)];
        }
        Console.WriteLine("digest " + balances.Fold(0L, (digest, balance) => digest * 31 + balance));
    }
}

// arguments: 5000
// expect: digest -3013485892918280209
