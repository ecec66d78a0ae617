// The child of a fork can lock objects, although another thread was inflating monitors at the time.
// skip-mode: gc-stress (each fork would wait for many collections)
using System;
using System.Runtime.InteropServices;
using System.Threading;

class Program
{
    [DllImport("libc")] static extern int fork();
    [DllImport("libc")] static extern int waitpid(int pid, out int status, int options);
    [DllImport("libc")] static extern uint alarm(uint seconds);
    [DllImport("libc")] static extern void _exit(int status);

    // An object's header has no room for both its hash and its lock.
    static void Inflate()
    {
        var locked = new object();
        lock (locked)
            locked.GetHashCode();
    }

    static void Main()
    {
        Marshal.PrelinkAll(typeof(Program));
        new Thread(() => { while (true) Inflate(); }) { IsBackground = true }.Start();
        int status = 0;
        for (int round = 0; round < 40 && status == 0; round++) {
            int child = fork();
            if (child == 0) {
                alarm(30);
                Inflate();
                _exit(0);
            }
            waitpid(child, out status, 0);
        }
        Console.WriteLine(status); // expect: 0
    }
}
