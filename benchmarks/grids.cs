// Two-dimensional arrays: heat spreading through a plate of floats, and the game of life on bytes.
using System;

static class Program
{
    const int Side = 200;

    static double Diffuse(int steps)
    {
        float[,] plate = new float[Side, Side], next = new float[Side, Side];
        for (int x = 0; x < Side; x++)
            plate[0, x] = next[0, x] = 128;
        for (int step = 0; step < steps; step++)
        {
            for (int y = 1; y < plate.GetLength(0) - 1; y++)
                for (int x = 1; x < plate.GetLength(1) - 1; x++)
                    next[y, x] = 1 + 0.25f * (plate[y - 1, x] + plate[y + 1, x] + plate[y, x - 1] + plate[y, x + 1]);
            float[,] previous = plate;
            plate = next;
            next = previous;
        }
        double total = 0;
        foreach (float temperature in plate)
            total += temperature;
        return total / plate.Length;
    }

    static int CountNeighbours(byte[,] cells, int y, int x)
    {
        int count = -cells[y, x];
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                count += cells[(y + dy + Side) % Side, (x + dx + Side) % Side];
        return count;
    }

    static int Live(int generations)
    {
        var random = new Random(4);
        var cells = new byte[Side, Side];
        for (int i = 0; i < Side * Side / 3; i++)
            cells[random.Next(Side), random.Next(Side)] = 1;
        int population = 0;
        for (int generation = 0; generation < generations; generation++)
        {
            var next = new byte[Side, Side];
            population = 0;
            for (int y = 0; y < Side; y++)
                for (int x = 0; x < Side; x++)
                {
                    int neighbours = CountNeighbours(cells, y, x);
                    if (neighbours == 3 || (neighbours == 2 && cells[y, x] == 1))
                    {
                        next[y, x] = 1;
                        population++;
                    }
                }
            cells = next;
        }
        return population;
    }

    static void Main(string[] args)
    {
        int steps = args.Length > 0 ? int.Parse(args[0]) : 200;
        Console.WriteLine("mean temperature {0:F3}", Diffuse(steps * 8));
        Console.WriteLine("population {0}", Live(steps));
    }
}

// arguments: 2
// expect: mean temperature 17.130
// expect: population 11072
