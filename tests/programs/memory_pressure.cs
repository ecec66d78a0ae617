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
    }
}
