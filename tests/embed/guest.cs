// The library that host.c embeds.
using System;
using System.Diagnostics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;

public struct Point {
    public int X, Y;
    public int Sum() => X + Y;
}

public struct Parcel {
    public string Label;
    public Point Place;
    public double Weight;
    public bool IsSent;
}

public static class Parcels {
    [MethodImpl(MethodImplOptions.InternalCall)] static extern Parcel Weigh(Parcel parcel);
    public static Point PlaceOf(Parcel parcel) => parcel.Place;
    public static Parcel Send(Point to, Parcel parcel) => Weigh(new Parcel {
        Label = parcel.Label.Trim() + " for " + to.X + "," + to.Y, Place = to, Weight = parcel.Weight, IsSent = true
    });
}

public abstract class Shape {
    public abstract double Area();
}

public class Square : Shape {
    public double Side;
    public Square(double side) { Side = side > 0 ? side : throw new ArgumentException("no such square"); }
    public override double Area() => Side * Side;
    public override string ToString() => "square of " + Side;
}

public class Mute {
    public override string ToString() => throw new NotSupportedException();
}

public static class Broken {
    static Broken() { throw new FormatException(); }
    public static int Value() => 1;
}

public static class Host {
    [MethodImpl(MethodImplOptions.InternalCall)] public static extern double Scale(float x, long factor);
    [MethodImpl(MethodImplOptions.InternalCall)] public static extern string Shout(string text);
    [MethodImpl(MethodImplOptions.InternalCall)] public static extern int Descend(int depth);
    [MethodImpl(MethodImplOptions.InternalCall)] public static extern void Unbound();
    [DllImport("nowhere")] public static extern int Measure(string text);
}

public static class Guest {
    public static int Add(int a, int b) => a + b;
    public static double Add(double a, double b) => a + b;
    public static int Divide(int a, int b) => a / b;
    public static T Same<T>(T value) => value;
    public static bool IsOdd(sbyte x) => x % 2 != 0;
    public static float Half(float x) => x / 2;

    public static double Mix(sbyte a, ushort b, int c, long d, float e, double f, bool g, byte h, short i, uint j, long k)
        => a + 2.0 * b + 3.0 * c + 4.0 * d + 5.0 * e + 6 * f + (g ? 7 : 0) + 8.0 * h + 9.0 * i + 10.0 * j + 11.0 * k;

    public static void Flip(ref Point p) { p = new Point { X = p.Y, Y = p.X }; }
    public static string Greet(string name) => "hello, " + name;
    public static string Join(string[] words) => string.Join("+", words);
    public static string[] Split(string text) => text.Split(' ');
    public static int[] Reversed(int[] numbers) { var copy = (int[])numbers.Clone(); Array.Reverse(copy); return copy; }
    public static void Collect() { GC.Collect(); GC.WaitForPendingFinalizers(); }

    static WeakReference watched;
    public static void Watch(object target) { watched = new WeakReference(target); }
    public static bool IsWatchedAlive() => watched.IsAlive;

    public static double UseScale() => Host.Scale(1.5f, 1L << 40);
    public static string UseShout(string text) => Host.Shout(text) + "?";
    public static int UseMeasure(string text) { try { return Host.Measure(text); } catch (ArgumentException) { return -1; } }
    public static void UseUnbound() => Host.Unbound();

    static int cleanups;
    public static int Cleanups() => cleanups;
    public static int Descend(int depth) {
        try { return depth > 0 ? Host.Descend(depth - 1) : throw new InvalidOperationException("the bottom"); }
        finally { cleanups++; }
    }
    public static bool SeesItself() => new StackTrace().GetFrame(0).GetMethod().Name == "SeesItself";

    static readonly object gate = new object();
    static long total;
    public static long Total() => total;
    public static void Count(string digits) { int n = int.Parse(digits); lock (gate) total += n; }

    public static void Exit(int status) => Environment.Exit(status);
    public static void FailFast() => Environment.FailFast("no hope");

    public static void ThrowOnThread() {
        var thread = new Thread(() => throw new Exception("on a thread"));
        thread.Start();
        thread.Join();
    }

    class Doomed { ~Doomed() { throw new Exception("in a finalizer"); } }
    public static void ThrowInFinalizer() {
        var thread = new Thread(() => new Doomed());
        thread.Start();
        thread.Join();
        Collect();
    }

    public static void ThrowInPool() {
        ThreadPool.QueueUserWorkItem(_ => throw new Exception("in the pool"));
    }
    public static bool PoolWorks() => System.Threading.Tasks.Task.Run(() => { }).Wait(60000);

    public static int Recurse(int depth) => Recurse(depth + 1) + 1;
}
