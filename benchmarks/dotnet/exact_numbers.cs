// Loans repaid in decimal, and BigInteger for digits of e, primality tests and exact fractions.
using System.Globalization;
using System.Numerics;

var random = new Random(13);
var checksum = new Checksum();

for (int round = Workload.Rounds(args, 93); round > 0; round--)
{
    for (int loan = 0; loan < 400; loan++)
        checksum.Add(TotalInterest(random.Next(50_000, 900_000), random.Next(150, 900) / 10_000m, months: 240).ToString(CultureInfo.InvariantCulture));

    var (numerator, denominator) = SeriesOfE(0, 1500);
    checksum.Add((BigInteger.Pow(10, 4000) * (numerator + denominator) / denominator).ToString());

    var candidate = BigInteger.One << 383 | (BigInteger)random.NextInt64() << 1 | 1;
    while (!IsProbablePrime(candidate))
        candidate += 2;
    checksum.Add(candidate.ToByteArray());

    var harmonic = new Fraction(0, 1);
    for (int n = 1; n <= 500; n++)
        harmonic += new Fraction(1, n);
    checksum.Add((long)(BigInteger.Parse(harmonic.Numerator.ToString()) % 1_000_000_007));
}
Console.WriteLine(checksum);

static decimal TotalInterest(decimal balance, decimal yearlyRate, int months)
{
    decimal rate = yearlyRate / 12, growth = 1, total = 0;
    for (int month = 0; month < months; month++)
        growth *= 1 + rate;
    decimal payment = Math.Round(balance * rate * growth / (growth - 1), 2);
    while (balance > 0)
    {
        decimal interest = Math.Round(balance * rate, 2, MidpointRounding.AwayFromZero);
        balance -= Math.Min(payment - interest, balance);
        total += interest;
    }
    return total;
}

// Sums the terms after the first by binary splitting.
static (BigInteger, BigInteger) SeriesOfE(int from, int to)
{
    if (to - from == 1)
        return (1, to);
    var (p1, q1) = SeriesOfE(from, (from + to) / 2);
    var (p2, q2) = SeriesOfE((from + to) / 2, to);
    return (p1 * q2 + p2, q1 * q2);
}

static bool IsProbablePrime(BigInteger n)
{
    int[] primes = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29];
    return primes.All(prime => !(n % prime).IsZero) && primes.Take(3).All(witness => BigInteger.ModPow(witness, n - 1, n).IsOne);
}

readonly record struct Fraction(BigInteger Numerator, BigInteger Denominator)
{
    public static Fraction operator +(Fraction a, Fraction b)
    {
        BigInteger top = a.Numerator * b.Denominator + b.Numerator * a.Denominator, bottom = a.Denominator * b.Denominator;
        var common = BigInteger.GreatestCommonDivisor(top, bottom);
        return new(top / common, bottom / common);
    }
}
