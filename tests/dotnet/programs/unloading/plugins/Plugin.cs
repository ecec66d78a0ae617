using System;
using System.Collections.Generic;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

public struct Point(int x, string name)
{
    public int X = x;
    public string Name = name;
}

public class Marked : IMarker;
public class Unmarked;
public class Failure() : Exception("failed");
public interface IPrivate;
public delegate int Callback(int value);

public class Broken
{
    public static readonly int Value;
    static Broken() => throw new Failure();
}

public class Plugin : IPlugin
{
    static readonly Plugin first = new();
    static List<Point> points = [];
    [ThreadStatic] static Marked perThread;
    static int calls;
    static ReadOnlySpan<byte> Data => [1, 2, 3, 4, 5, 6, 7, 8];

    [DllImport("libc")] static extern int abs(int value);
    [MethodImpl(MethodImplOptions.Synchronized)] static int Count() => ++calls;
    static int Negate(int value) => -value;
    static Point Moved(Point point) => new(point.X + 1, point.Name);
    [MethodImpl(MethodImplOptions.NoInlining)] static void Fail() => throw new Failure();

    // Uses each kind of thing that the runtime makes for a type or a method.
    public int Work(int count)
    {
        perThread ??= new Marked();
        points = [new(count, count.ToString())];
        int sum = 0;
        for (int i = 0; i < count; i++)
            sum += Shared.Apply(Negate, Converter.Twice(i)) + 2 * i + Data[i & 7] - (i & 7);
        sum += new Dictionary<Marked, Point> { [perThread] = points[0] }.Values.Sum(p => p.Name.Length - p.X.ToString().Length);
        sum += new Converter().Name<Point>().Length - "Point".Length;
        sum += ((IComparer<Marked>)Comparer<object>.Create((_, _) => 0)).Compare(perThread, perThread);
        sum += (object)"text" is IPrivate || (object)new Unmarked() is IMarker || (object)perThread is not IMarker ? 1 : 0;
        sum += ((Point)typeof(Plugin).GetMethod(nameof(Moved), BindingFlags.NonPublic | BindingFlags.Static).Invoke(null, [new Point(-1, "")])).X;
        Callback callback = Negate;
        unsafe { sum += ((delegate* unmanaged<int, int>)Marshal.GetFunctionPointerForDelegate(callback))(3) + abs(-3); }
        GC.KeepAlive(callback);
        try { sum += Broken.Value; } catch (TypeInitializationException) { }
        return sum + Count() - calls;
    }

    public object Make(string what)
    {
        switch (what) {
        case "object": return new Marked();
        case "box": return new Point(1, null).X + 1 is 2 ? new Point(2, null) : null;
        case "array": return new Marked[0];
        case "generic": return new List<Marked>();
        case "type": return typeof(Marked);
        case "method": return typeof(Array).GetMethod("Empty").MakeGenericMethod(typeof(Marked));
        case "assembly": return typeof(Marked).Assembly;
        case "delegate": return new Func<int, int>(Negate);
        case "expression": return Expression.Lambda<Func<object>>(Expression.New(typeof(Marked))).Compile();
        case "trace":
            try { return ((string)null).Length; } catch (NullReferenceException e) { return e; }
        case "frame":
            return new Action<Action>(inside => { calls = 42; inside(); Console.WriteLine($"{calls} {points.Count}"); });
        default: return null;
        }
    }
}
