// As on Mono, ProcessExit is raised and then every object is finalized, reachable or not.
using System;

class Noisy
{
    public static Noisy Kept, Suppressed;

    ~Noisy() => Console.WriteLine("finalized, " + Environment.HasShutdownStarted);

    static int Main()
    {
        Kept = new Noisy();
        GC.SuppressFinalize(Suppressed = new Noisy());
        GC.Collect();
        AppDomain.CurrentDomain.ProcessExit += delegate { Console.WriteLine("exiting"); };
        return 3;
    }
}

// expect: exiting
// expect: finalized, True
// expect-status: 3
