// A queue of linked nodes that a hot loop keeps short. One stale reference to an early node would keep all the rest.
using System;

class Node
{
    public Node Next;
    public long Value;
}

static class Program
{
    static void Main()
    {
        Node head = new Node(), tail = head;
        long sum = 0, held = 0;
        for (int i = 0; i < 2000000; i++) {
            tail = tail.Next = new Node { Value = i };
            if (i > 1000) {
                sum += head.Value;
                head = head.Next;
            }
            if (i == 1999999)
                held = GC.GetTotalMemory(true);
        }
        Console.WriteLine(sum + " " + (held < 4000000));
    }
}

// skip-mode: gc-stress x86-gc-stress (it allocates too often)
// expect: 1997995502503 True
