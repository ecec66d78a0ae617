// Stack traces, the messages of the runtime's own exceptions, events, and the end of a program that has failed.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.Tracing;
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;
using System.Threading.Tasks;

[EventSource(Name = "Greetings")]
class Greetings : EventSource
{
    public void Hello(int count) => WriteEvent(1, count);
}

class Listener : EventListener
{
    public static bool KnowsRuntime;
    protected override void OnEventSourceCreated(EventSource source) => KnowsRuntime |= source.Name == "System.Runtime";
    protected override void OnEventWritten(EventWrittenEventArgs e) => Console.WriteLine($"{e.EventName} {e.Payload[0]}");
}

static class Program
{
    class Broken<T> { public static int Value; static Broken() => throw new Exception(); }

    static void Try(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine(e.Message); }
    }

    static void Show(Exception e)
    {
        foreach (string line in e.StackTrace.Split('\n'))
            Console.WriteLine(line.Trim().Split(" in ")[0]);
    }

    [MethodImpl(MethodImplOptions.NoInlining), StackTraceHidden]
    static void Hidden() => throw new InvalidOperationException("thrown");

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Thrower<T>(T value) { Hidden(); return 0; }

    static async Task Inner() { await Task.CompletedTask; Thrower(1); }
    static async Task Outer() => await Inner();

    static void Main()
    {
        object list = new List<Broken<int>>(), number = 1;
        Try(() => GC.KeepAlive((Uri)list));
        // expect: Unable to cast object of type 'System.Collections.Generic.List`1[Program+Broken`1[System.Int32]]' to type 'System.Uri'.
        Try(() => GC.KeepAlive((Broken<int>)number));
        // expect: Unable to cast object of type 'System.Int32' to type 'Broken`1[System.Int32]'.
        Try(() => GC.KeepAlive((long?)number));
        // expect: Unable to cast object of type 'System.Int32' to type 'System.Nullable`1[System.Int64]'.
        Try(() => Broken<int>.Value++); // expect: The type initializer for 'Broken`1' threw an exception.
        Try(() => GC.KeepAlive(new int[int.MaxValue])); // expect: Array dimensions exceeded supported range.

        ExceptionDispatchInfo captured = null;
        try { Thrower("a"); }
        catch (Exception e) { captured = ExceptionDispatchInfo.Capture(e); }
        try { captured.Throw(); }
        catch (Exception e) { Show(e); Console.WriteLine(e.TargetSite.Name); }
        // expect: at Program.Thrower[T](T value)
        // expect: at Program.Main()
        // expect: --- End of stack trace from previous location ---
        // expect: at Program.Main()
        // expect: Hidden
        try { Outer().GetAwaiter().GetResult(); }
        catch (Exception e) { Show(e); }
        // expect: at Program.Thrower[T](T value)
        // expect: at Program.Inner()
        // expect: at Program.Outer()
        // expect: at Program.Main()
        Console.WriteLine(new StackFrame().GetMethod().Name); // expect: Main

        using (var source = new Greetings())
        using (var listener = new Listener())
        {
            listener.EnableEvents(source, EventLevel.Verbose);
            source.Hello(2); // expect: Hello 2
            Console.WriteLine(Listener.KnowsRuntime); // expect: True
        }

        AppDomain.CurrentDomain.FirstChanceException += (_, e) => Console.WriteLine("first " + e.Exception.Message);
        AppDomain.CurrentDomain.UnhandledException += (_, e) => Console.WriteLine("unhandled " + e.IsTerminating);
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Console.WriteLine("not reached");
        try { Hidden(); }
        finally { Console.WriteLine("finally"); }
        // expect: first thrown
        // expect: unhandled True
        // expect: finally
        // expect-error: Unhandled exception. System.InvalidOperationException: thrown
        // expect-status: 134
    }
}
