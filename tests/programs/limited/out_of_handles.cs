// The tables of handles and of interned strings throw too when they are full. It is run under `ulimit -v`.
using System;
using System.Runtime.InteropServices;

static class Program
{
    static void Main()
    {
        GCHandle latest = default(GCHandle);
        try {
            for (int i = 0;; i++)
                string.Intern(new string('x', 1000000) + i);
        } catch (OutOfMemoryException) {
            Console.WriteLine("strings"); // expect: strings
        }
        try {
            for (;;)
                latest = GCHandle.Alloc("target");
        } catch (OutOfMemoryException) {
            latest.Free();
        }
        Console.WriteLine(GCHandle.Alloc("handles").Target); // expect: handles
    }
}
