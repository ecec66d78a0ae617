// What Math promises on both architectures: the C library's functions within a few units in the last place, and exact
// results where IEEE 754 defines them or a power of ten has one.
using System;

static class Program
{
    static void Near(string name, double found, double exact)
    {
        if (Math.Abs(BitConverter.DoubleToInt64Bits(found) - BitConverter.DoubleToInt64Bits(exact)) > 3)
            Console.WriteLine($"{name} gives {found:R}");
    }

    static void Main(string[] none)
    {
        double half = none.Length + 0.5;
        Near("Sin", Math.Sin(half), 0.479425538604203);
        Near("Cos", Math.Cos(half), 0.8775825618903728);
        Near("Tan", Math.Tan(half), 0.5463024898437905);
        Near("Asin", Math.Asin(half), 0.5235987755982989);
        Near("Acos", Math.Acos(half), 1.0471975511965979);
        Near("Atan", Math.Atan(half), 0.4636476090008061);
        Near("Sinh", Math.Sinh(half), 0.5210953054937474);
        Near("Cosh", Math.Cosh(half), 1.1276259652063807);
        Near("Tanh", Math.Tanh(half), 0.46211715726000974);
        Near("Asinh", Math.Asinh(half), 0.48121182505960347);
        Near("Atanh", Math.Atanh(half), 0.5493061443340548);
        Near("Exp", Math.Exp(half), 1.6487212707001282);
        Near("Log", Math.Log(half), -0.6931471805599453);
        Near("Log10", Math.Log10(half), -0.3010299956639812);
        Near("Cbrt", Math.Cbrt(half), 0.7937005259840998);
        Near("Sin of a large angle", Math.Sin(2e22 * half), -0.8522008497671888);
        Near("Pow", Math.Pow(20 * half, 23), 1e23);

        int exactCount = 0;
        for (double power = 1; power <= 1e22; power *= 10)
            exactCount += Math.Pow(10, exactCount) == power ? 1 : 0;
        Console.WriteLine($"{exactCount} {Math.Sqrt(half):R} {Math.IEEERemainder(7 * half, 1)} {Math.Round(5 * half)}");
        // expect: 23 0.70710678118654757 -0.5 2
    }
}
