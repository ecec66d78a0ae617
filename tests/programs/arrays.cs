// Arrays of several ranks, bounds and element types, and the class library's operations on them.
using System;
using System.Collections.Generic;
using System.Linq;

struct Entry
{
    public byte Tag;
    public string Name;
    public double Weight;

    public override string ToString() => Tag + Name + Weight;
}

static class Program
{
    static string Show(Array array) => string.Join(",", array.Cast<object>());

    static string Try(Action action)
    {
        try
        {
            action();
            return "ok";
        }
        catch (Exception e)
        {
            return e.GetType().Name;
        }
    }

    static void Main()
    {
        int[,] grid = { { 1, 2, 3 }, { 4, 5, 6 } };
        grid[1, 0] += grid[0, 2];
        Console.WriteLine($"{Show(grid)} {grid.Rank} {grid.Length} {grid.GetLength(1)} {grid.GetUpperBound(0)}");
        Console.WriteLine($"{Try(() => grid[0, 3]++)} {Try(() => grid[2, 0] = 0)} {Try(() => grid[1, -1] = 0)}");

        var cube = new Entry[2, 1, 2];
        cube[1, 0, 1] = new Entry { Tag = 1, Name = "a" + grid.Rank, Weight = 2 };
        cube[0, 0, 1].Name = "b";
        cube[1, 0, 0] = cube[1, 0, 1];
        cube[1, 0, 0].Tag++;
        GC.Collect();
        Console.WriteLine(Show((Array)cube.Clone()));

        var shifted = (long[,])Array.CreateInstance(typeof(long), new[] { 2, 2 }, new[] { -1, 10 });
        shifted[-1, 10] = 1;
        shifted[0, 11] = 1L << 40;
        Console.WriteLine($"{Show(shifted)} {shifted.GetLowerBound(1)} {Try(() => shifted[0, 0] = 0)} {shifted.GetValue(0, 11)}");

        object[,] names = new string[1, 2];
        names[0, 1] = "name";
        Console.WriteLine($"{Show(names)} {Try(() => names[0, 0] = 1)} {new byte[3, 0].Length} {new short[1, 2, 3, 4][0, 1, 2, 3]}");

        double[][] jagged = { new[] { 1.0, 2, 3, 4 }, new double[0], null };
        Console.WriteLine($"{Show(jagged[0])} {Show(new[] { 'a', 'b', 'c', 'd' })} {Show(new[] { true, false, true, true })} {Show(new sbyte[] { -1, 2, -3, 4 })}");

        string[] words = "a b c d e f".Split(' ');
        Array.Copy(words, 0, words, 2, 4);
        Array.Copy(words, 3, words, 2, 3);
        Array.Clear(words, 0, 1);
        Array.Reverse(words);
        Array.Resize(ref words, 7);
        Console.WriteLine(string.Join(",", words));

        var boxes = new object[3];
        var wide = new long[3];
        Array.Copy(new[] { 1, -2, 3 }, boxes, 3);
        Array.Copy(new[] { 1, -2, 3 }, wide, 3);
        Buffer.BlockCopy(new byte[] { 1, 1 }, 0, wide, 1, 2);
        Console.WriteLine($"{Show(boxes)} {Show(wide)} {Try(() => Array.Copy(boxes, words, 1))} {Try(() => Array.Copy(wide, words, 1))}");

        IList<long> list = wide;
        list[2] = 9;
        Console.WriteLine($"{list.Contains(9)} {list.Count} {list.Sum()} {Try(() => list.Add(1))} {Try(() => list[3]++)}");
    }
}

// expect: 1,2,3,7,5,6 2 6 3 1
// expect: IndexOutOfRangeException IndexOutOfRangeException IndexOutOfRangeException
// expect: 00,0b0,2a22,1a22
// expect: 1,0,0,1099511627776 10 IndexOutOfRangeException 1099511627776
// expect: ,name ArrayTypeMismatchException 0 0
// expect: 1,2,3,4 a,b,c,d True,False,True,True -1,2,-3,4
// expect: d,d,c,b,b,,
// expect: 1,-2,3 65793,-2,3 InvalidCastException ArrayTypeMismatchException
// expect: True 3 65800 NotSupportedException ArgumentOutOfRangeException
