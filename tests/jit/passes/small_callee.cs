// A small method is inlined.
// pass: inline
// removes: call
using System.Runtime.CompilerServices;

class Program
{
    static bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static int Subject(char letter)
    {
        return IsDigit(letter) ? letter - '0' : -1;
    }

    static void Main() { Subject('7'); }
}
