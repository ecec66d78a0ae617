// Litmus tests for the guarantees of .NET's memory model. Each counts the outcomes that the model forbids.
// skip-mode: gc-stress (they need millions of rounds)
using System;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

// What a thread does between storing to its own cell and loading the other thread's.
interface IFence { void Run(ref long scratch); }

struct Barrier : IFence { public void Run(ref long scratch) => Thread.MemoryBarrier(); }
struct InterlockedBarrier : IFence { public void Run(ref long scratch) => Interlocked.MemoryBarrier(); }
struct Read : IFence { public void Run(ref long scratch) => Interlocked.Read(ref scratch); }
struct Increment : IFence { public void Run(ref long scratch) => Interlocked.Increment(ref scratch); }
struct AddNothing : IFence { public void Run(ref long scratch) => Interlocked.Add(ref scratch, 0); }
struct Exchange : IFence { public void Run(ref long scratch) => Interlocked.Exchange(ref scratch, 1); }
struct FailedCompare : IFence { public void Run(ref long scratch) => Interlocked.CompareExchange(ref scratch, 1, -1); }

struct OnLocal : IFence
{
    public void Run(ref long scratch)
    {
        object unshared = null;
        Interlocked.CompareExchange(ref unshared, null, null);
    }
}

class Payload
{
    public int A, B;
    public Payload(int value) { A = B = value; }
}

class Counter
{
    public int Value;
    [MethodImpl(MethodImplOptions.Synchronized)] public void Add() => Value++;
}

static class SlowStart
{
    public static int First, Second;

    static SlowStart()
    {
        First = 1;
        Thread.Sleep(20);
        Second = 2;
    }
}

class Mixed
{
    public int Before;
    public long Whole;
    public double Real;
}

unsafe class Program
{
    // Each test also stops at a deadline, since on a busy machine the two threads seldom run at once.
    const int Rounds = 400000, Milliseconds = 400;
    static int deadline;

    static bool HasTime(int round) => round % 1024 != 0 || Environment.TickCount - deadline < 0;

    static void Together(Action one, Action other)
    {
        deadline = Environment.TickCount + Milliseconds;
        var thread = new Thread(() => other());
        thread.Start();
        one();
        thread.Join();
    }

    const int Batch = 64, Spacing = 16;
    static int arrivals;
    static volatile bool hasLeft;

    static void StoreThenLoad<T>(int[] mine, int[] theirs, bool[] missed) where T : struct, IFence
    {
        long scratch = 0;
        for (int i = 0; i < missed.Length && HasTime(i) && !hasLeft; i++) {
            if (i % Batch == 0) {
                Interlocked.Increment(ref arrivals);
                for (int spins = 0; Volatile.Read(ref arrivals) < 2 * (i / Batch + 1) && !hasLeft; spins++)
                    if (spins > 10000)
                        Thread.Yield();
            }
            mine[i * Spacing] = 1;
            default(T).Run(ref scratch);
            missed[i] = theirs[i * Spacing] == 0;
        }
        hasLeft = true;
    }

    // With a full fence between, the two threads cannot both miss the other's store.
    static int StoreBuffering<T>() where T : struct, IFence
    {
        const int count = Rounds / 4;
        int[] x = new int[count * Spacing], y = new int[count * Spacing];
        bool[] missedX = new bool[count], missedY = new bool[count];
        for (int i = 0; i < count; i++)
            x[i * Spacing + 1] = y[i * Spacing + 1] = 1;
        arrivals = 0;
        hasLeft = false;
        Together(() => StoreThenLoad<T>(x, y, missedY), () => StoreThenLoad<T>(y, x, missedX));
        int both = 0;
        for (int i = 0; i < count; i++)
            both += missedX[i] && missedY[i] ? 1 : 0;
        return both;
    }

    static int data;
    static volatile int flag;
    static long wideFlag;

    // Whoever sees the flag sees what was written before it. The reader's loop would otherwise read `data` once.
    static int MessagePassing(Action<int> publish, Func<long> observe)
    {
        int stale = 0;
        data = flag = 0;
        wideFlag = 0;
        Together(() => {
            for (int i = 1; i < Rounds && HasTime(i); i++) {
                data = i;
                publish(i);
            }
        }, () => {
            for (int i = 1; i < Rounds && HasTime(i); i++)
                stale += observe() > data ? 1 : 0;
        });
        return stale;
    }

    delegate long Reader(ref long place);
    delegate void Writer(ref long place, long value);

    // The two halves of each value that is written are equal.
    static int Tearing(long* place, Reader read, Writer write, int rounds)
    {
        int torn = 0;
        *place = 0;
        Together(() => {
            for (int i = 1; i < rounds && HasTime(i); i++)
                write(ref *place, i * 0x100000001L);
        }, () => {
            for (int i = 1; i < rounds && HasTime(i); i++) {
                long seen = read(ref *place);
                torn += (int)seen != (int)(seen >> 32) ? 1 : 0;
            }
        });
        return torn;
    }

