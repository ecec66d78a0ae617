// Of the objects that die together, those with critical finalizers are finalized last.
using System;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;

class Resource : CriticalFinalizerObject
{
    public bool IsClosed;

    ~Resource() { IsClosed = true; }
}

class Writer
{
    public static int Flushed, TooLate;
    public Resource Resource;

    ~Writer()
    {
        if (Resource.IsClosed)
            TooLate++;
        else
            Flushed++;
    }
}

static class Program
{
    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Abandon()
    {
        var early = new Resource();
        new Writer().Resource = early;
        new Writer().Resource = new Resource();
    }

    static void Main()
    {
        for (int i = 0; i < 50; i++)
            Abandon();
        var survivor = new object();
        GC.Collect();
        GC.WaitForPendingFinalizers();
        Console.WriteLine($"{Writer.Flushed > 90} {Writer.TooLate} {GC.GetGeneration(survivor) > 0}");
    }
}

// expect: True 0 True
