// F# Interactive finds ControlledExecution by its name, to stop a loop when the user interrupts it.
using System;
using System.Threading;

class Program
{
    static volatile bool spins;

    static void Main()
    {
        var run = Type.GetType("System.Runtime.ControlledExecution, System.Private.CoreLib")
                      .GetMethod("Run")
                      .CreateDelegate<Action<Action, CancellationToken>>();
        var source = new CancellationTokenSource();
        new Thread(() => { while (!spins) Thread.Yield(); source.Cancel(); }).Start();
        try {
            run(() => { for (;;) spins = true; }, source.Token);
        } catch (OperationCanceledException) {
            Console.WriteLine("stopped"); // expect: stopped
        }
    }
}
