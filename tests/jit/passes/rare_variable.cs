// A variable that only a throwing path uses is cleared on that path.
// pass: clearing
// follows: zero
using System;
using System.Runtime.CompilerServices;

class Program
{
    struct Message
    {
        public long A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Start(out Message message) { message = new Message(); }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(int count)
    {
        do {
            if (count == 7) {
                Message message;
                Start(out message);
                throw new Exception(message.A.ToString());
            }
        } while (--count > 0);
    }

    static void Main() { Subject(3); }
}
