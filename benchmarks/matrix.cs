// Loops over arrays of doubles: multiplies matrices, and solves a linear system by elimination.
using System;

static class Program
{
    static double[][] Create(int size, Func<int, int, double> element)
    {
        var matrix = new double[size][];
        for (int i = 0; i < size; i++)
        {
            matrix[i] = new double[size];
            for (int j = 0; j < size; j++)
                matrix[i][j] = element(i, j);
        }
        return matrix;
    }

    static double[][] Multiply(double[][] a, double[][] b)
    {
        int size = a.Length;
        double[][] product = Create(size, (i, j) => 0);
        for (int i = 0; i < size; i++)
        {
            double[] row = product[i];
            for (int k = 0; k < size; k++)
            {
                double factor = a[i][k];
                double[] other = b[k];
                for (int j = 0; j < size; j++)
                    row[j] += factor * other[j];
            }
        }
        return product;
    }

    static void Swap<T>(T[] items, int i, int j)
    {
        T item = items[i];
        items[i] = items[j];
        items[j] = item;
    }

    static double[] Solve(double[][] a, double[] right)
    {
        int size = right.Length;
        for (int column = 0; column < size; column++)
        {
            int pivot = column;
            for (int i = column + 1; i < size; i++)
                if (Math.Abs(a[i][column]) > Math.Abs(a[pivot][column]))
                    pivot = i;
            Swap(a, column, pivot);
            Swap(right, column, pivot);
            for (int i = column + 1; i < size; i++)
            {
                double factor = a[i][column] / a[column][column];
                for (int j = column; j < size; j++)
                    a[i][j] -= factor * a[column][j];
                right[i] -= factor * right[column];
            }
        }
        var solution = new double[size];
        for (int i = size - 1; i >= 0; i--)
        {
            double rest = right[i];
            for (int j = i + 1; j < size; j++)
                rest -= a[i][j] * solution[j];
            solution[i] = rest / a[i][i];
        }
        return solution;
    }

    static void Main(string[] args)
    {
        int size = args.Length > 0 ? int.Parse(args[0]) : 400;
        var random = new Random(3);
        for (int round = 0; round < 5; round++)
        {
            Func<int, int, double> element = (i, j) => random.NextDouble() + (i == j ? 5 : -0.5);
            var right = new double[size];
            for (int i = 0; i < size; i++)
                right[i] = i % 7;
            double norm = 0;
            foreach (double x in Solve(Multiply(Create(size, element), Create(size, element)), right))
                norm += x * x;
            Console.WriteLine("norm {0:F6}", Math.Sqrt(norm));
        }
    }
}

// arguments: 20
// expect: norm 0.530928
// expect: norm 0.525034
// expect: norm 0.536022
// expect: norm 0.532503
// expect: norm 0.572517
