// What hosts.c embeds.
using System;
using System.Runtime.CompilerServices;
using System.Threading;

public struct Names
{
    public string First, Second;
}

public static class Guest
{
    static volatile int rounds;
    static object garbage;
    static WeakReference watched;

    [MethodImpl(MethodImplOptions.InternalCall)]
    static extern bool Inspect(string text);

    public static void StartCollecting()
    {
        new Thread(() => {
            for (;; rounds++) {
                for (int i = 0; i < 50; i++)
                    garbage = new string('x', 20);
                GC.Collect(rounds % 4 == 0 ? 1 : 0);
                Thread.Sleep(1);
            }
        }) { IsBackground = true }.Start();
    }

    public static string Name(int number) => "name " + number;
    public static Names Both() => new Names { First = Name(1), Second = Name(2) };
    public static void Give(out string name) => name = Name(3);
    public static string[] List() => new[] { Name(4) };
    public static bool PassOut() => Inspect(Name(5));

    public static object Watched()
    {
        var made = new byte[100];
        watched = watched ?? new WeakReference(made);
        return made;
    }

    public static bool IsWatchedAlive() => watched.IsAlive;
    public static int Rounds() => rounds;
    public static int Length(string text) => text.Length;
    public static int Recurse(int depth) => Recurse(depth + 1) + 1;
    public static int Add(int a, int b) => a + b;
    public static int Multiply(int a, int b) => a * b;
}
