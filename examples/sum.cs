// C# works too: ilk compiles it first. See what becomes of it with `ilk explain examples/sum.cs`.

static class Program
{
    static int Sum(int[] values)
    {
        int total = 0;
        for (int i = 0; i < values.Length; i++)
            total += values[i];
        return total;
    }

    static void Main()
    {
        System.Console.WriteLine(Sum(new[] { 10, 20 }));
    }
}

// expect: 30
