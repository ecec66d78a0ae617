// A program can supply an assembly that the search does not find, and map the name of a native library.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

static class Program
{
    [DllImport("Numbers.dll")] static extern double cbrt(double x);

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void UsePlugin() => Console.WriteLine(Greeter.Greet());

    static void Main(string[] arguments)
    {
        try {
            UsePlugin();
        } catch (FileNotFoundException) {
            Console.WriteLine("not found"); // expect: not found
        }
        AppDomain.CurrentDomain.AssemblyResolve += (sender, request) => {
            var wanted = new AssemblyName(request.Name);
            Console.WriteLine(wanted.Name + " " + wanted.Version); // expect: Plugin 1.2.3.4
            return Assembly.LoadFile(arguments[0]);
        };
        UsePlugin();
        // expect: module initializer
        // expect: from the plugin
        Console.WriteLine(cbrt(8)); // expect: 2
    }
}
