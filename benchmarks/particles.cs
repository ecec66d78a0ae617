// Objects that die at once: a fountain of particles, written with an immutable vector class, tuples and boxes.
using System;
using System.Collections.Generic;

sealed class Point
{
    public Point(double x, double y)
    {
        X = x;
        Y = y;
    }

    public double X { get; }
    public double Y { get; }

    public Point Plus(Point other) => new Point(X + other.X, Y + other.Y);
    public Point Times(double factor) => new Point(X * factor, Y * factor);
}

sealed class Particle
{
    static readonly Point Gravity = new Point(0, -9.8);

    public Point Position, Velocity;
    public int Age;

    public Particle After(double dt)
    {
        Point velocity = Velocity.Plus(Gravity.Plus(Velocity.Times(-0.1)).Times(dt));
        if (Position.Y < 0 && velocity.Y < 0)
            velocity = new Point(velocity.X, -0.6 * velocity.Y);
        return new Particle { Position = Position.Plus(velocity.Times(dt)), Velocity = velocity, Age = Age + 1 };
    }
}

static class Program
{
    static Tuple<int, int> Cell(Point point) => Tuple.Create((int)(point.X * 2), (int)(point.Y * 2));

    static long Weigh(params object[] values)
    {
        long weight = 0;
        foreach (object value in values)
            weight += value is int ? (int)value : (long)(double)value;
        return weight;
    }

    static void Main(string[] args)
    {
        int frames = args.Length > 0 ? int.Parse(args[0]) : 8000;
        var random = new Random(11);
        var particles = new List<Particle>();
        long total = 0;
        for (int frame = 0; frame < frames; frame++)
        {
            var next = new List<Particle>();
            for (int i = 0; i < 5; i++)
                next.Add(new Particle { Position = new Point(0, 0), Velocity = new Point(random.NextDouble() * 4, 8 + random.NextDouble() * 4) });
            foreach (Particle particle in particles)
            {
                if (particle.Age < 200)
                    next.Add(particle.After(0.02));
                Tuple<int, int> cell = Cell(particle.Position);
                total += Weigh(cell.Item1, cell.Item2, particle.Velocity.X);
            }
            particles = next;
        }
        Console.WriteLine($"{particles.Count} particles, total {total}");
    }
}

// arguments: 50
// expect: 250 particles, total 38800
