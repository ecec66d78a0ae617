// A struct with operators: filters a noisy signal through the fast Fourier transform and back.
using System;

struct Complex
{
    public readonly double Re, Im;

    public Complex(double re, double im)
    {
        Re = re;
        Im = im;
    }

    public double Magnitude => Math.Sqrt(Re * Re + Im * Im);
    public static Complex FromAngle(double angle) => new Complex(Math.Cos(angle), Math.Sin(angle));
    public static Complex operator +(Complex a, Complex b) => new Complex(a.Re + b.Re, a.Im + b.Im);
    public static Complex operator -(Complex a, Complex b) => new Complex(a.Re - b.Re, a.Im - b.Im);
    public static Complex operator *(Complex a, double k) => new Complex(a.Re * k, a.Im * k);
    public static Complex operator *(Complex a, Complex b) => new Complex(a.Re * b.Re - a.Im * b.Im, a.Re * b.Im + a.Im * b.Re);
}

static class Program
{
    static void ReverseBitOrder(Complex[] data)
    {
        for (int i = 1, j = 0; i < data.Length; i++)
        {
            int bit = data.Length >> 1;
            for (; (j & bit) != 0; bit >>= 1)
                j ^= bit;
            j |= bit;
            if (i < j)
            {
                Complex swapped = data[i];
                data[i] = data[j];
                data[j] = swapped;
            }
        }
    }

    static void Transform(Complex[] data, bool inverse)
    {
        ReverseBitOrder(data);
        for (int half = 1; half < data.Length; half *= 2)
        {
            Complex step = Complex.FromAngle((inverse ? Math.PI : -Math.PI) / half);
            for (int start = 0; start < data.Length; start += 2 * half)
            {
                var twiddle = new Complex(1, 0);
                for (int k = start; k < start + half; k++)
                {
                    Complex even = data[k], odd = data[k + half] * twiddle;
                    data[k] = even + odd;
                    data[k + half] = even - odd;
                    twiddle *= step;
                }
            }
        }
        if (inverse)
            for (int i = 0; i < data.Length; i++)
                data[i] *= 1.0 / data.Length;
    }

    static void Main(string[] args)
    {
        int frames = args.Length > 0 ? int.Parse(args[0]) : 600;
        var random = new Random(2);
        var signal = new Complex[4096];
        double power = 0;
        for (int frame = 0; frame < frames; frame++)
        {
            for (int i = 0; i < signal.Length; i++)
                signal[i] = new Complex(i % (frame % 50 + 8) + random.NextDouble(), 0);
            Transform(signal, false);
            for (int i = 0; i < signal.Length; i++)
                if (signal[i].Magnitude < 50)
                    signal[i] = default(Complex);
            Transform(signal, true);
            foreach (Complex sample in signal)
                power += sample.Re * sample.Re / signal.Length;
        }
        Console.WriteLine("mean power {0:F5}", power / frames);
    }
}

// arguments: 3
// expect: mean power 27.14171
