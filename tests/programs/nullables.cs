// Nullable values box as their contents, and their operators are lifted.
using System;
using System.Collections.Generic;

struct Named
{
    public string Name;
    public long Number;

    public override string ToString() => Name + Number;
}

static class Program
{
    static string RoundTrip<T>(T? value) where T : struct
    {
        object boxed = value;
        T? back = (T?)boxed;
        var tested = (boxed as T?);
        return $"[{boxed?.GetType().Name} {back.HasValue} {back} {tested} {back.Equals(boxed)} {EqualityComparer<T?>.Default.Equals(value, null)}]";
    }

    static void Check<T>(T value) where T : struct => Console.WriteLine(RoundTrip<T>(value) + RoundTrip<T>(null));

    static void Main()
    {
        Check((byte)200);
        Check(true);
        Check(-5);
        Check(1L << 40);
        Check(2.0);
        Check(3m);
        Check(DayOfWeek.Monday);
        Check(new Named { Name = "n", Number = 7 });

        int?[] numbers = { null, 0, 7 };
        foreach (int? a in numbers)
            foreach (int? b in numbers)
                Console.WriteLine($"{a + b}|{a == b}|{a < b}|{a ?? b ?? -1}|{a * 2L}|{Nullable.Compare(a, b)}");

        Array array = numbers;
        array.SetValue(4, 0);
        array.SetValue(null, 2);
        Console.WriteLine($"{numbers[0]} {array.GetValue(2) == null} {array.GetValue(1).GetType().Name}");
    }
}

// expect: [Byte True 200 200 True False][ False   True True]
// expect: [Boolean True True True True False][ False   True True]
// expect: [Int32 True -5 -5 True False][ False   True True]
// expect: [Int64 True 1099511627776 1099511627776 True False][ False   True True]
// expect: [Double True 2 2 True False][ False   True True]
// expect: [Decimal True 3 3 True False][ False   True True]
// expect: [DayOfWeek True Monday Monday True False][ False   True True]
// expect: [Named True n7 n7 True False][ False   True True]
// expect: |True|False|-1||0
// expect: |False|False|0||-1
// expect: |False|False|7||-1
// expect: |False|False|0|0|1
// expect: 0|True|False|0|0|0
// expect: 7|False|True|0|0|-1
// expect: |False|False|7|14|1
// expect: 7|False|False|7|14|1
// expect: 14|True|False|7|14|0
// expect: 4 True Int32