    static long ReadReal(ref long place)
    {
        fixed (long* bits = &place)
            return BitConverter.DoubleToInt64Bits(Volatile.Read(ref *(double*)bits));
    }

    static void WriteReal(ref long place, long value)
    {
        fixed (long* bits = &place)
            Volatile.Write(ref *(double*)bits, BitConverter.Int64BitsToDouble(value));
    }

    static int TearingOfEachKind(long* place, int rounds) =>
        Tearing(place, Volatile.Read, Volatile.Write, rounds) + Tearing(place, ReadReal, WriteReal, rounds) +
        Tearing(place, Thread.VolatileRead, Thread.VolatileWrite, rounds) +
        Tearing(place, Interlocked.Read, (ref long at, long value) => Interlocked.Exchange(ref at, value), rounds);

    static Payload shared;

    // Publishing an object commits its fields, and a reference that was tested is not read again.
    static int Publication()
    {
        int unfinished = 0;
        Together(() => {
            for (int i = 1; i < Rounds && HasTime(i); i++)
                shared = i % 2 == 0 ? null : new Payload(i);
        }, () => {
            for (int i = 1; i < Rounds && HasTime(i); i++) {
                Thread.MemoryBarrier();
                Payload seen = shared;
                unfinished += seen != null && (seen.A == 0 || seen.A != seen.B) ? 1 : 0;
            }
        });
        return unfinished;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void RaiseChosen(byte[] cells, int[] chosen)
    {
        for (int i = 0; i < cells.Length; i++)
            if (chosen[i] != 0)
                cells[i]++;
    }

    // Neither thread writes a cell that it did not choose, even with the value that it had.
    static int SpeculativeWrites()
    {
        const int count = 256, passes = 2 * count + 7;
        var cells = new byte[count];
        int[] even = new int[count], odd = new int[count];
        for (int i = 0; i < count; i++)
            (i % 2 == 0 ? even : odd)[i] = 1;
        Action<int[]> raise = chosen => {
            for (int pass = 0; pass < 10 * passes; pass++)
                RaiseChosen(cells, chosen);
        };
        Together(() => raise(even), () => raise(odd));
        return Array.FindAll(cells, cell => cell != 10 * passes % 256).Length;
    }

    static int Locks()
    {
        const int count = Rounds / 8;
        var counter = new Counter();
        Together(() => {
            for (int i = 0; i < count; i++)
                counter.Add();
        }, () => {
            for (int i = 0; i < count; i++)
                lock (counter)
                    counter.Value++;
        });
        return 2 * count - counter.Value;
    }

    [MethodImpl(MethodImplOptions.NoInlining)] static int SumOfStatics() => SlowStart.First + SlowStart.Second;

    static int StaticConstructor()
    {
        int one = 0, other = 0;
        Together(() => one = SumOfStatics(), () => other = SumOfStatics());
        return 6 - one - other;
    }

    static int Misaligned()
    {
        var mixed = new Mixed();
        fixed (long* whole = &mixed.Whole, wide = &wideFlag, element = new long[1])
        fixed (double* real = &mixed.Real)
            return ((int)whole | (int)wide | (int)element | (int)real) & 7;
    }

    static bool Throws(Writer access)
    {
        try {
            access(ref *(long*)null, 0);
        } catch (NullReferenceException) {
            return true;
        }
        return false;
    }

    static void Main()
    {
        Console.WriteLine(string.Join(" ", StoreBuffering<Barrier>(), StoreBuffering<InterlockedBarrier>(),
            StoreBuffering<Read>(), StoreBuffering<Increment>(), StoreBuffering<AddNothing>(), StoreBuffering<Exchange>(),
            StoreBuffering<FailedCompare>(), StoreBuffering<OnLocal>())); // expect: 0 0 0 0 0 0 0 0

        Console.WriteLine(MessagePassing(i => flag = i, () => flag)); // expect: 0
        Console.WriteLine(MessagePassing(i => Volatile.Write(ref wideFlag, i), () => Volatile.Read(ref wideFlag))); // expect: 0
        Console.WriteLine(MessagePassing(i => Thread.VolatileWrite(ref wideFlag, i), () => Thread.VolatileRead(ref wideFlag))); // expect: 0

        byte* line = (byte*)(((long)Marshal.AllocHGlobal(192) + 63) & ~63L);
        Console.WriteLine(TearingOfEachKind((long*)line, Rounds)); // expect: 0
        // On IA-32 a struct's int64 may be aligned only to four bytes.
        Console.WriteLine(TearingOfEachKind((long*)(line + (IntPtr.Size == 4 ? 28 : 32)), Rounds)); // expect: 0

        Console.WriteLine(string.Join(" ", Publication(), SpeculativeWrites(), Locks(), StaticConstructor(), Misaligned())); // expect: 0 0 0 0 0
        Console.WriteLine(Throws(Volatile.Write) && Throws((ref long at, long value) => Interlocked.Read(ref at))); // expect: True
    }
}
