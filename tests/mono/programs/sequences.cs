// Searching and summing integers, default comparers, and reading lines.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

static class Program
{
    static string Outcome(Func<int> compute)
    {
        try {
            return compute().ToString();
        } catch (Exception e) {
            return e.GetType().Name;
        }
    }

    static void Main()
    {
        var random = new Random(6);
        int digest = 0;
        for (int length = 1; length < 20; length++) {
            int[] numbers = Enumerable.Range(0, length).Select(_ => random.Next(-9, 10)).ToArray();
            var list = new List<int>(numbers.Concat(new[] { 99 }));
            list.RemoveAt(length);
            digest = digest * 31 + numbers.Sum() + 3 * list.Min() + 5 * list.Max() + 7 * list.IndexOf(99) + 11 * Array.IndexOf(numbers, numbers[length - 1], length / 2);
        }
        Console.WriteLine(digest);
        Console.WriteLine(Outcome(new[] { int.MaxValue, 1, -5 }.Sum) + " " + Outcome(new[] { int.MaxValue, -5, 1 }.Sum) + " " + Outcome(new int[0].Max));
        Console.WriteLine(string.Join(" ", EqualityComparer<string>.Default.GetType().Name, EqualityComparer<byte>.Default.GetType().Name,
                                      EqualityComparer<int?>.Default.GetType().Name, Comparer<long>.Default.GetType().Name, Comparer<object>.Default.GetType().Name));
        Console.WriteLine(StringComparer.OrdinalIgnoreCase.GetHashCode("aZ{") + " " + StringComparer.OrdinalIgnoreCase.GetHashCode("\u00e9") + " " + "plain".Normalize());

        string text = "one\ntwo\r\n\n\r\nthree\rfour\n" + new string('x', 3000) + "\r\nlast";
        var reader = new StreamReader(new MemoryStream(Encoding.UTF8.GetBytes(text)));
        for (string line; (line = reader.ReadLine()) != null;)
            Console.Write(line.Length + ",");
        reader.Close();
        Console.WriteLine(Outcome(() => reader.ReadLine().Length));
    }
}

// expect: -1282697760
// expect: OverflowException 2147483643 InvalidOperationException
// expect: GenericEqualityComparer`1 ByteEqualityComparer NullableEqualityComparer`1 GenericComparer`1 ObjectComparer`1
// expect: -218296469 -1073055591 plain
// expect: 3,3,0,0,5,4,3000,4,ObjectDisposedException
