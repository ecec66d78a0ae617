// Arrays and generics: a quicksort of integers, a generic merge sort, and the class library's sorts.
using System;
using System.Collections.Generic;

struct Reading : IComparable<Reading>
{
    public int Sensor;
    public long Time;

    public int CompareTo(Reading other) => Sensor != other.Sensor ? Sensor.CompareTo(other.Sensor) : Time.CompareTo(other.Time);
}

class Runner
{
    public int Number;
    public double Seconds;
}

static class Program
{
    static void QuickSort(int[] items, int low, int high)
    {
        while (low < high)
        {
            int pivot = items[low + (high - low) / 2], i = low, j = high;
            while (i <= j)
            {
                while (items[i] < pivot)
                    i++;
                while (items[j] > pivot)
                    j--;
                if (i <= j)
                {
                    int item = items[i];
                    items[i++] = items[j];
                    items[j--] = item;
                }
            }
            QuickSort(items, low, j);
            low = i;
        }
    }

    static void MergeSort<T>(T[] items, T[] scratch, int start, int end) where T : IComparable<T>
    {
        if (end - start < 2)
            return;
        int middle = (start + end) / 2;
        MergeSort(items, scratch, start, middle);
        MergeSort(items, scratch, middle, end);
        for (int left = start, right = middle, i = start; i < end; i++)
            scratch[i] = right == end || (left < middle && items[left].CompareTo(items[right]) <= 0) ? items[left++] : items[right++];
        Array.Copy(scratch, start, items, start, end - start);
    }

    static long Digest<T>(IEnumerable<T> items, Func<T, long> key)
    {
        long digest = 0;
        foreach (T item in items)
            digest = digest * 31 + key(item);
        return digest;
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 500000;
        var random = new Random(7);

        var numbers = new int[count * 3];
        for (int i = 0; i < numbers.Length; i++)
            numbers[i] = random.Next();
        var copy = (int[])numbers.Clone();
        QuickSort(numbers, 0, numbers.Length - 1);
        Array.Sort(copy);
        Console.WriteLine($"integers {Digest(numbers, n => n)} {Digest(copy, n => n)}");

        var readings = new Reading[count];
        for (int i = 0; i < count; i++)
            readings[i] = new Reading { Sensor = random.Next(100), Time = random.Next() };
        MergeSort(readings, new Reading[count], 0, count);
        Console.WriteLine($"readings {Digest(readings, r => r.Time)}");

        var runners = new List<Runner>();
        for (int i = 0; i < count / 2; i++)
            runners.Add(new Runner { Number = i, Seconds = 7200 + random.Next(100000) / 10.0 });
        runners.Sort((a, b) => a.Seconds != b.Seconds ? a.Seconds.CompareTo(b.Seconds) : a.Number - b.Number);
        Console.WriteLine($"runners {Digest(runners, r => r.Number)}");
    }
}

// arguments: 1000
// expect: integers -7829580644001330711 -7829580644001330711
// expect: readings 5820012966006371253
// expect: runners -8478521787930360294
