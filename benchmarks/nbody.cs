// Floating point on small objects: a cluster of stars under gravity, by leapfrog steps.
using System;

class Star
{
    public double X, Y, Z, Vx, Vy, Vz, Mass;
}

class Cluster
{
    const double Softening = 0.01;
    readonly Star[] stars;

    public Cluster(int count, Random random)
    {
        stars = new Star[count];
        for (int i = 0; i < count; i++)
        {
            var star = new Star { X = random.NextDouble() - 0.5, Y = random.NextDouble() - 0.5, Z = random.NextDouble() - 0.5 };
            star.Vx = -star.Y;
            star.Vy = star.X;
            star.Mass = (0.5 + random.NextDouble()) / count;
            stars[i] = star;
        }
    }

    public void Advance(double dt)
    {
        for (int i = 0; i < stars.Length; i++)
        {
            Star a = stars[i];
            for (int j = i + 1; j < stars.Length; j++)
            {
                Star b = stars[j];
                double dx = b.X - a.X, dy = b.Y - a.Y, dz = b.Z - a.Z;
                double squared = dx * dx + dy * dy + dz * dz + Softening;
                double pull = dt / (squared * Math.Sqrt(squared));
                a.Vx += dx * b.Mass * pull;
                a.Vy += dy * b.Mass * pull;
                a.Vz += dz * b.Mass * pull;
                b.Vx -= dx * a.Mass * pull;
                b.Vy -= dy * a.Mass * pull;
                b.Vz -= dz * a.Mass * pull;
            }
        }
        foreach (Star star in stars)
        {
            star.X += star.Vx * dt;
            star.Y += star.Vy * dt;
            star.Z += star.Vz * dt;
        }
    }

    public double KineticEnergy()
    {
        double energy = 0;
        foreach (Star star in stars)
            energy += 0.5 * star.Mass * (star.Vx * star.Vx + star.Vy * star.Vy + star.Vz * star.Vz);
        return energy;
    }
}

static class Program
{
    static void Main(string[] args)
    {
        int steps = args.Length > 0 ? int.Parse(args[0]) : 60000;
        var cluster = new Cluster(48, new Random(1));
        for (int step = 0; step < steps; step++)
            cluster.Advance(0.0001);
        Console.WriteLine("kinetic energy {0:F9}", cluster.KineticEnergy());
    }
}

// arguments: 200
// expect: kinetic energy 0.085022655
