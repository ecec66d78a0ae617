// The state machines that C# makes of iterators and async methods.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;

static class Program
{
    static IEnumerable<int> Guarded(string name, int count)
    {
        try
        {
            for (int i = 0; i < count; i++)
                yield return 6 / (3 - i);
        }
        finally
        {
            Console.WriteLine("closed " + name);
        }
    }

    static IEnumerable<IEnumerable<T>> Permutations<T>(T[] items) =>
        items.Length == 0 ? new[] { Enumerable.Empty<T>() } : items.SelectMany(first => Permutations(items.Except(new[] { first }).ToArray()), (first, rest) => new[] { first }.Concat(rest));

    static async Task<int> Doubled(Task<int> input)
    {
        try
        {
            return 2 * await input;
        }
        catch (TimeoutException)
        {
            return -1;
        }
    }

    static void Main()
    {
        Console.WriteLine(Guarded("early", 3).First());
        Console.WriteLine(string.Join(",", Guarded("left", 3).Zip(Guarded("right", 2), (a, b) => a * b)));
        try
        {
            Guarded("failing", 5).ToList();
        }
        catch (DivideByZeroException)
        {
            Console.WriteLine("caught");
        }
        Console.WriteLine(string.Join(" ", Permutations("abc".ToCharArray()).Select(letters => string.Concat(letters))));

        TaskCompletionSource<int> good = new TaskCompletionSource<int>(), bad = new TaskCompletionSource<int>();
        Task<int> first = Doubled(Doubled(good.Task)), second = Doubled(bad.Task);
        Console.WriteLine(first.IsCompleted);
        good.SetResult(5);
        bad.SetException(new TimeoutException());
        Console.WriteLine($"{first.Result} {second.Result}");
    }
}

// expect: closed early
// expect: 2
// expect: closed right
// expect: closed left
// expect: 4,9
// expect: closed failing
// expect: caught
// expect: abc acb bac bca cab cba
// expect: False
// expect: 20 -1
