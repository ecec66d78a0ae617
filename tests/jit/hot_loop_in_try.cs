// A loop that is optimised while it runs keeps up to date the variables that the handlers round it read.
// expect: filter 50000
// expect: finally 1249975000
// expect: after 50000
// expect: left 30001 30000
using System;

class Program
{
    struct Counter
    {
        public int Count;

        public void Step() { Count++; }
    }

    static bool Report(int steps)
    {
        Console.WriteLine("filter " + steps);
        return true;
    }

    static void Throwing(int[] numbers)
    {
        Counter readLater = new Counter(), unread = new Counter();
        int readByFilter = 0;
        long readByFinally = 0;
        try {
            try {
                for (int i = 0;; i++) {
                    readByFinally += numbers[i] + unread.Count;
                    readByFilter++;
                    readLater.Step();
                    unread.Step();
                }
            } finally {
                Console.WriteLine("finally " + readByFinally);
            }
        } catch (IndexOutOfRangeException) when (Report(readByFilter)) {
        }
        Console.WriteLine("after " + readLater.Count);
    }

    static void Leaving()
    {
        var readAtTarget = new Counter();
        int readByFinally = 0, seen = 0;
        try {
            for (;; readByFinally++) {
                readAtTarget.Step();
                if (readAtTarget.Count > 30000)
                    goto left;
            }
        } finally {
            seen = readByFinally;
        }
    left:
        Console.WriteLine("left " + readAtTarget.Count + " " + seen);
    }

    static void Main()
    {
        Throwing(new int[50000]);
        Leaving();
    }
}
