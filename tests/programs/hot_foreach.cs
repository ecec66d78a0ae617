// A hot loop keeps its enumerator in registers only if Dispose does not look at it.
// skip-mode: gc-stress optimised (it is about loops that are compiled alone)
using System;
using System.Collections.Generic;

struct Counter : IDisposable
{
    public int Current { get; private set; }
    public Counter GetEnumerator() => this;
    public bool MoveNext() => ++Current < 100000;
    public void Dispose() => Console.WriteLine("disposed at " + Current);
}

static class Program
{
    static void Main()
    {
        long sum = 0;
        try {
            foreach (int n in new Counter())
                sum += 100 / (70000 - n);
        } catch (DivideByZeroException) {
            Console.WriteLine(sum);
        }
        // expect: disposed at 70000
        // expect: 482

        var queue = new Queue<int>();
        for (int i = 0; i < 100000; i++)
            queue.Enqueue(i);
        var rest = queue.GetEnumerator();
        try {
            try {
                while (rest.MoveNext())
                    sum += 100 / (70000 - rest.Current);
            } finally {
                Console.WriteLine(rest.Current);
            }
        } catch (DivideByZeroException) {
            foreach (int n in queue)
                sum += n;
            Console.WriteLine(sum);
        }
        // expect: 70000
        // expect: 4999950964
    }
}
