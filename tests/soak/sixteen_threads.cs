// Sixteen threads allocate, lock and throw for as many seconds as the argument says, while churn.c keeps changing the
// hooks on them. The totals must come out right, and memory must stay flat. A second argument asks for the figures.
// arguments: 2
using System;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Threading;

class Link
{
    public Link Next;
    public int[] Numbers;
}

class Account
{
    public long Balance;
    public Link Latest;
}

static class Work
{
    const int Length = 20;
    public static readonly Account[] Accounts = Enumerable.Range(0, 5).Select(_ => new Account()).ToArray();
    public static long Caught, CleanedUp, Damaged;

    static Link Build(int length, int mark)
    {
        return length == 0 ? null : new Link { Next = Build(length - 1, mark), Numbers = new[] { mark, length } };
    }

    // What one thread builds, another checks and drops, so some of it grows old.
    static Link Deposit(int amount, Account account, Link list)
    {
        lock (account) {
            account.Balance += amount;
            Link earlier = account.Latest;
            account.Latest = list;
            return earlier;
        }
    }

    static void FailDeeply(int depth, int manner, Account account)
    {
        try {
            if (depth > 0)
                FailDeeply(depth - 1, manner, account);
            lock (account)
                account.Balance += manner == 0 ? throw new InvalidOperationException()
                                 : manner == 1 ? ((int[])null).Length : 1 / depth;
        } finally {
            Interlocked.Increment(ref CleanedUp);
        }
    }

    public static void Round(int number)
    {
        Account account = Accounts[number % Accounts.Length];
        Link list = Deposit(3, account, Build(Length, number));
        int left = list == null ? 0 : Length;
        for (Link link = list; link != null && link.Numbers[0] == list.Numbers[0] && link.Numbers[1] == left; link = link.Next)
            left--;
        Interlocked.Add(ref Damaged, left);
        try {
            FailDeeply(2, number % 3, account);
        } catch (SystemException e) when (e is InvalidOperationException == (number % 3 == 0)) {
            Interlocked.Increment(ref Caught);
        }
    }
}

static class Program
{
    struct Totals { public long Changes, Entered, Left, Unwound, Misread; }
    [DllImport("churn")] static extern void churn_read(out Totals totals);
    [DllImport("churn")] static extern void churn_stop();

    static volatile bool mustStop;
    static long rounds;

    static void Labour()
    {
        long done = 0;
        while (!mustStop)
            Work.Round((int)(done++ % 30000));
        Interlocked.Add(ref rounds, done);
    }

    static long ResidentMegabytes() => long.Parse(File.ReadAllText("/proc/self/statm").Split(' ')[1]) / 256;

    static long HighestMegabytes(int seconds)
    {
        long highest = 0;
        for (int i = 0; i < seconds; i++) {
            Thread.Sleep(1000);
            highest = Math.Max(highest, ResidentMegabytes());
        }
        return highest;
    }

    static void Main(string[] arguments)
    {
        int seconds = int.Parse(arguments[0]);
        Thread[] threads = Enumerable.Range(0, 16).Select(_ => new Thread(Labour)).ToArray();
        foreach (Thread thread in threads)
            thread.Start();
        Totals hooks;
        do {
            Thread.Sleep(10);
            churn_read(out hooks);
        } while (hooks.Unwound == 0 || hooks.Changes < 20);
        long early = HighestMegabytes(seconds / 2), late = HighestMegabytes(seconds - seconds / 2);
        mustStop = true;
        foreach (Thread thread in threads)
            thread.Join();
        churn_stop();
        churn_read(out hooks);

        Console.WriteLine(Work.Accounts.Sum(account => account.Balance) == 3 * rounds); // expect: True
        Console.WriteLine(Work.Caught == rounds && Work.CleanedUp == 3 * rounds);       // expect: True
        Console.WriteLine("{0} {1} {2}", Work.Damaged, hooks.Misread, hooks.Entered - hooks.Left); // expect: 0 0 0
        // A short run may still be filling its nursery.
        Console.WriteLine(late - early <= (seconds < 60 ? 64 : 4)); // expect: True
        if (arguments.Length > 1)
            Console.WriteLine("{0} rounds, {1} changes of hooks, {2} hooked calls; at most {3} MB in the first half, and {4} MB in the second",
                              rounds, hooks.Changes, hooks.Entered, early, late);
    }
}
