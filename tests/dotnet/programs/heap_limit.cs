// Under a hard limit the heap is collected harder, and then refuses; and it recovers when memory is dropped.
// skip-mode: gc-stress first optimised (it fills the heap, and tests nothing of the compiler)
// skip-mode: dotnet (it does not pass all its memory between small and large objects)
using System;
using System.Collections.Generic;

static class Program
{
    const long Limit = 100 << 20;

    static long Fill(List<byte[]> kept, int pieceBytes)
    {
        try
        {
            for (;;)
                kept.Add(new byte[pieceBytes]);
        }
        catch (OutOfMemoryException)
        {
            long filled = (long)kept.Count * pieceBytes;
            kept.Clear();
            return filled;
        }
    }

    static void Main()
    {
        AppContext.SetData("GCHeapHardLimit", (ulong)Limit);
        GC.RefreshMemoryLimit();
        Console.WriteLine(GC.GetGCMemoryInfo().TotalAvailableMemoryBytes == Limit); // expect: True

        // Two thirds of the limit stay alive while several times the limit passes through old space.
        var kept = new List<byte[]>(200000);
        var random = new Random(1);
        for (int i = 0; i < 65000; i++)
            kept.Add(new byte[1000]);
        for (int i = 0; i < 300000; i++)
            kept[random.Next(kept.Count)] = new byte[500 + random.Next(1000)];
        kept.Clear();

        foreach (int pieceBytes in new[] { 1000, 3 << 20, 1000 })
            Console.WriteLine(Fill(kept, pieceBytes) is > Limit / 2 and <= Limit);
        // expect: True
        // expect: True
        // expect: True
    }
}
