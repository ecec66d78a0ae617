// Four neighbouring floats are scaled by one instruction.
// pass: packs
// adds: vmulps
// needs: avx2
using System.Runtime.CompilerServices;

class Program
{
    struct Colour
    {
        public float R, G, B, A;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static void Subject(Colour[] pixels, int at, float gain)
    {
        Colour old = pixels[at];
        pixels[at] = new Colour { R = old.R * gain, G = old.G * gain, B = old.B * gain, A = old.A * gain };
    }

    static void Main() { Subject(new Colour[1], 0, 2); }
}
