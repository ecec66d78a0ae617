// Small objects that own much native memory are collected as if they were large.
// skip-mode: gc-stress (it collects anyway)
using System;

class Owner
{
    const long Bytes = 10 << 20;
    public static int Freed;
    public Owner() { GC.AddMemoryPressure(Bytes); }
    ~Owner() { GC.RemoveMemoryPressure(Bytes); Freed++; }

    static void Main()
    {
        for (int i = 0; i < 100; i++) {
            GC.KeepAlive(new Owner());
            GC.WaitForPendingFinalizers();
        }
        Console.WriteLine(Freed > 75); // expect: True

        // Pressure that the program itself removes, at once or in waves, is not worth a collection each time.
        int before = GC.CollectionCount(2);
        for (int i = 0; i < 1000; i++) {
            for (int j = 0; j <= i % 5; j++)
                GC.AddMemoryPressure(10 * Bytes);
            GC.RemoveMemoryPressure(10 * Bytes * (i % 5 + 1));
        }
        Console.WriteLine(before > 0 && GC.CollectionCount(2) - before < 10); // expect: True
    }
}
