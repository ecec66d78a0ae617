// Array and Buffer, where the quick paths end and the general ones take over.
using System;
using System.Collections.Generic;

static class Program
{
    static void Try(Action action)
    {
        try {
            action();
            Console.WriteLine("no exception");
        } catch (Exception e) {
            Console.WriteLine(e.GetType().Name);
        }
    }

    static void Main()
    {
        int[] numbers = { 1, 2, 3, 4, 5 };
        Array.Copy(numbers, 0, numbers, 1, 4);
        var longs = new long[5];
        Array.Copy(numbers, longs, 5);
        var boxes = new object[5];
        Array.Copy(longs, boxes, 5);
        Array.Clear(boxes, 1, 2);
        Console.WriteLine(string.Join(",", boxes));

        var bytes = new byte[6];
        Buffer.BlockCopy(numbers, 7, bytes, 0, 6);
        Console.WriteLine(BitConverter.ToString(bytes) + " " + Buffer.ByteLength(longs) + " " + Buffer.GetByte(numbers, 8));

        Array grid = Array.CreateInstance(typeof(double), new[] { 2, 3 }, new[] { 5, -1 });
        grid.SetValue(7, 6, 1);
        Console.WriteLine(grid.GetValue(6, 1) + " " + grid.Rank + " " + grid.Length + " " + grid.GetUpperBound(1));
        var copy = new int[2, 2];
        Array.Copy(new[,] { { 1, 2 }, { 3, 4 } }, 1, copy, 0, 3);
        Console.WriteLine(copy[1, 0] + " " + ((double[,])grid).GetLength(1) + " " + ((double[,])grid).GetLowerBound(0) + " " + numbers.GetLength(0));

        IList<string> list = new[] { "c", "a", "b" };
        list[0] = "d";
        Console.WriteLine(list.IndexOf("b") + " " + list.Count + " " + string.Join("", list));
        IReadOnlyList<KeyValuePair<string, int>> pairs = new[] { new KeyValuePair<string, int>("k", 1) };
        foreach (var pair in pairs)
            Console.WriteLine(pair);

        Try(() => Array.Copy(numbers, 3, numbers, 0, 3));
        Try(() => Array.Copy(numbers, -1, numbers, 0, 1));
        Try(() => Array.Copy(null, numbers, 1));
        Try(() => Array.Copy(new object[] { 1 }, new string[1], 1));
        Try(() => Array.Copy(longs, numbers, 1));
        Try(() => Array.Copy(copy, numbers, 1));
        Try(() => Array.Clear(numbers, 4, 2));
        Try(() => Buffer.BlockCopy(boxes, 0, bytes, 0, 1));
        Try(() => numbers.SetValue(1L, 0));
        Try(() => numbers.SetValue("1", 0));
        Try(() => grid.GetValue(0, 0));
        Try(() => copy.GetLength(2));
    }
}

// expect: 1,,,3,4
// expect: 00-02-00-00-00-03 40 2
// expect: 7 2 6 1
// expect: 4 3 5 5
// expect: 2 3 dab
// expect: [k, 1]
// expect: ArgumentException
// expect: ArgumentOutOfRangeException
// expect: ArgumentNullException
// expect: InvalidCastException
// expect: ArrayTypeMismatchException
// expect: RankException
// expect: IndexOutOfRangeException
// expect: ArgumentException
// expect: ArgumentException
// expect: InvalidCastException
// expect: IndexOutOfRangeException
// expect: IndexOutOfRangeException
