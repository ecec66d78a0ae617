// Ends in C, in the way that its argument names. See crashes.c.
using System;
using System.Runtime.InteropServices;

static class Program
{
    [DllImport("crashes")] static extern void crash(string how);
    [DllImport("libc")] static extern void _exit(int status);

    static void Sleep() { }

    static void Main(string[] words)
    {
        Sleep();
        if (words[0] == "import_exit")
            _exit(8);
        if (words[0] == "print")
            Console.WriteLine("unread");
        crash(words[0]);
    }
}
