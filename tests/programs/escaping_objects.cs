// An allocation may be removed only if nothing can tell: these objects escape late, rarely or by their identity.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;

class Box
{
    public int Value;
    public Box Next;

    public Box(int value, Box next = null)
    {
        Value = value;
        Next = next;
    }
}

class Carrier : Exception
{
    public Box Load;
}

interface ICounter
{
    int Increment();
}

struct Counter : ICounter
{
    int count;

    public int Increment() => ++count;
}

static class Program
{
    const int Rounds = 3000;
    static Box leaked;

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Bump(ref int value) => value++;

    static int Rarely(int i)
    {
        var box = new Box(i);
        if (i % 1000 == 999)
            leaked = box;
        box.Value += 5;
        return box.Value + (leaked?.Value ?? 0);
    }

    static int ThroughAnother(int i)
    {
        var inner = new Box(i);
        var outer = new Box(1, inner);
        if (i % 7 == 0)
            leaked = outer.Next;
        leaked.Value++;
        return inner.Value;
    }

    static int CarriedRound(int i)
    {
        Box previous = new Box(0), current = previous;
        for (int step = 0; step < i % 5; step++)
        {
            previous = current;
            current = new Box(previous.Value + i);
            previous.Value++;
        }
        return current.Value * 3 + previous.Value + (current == previous ? 1000 : 0);
    }

    static int Merged(int i)
    {
        Box a = new Box(1), b = new Box(2), chosen = i % 3 == 0 ? a : i % 3 == 1 ? b : null;
        if (chosen != null)
            chosen.Value += i;
        return a.Value * 7 + b.Value;
    }

    static int FreshEachTime(int i)
    {
        int sum = 0;
        for (int step = 0; step < 3; step++)
        {
            var cells = new int[3];
            cells[(i + step) % 3] += step;
            sum = sum * 10 + cells[0] + 2 * cells[2];
        }
        return sum;
    }

    static int SeenByHandler(int i)
    {
        var box = new Box(1);
        try
        {
            box.Value = 2;
            box.Value = 100 / (i % 100);
            if (i % 100 == 1)
                throw new Carrier { Load = box };
        }
        catch (Carrier e)
        {
            e.Load.Value++;
        }
        catch (DivideByZeroException)
        {
            box.Value *= 3;
        }
        return box.Value;
    }

    static int ByFieldAddress(int i)
    {
        var box = new Box(i);
        Bump(ref box.Value);
        return box.Value;
    }

    static int Boxes(int i)
    {
        var counter = new Counter();
        ICounter first = counter, same = first, second = counter;
        first.Increment();
        object number = i, other = i;
        return same.Increment() * 100 + second.Increment() * 10 + counter.Increment() + (number == other ? 1000 : 0) + (number.Equals(other) ? (int)number : 0);
    }

    static int Closures(int i)
    {
        int captured = i;
        Func<int> next = () => ++captured;
        captured += next() + next();
        foreach (int item in (IEnumerable<int>)new List<int> { 1, 2 })
            captured += item * next();
        return captured;
    }

    static int Identity(int i)
    {
        var box = new Box(i);
        lock (box)
            return box.GetHashCode() == RuntimeHelpers.GetHashCode(box) && box.GetType() == typeof(Box) ? box.Value : -1;
    }

    static void Main()
    {
        foreach (Func<int, int> test in new Func<int, int>[] { Rarely, ThroughAnother, CarriedRound, Merged, FreshEachTime, SeenByHandler, ByFieldAddress, Boxes, Closures, Identity })
        {
            int digest = 0;
            for (int i = 0; i < Rounds; i++)
                digest = digest * 31 + test(i);
            Console.WriteLine($"{test.Method.Name} {digest}");
        }
    }
}

// expect: Rarely 649507608
// expect: ThroughAnother 881401211
// expect: CarriedRound -1015474976
// expect: Merged -320833112
// expect: FreshEachTime 883246080
// expect: SeenByHandler 2109264768
// expect: ByFieldAddress -1690609316
// expect: Boxes -1530099620
// expect: Closures -1896291848
// expect: Identity 1192390108
