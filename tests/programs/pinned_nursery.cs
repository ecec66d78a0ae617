// Allocation goes on, and lists stay whole, while 200,000 pinned objects leave only small gaps in the nursery.
// skip-mode: gc-stress (it needs hundreds of thousands of allocations)
using System;
using System.Runtime.InteropServices;

class Wide
{
    public long A, B, C, D, E, F, G, H;
    public int[] Payload;
    public Wide Next;
}

static class Program
{
    static void Main()
    {
        // The gaps between the pins fit a payload, but not a Wide.
        var pins = new GCHandle[200000];
        for (int i = 0; i < pins.Length; i++)
        {
            pins[i] = GCHandle.Alloc(new byte[40], GCHandleType.Pinned);
            GC.KeepAlive(new byte[32]);
        }
        Wide list = null;
        for (int i = 1; i <= 20; i++)
            list = new Wide { Next = list, Payload = new[] { i } };
        for (int i = 0; i < 300000; i++)
            GC.KeepAlive(new[] { -1 });
        long sum = 0;
        for (; list != null; list = list.Next)
            sum += list.Payload[0];
        Console.WriteLine(sum); // expect: 210
    }
}
