// A method that is running when a hook comes: between two runs of a hot loop, and inside one.
// skip-mode: optimised x86-optimised (Main then inlines from the start)
using System;

static class Program
{
    static int Tiny(int n) => n + 1;
    static int Reserved(int n) => n + 1;

    static void Main()
    {
        int sum = 0;
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 50000; i++)
                sum = Tiny(sum);
            Console.WriteLine(Control.Enters());
            if (round == 0)
                Control.Attach("count", "Program::Tiny");
        }
        // expect: 0
        // expect: 50000

        Control.Attach("reserve", "Program::Reserved");
        for (int i = 0; i < 50000; i++) {
            if (i == 40000)
                Control.Attach("count", "Program::Reserved");
            sum = Reserved(sum);
        }
        Console.WriteLine($"{Control.Enters()} {sum}");
        // expect: 10000 150000
    }
}
