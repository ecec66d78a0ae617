// A name in any case leads through a forwarder too.
using System;

static class Program
{
    static void Main()
    {
        Console.WriteLine(Type.GetType("system.ACTION, System.Core", true, true) == typeof(Action)); // expect: True
        Console.WriteLine(Type.GetType("system.ACTION, System.Core", false, false) == null);         // expect: True
    }
}
