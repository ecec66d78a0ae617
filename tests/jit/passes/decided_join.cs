// The null that an inlined method returns goes straight to the path that handles it, with no second test.
// pass: thread
// removes: phi
using System.Runtime.CompilerServices;

class Program
{
    static int sum;

    static string Find(int key)
    {
        if (key < 0)
            return null;
        sum++;
        return "found";
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Note(string text) { }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(int key)
    {
        string found = Find(key);
        sum *= 3;
        if (found != null)
            Note(found);
    }

    static void Main() { Subject(1); }
}
