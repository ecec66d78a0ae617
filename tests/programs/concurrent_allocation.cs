// Hot, optimised code on several threads allocates and stores, and is stopped for collections at any instruction.
// skip-mode: gc-stress (too many objects)
using System;
using System.Linq;
using System.Threading;

class Item
{
    public int Number;
}

struct Couple
{
    public Item First;
    public long Number;
    public int[] Second;
}

class Shelf
{
    public Item Item;
    public Couple Couple;
}

static class Program
{
    const int Size = 20000, Steps = 1000000;

    static Couple Make(int number) => new Couple { First = new Item { Number = number }, Number = number, Second = new[] { number } };
    static bool IsWhole(ref Couple couple) => couple.First == null || (couple.First.Number == couple.Number && couple.Second[0] == couple.Number);

    static int CountDamage()
    {
        var items = new Item[Size];
        var couples = new Couple[Size];
        Shelf[] shelves = Array.ConvertAll(items, _ => new Shelf());
        int damaged = 0;
        for (int step = 0; step < Steps; step++)
        {
            int i = step * 67 % Size;
            Shelf shelf = shelves[i];
            if (step >= Size && (items[i].Number != step - Size || shelf.Item.Number != i || !IsWhole(ref couples[i]) || !IsWhole(ref shelf.Couple)))
                damaged++;
            items[i] = new Item { Number = step };
            Interlocked.Exchange(ref shelf.Item, new Item { Number = i });
            couples[i] = Make(step);
            shelf.Couple = Make(-step);
        }
        return damaged;
    }

    static void Main()
    {
        var damage = new int[3];
        Thread[] threads = Enumerable.Range(0, damage.Length).Select(n => new Thread(() => damage[n] = CountDamage())).ToArray();
        Array.ForEach(threads, thread => thread.Start());
        while (threads.Any(thread => !thread.Join(1)))
            GC.Collect(0);
        Console.WriteLine("damaged: " + string.Join(" ", damage));
    }
}

// expect: damaged: 0 0 0
