// System.Numerics.Vector3: a flock in which each bird steers by its neighbours.
using System;
using System.Linq;
using System.Numerics;

static class Program
{
    const float Sight = 36, Crowding = 4, Step = 0.125f;
    static uint state = 1;

    static float Next()
    {
        state = state * 1664525 + 1013904223;
        return (state >> 24) / 8f - 16;
    }

    // Runtimes add up a dot product in different orders. On a grid, the sum is exact in any.
    static Vector3 Snap(Vector3 v) => new Vector3((int)(v.X * 16), (int)(v.Y * 16), (int)(v.Z * 16)) / 16;

    static Vector3 Steer(Vector3 position, Vector3[] positions, Vector3[] velocities)
    {
        Vector3 centre = Vector3.Zero, heading = Vector3.Zero, escape = Vector3.Zero;
        int seen = 0;
        for (int i = 0; i < positions.Length; i++)
        {
            Vector3 offset = positions[i] - position;
            float distance = offset.LengthSquared();
            if (distance > Sight)
                continue;
            centre += offset;
            heading += velocities[i];
            seen++;
            if (distance < Crowding)
                escape -= offset;
        }
        return (centre * 0.25f + heading * 0.125f) / new Vector3(seen) + escape - position * 0.0625f;
    }

    static void Main(string[] args)
    {
        int count = args.Length > 0 ? int.Parse(args[0]) : 800;
        Vector3[] positions = Enumerable.Range(0, count).Select(i => new Vector3(Next(), Next(), Next())).ToArray();
        Vector3[] velocities = positions.Select(position => Vector3.Cross(position, Vector3.UnitY) / 4).ToArray();
        Vector3 limit = new Vector3(6);
        for (int tick = 0; tick < 100; tick++)
        {
            for (int i = 0; i < count; i++)
                velocities[i] = Vector3.Clamp(velocities[i] + Steer(positions[i], positions, velocities), -limit, limit);
            for (int i = 0; i < count; i++)
                positions[i] = Snap(positions[i] + velocities[i] * Step);
        }
        Console.WriteLine($"spread: {positions.Sum(position => (long)(position.LengthSquared() * 256))}");
    }
}

// arguments: 20
// expect: spread: 2602607
