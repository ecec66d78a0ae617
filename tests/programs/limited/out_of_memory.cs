// A full heap throws, and the program can carry on once it lets go. It is run under `ulimit -v`.
using System;
using System.Collections.Generic;

static class Program
{
    static readonly List<byte[]> Hoard = new List<byte[]>();

    static void Main()
    {
        foreach (int size in new[] { 1000, 1000000, 1000 })
            try
            {
                for (;;)
                    Hoard.Add(new byte[size]);
            }
            catch (OutOfMemoryException)
            {
                long megabytes = (long)Hoard.Count * size >> 20;
                Hoard.Clear();
                Console.WriteLine(megabytes > 150 ? "full" : "refused at " + megabytes + " MB");
            }
    }
}

// expect: full
// expect: full
// expect: full
