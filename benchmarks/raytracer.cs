// Structs and virtual calls: a ray tracer with shadows, mirrors and glass.
using System;
using System.Collections.Generic;

struct Vector
{
    public readonly double X, Y, Z;

    public Vector(double x, double y, double z)
    {
        X = x;
        Y = y;
        Z = z;
    }

    public double Length => Math.Sqrt(Dot(this));
    public Vector Unit => this * (1 / Length);
    public double Dot(Vector v) => X * v.X + Y * v.Y + Z * v.Z;
    public Vector Cross(Vector v) => new Vector(Y * v.Z - Z * v.Y, Z * v.X - X * v.Z, X * v.Y - Y * v.X);
    public static Vector operator +(Vector a, Vector b) => new Vector(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
    public static Vector operator -(Vector a, Vector b) => new Vector(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
    public static Vector operator *(Vector a, Vector b) => new Vector(a.X * b.X, a.Y * b.Y, a.Z * b.Z);
    public static Vector operator *(Vector a, double k) => new Vector(a.X * k, a.Y * k, a.Z * k);
}

struct Ray
{
    public Vector Origin, Direction;

    public Ray(Vector origin, Vector direction)
    {
        Origin = origin;
        Direction = direction;
    }

    public Vector At(double distance) => Origin + Direction * distance;
}

class Material
{
    public Vector Colour { get; set; }
    public double Reflectance { get; set; }
    public double Transparency { get; set; }

    public virtual Vector ColourAt(Vector point) => Colour;
}

class Chequered : Material
{
    public override Vector ColourAt(Vector point)
    {
        int square = (int)Math.Floor(point.X) + (int)Math.Floor(point.Z);
        return (square & 1) == 0 ? Colour : Colour * 0.2;
    }
}

abstract class Shape
{
    protected const double Epsilon = 1e-6;

    public Material Material { get; set; }

    public abstract bool Intersects(Ray ray, out double distance);
    public abstract Vector NormalAt(Vector point);
}

class Sphere : Shape
{
    public Vector Centre;
    public double Radius;

    public override bool Intersects(Ray ray, out double distance)
    {
        Vector toCentre = Centre - ray.Origin;
        double along = toCentre.Dot(ray.Direction);
        double discriminant = Radius * Radius - toCentre.Dot(toCentre) + along * along;
        distance = 0;
        if (discriminant < 0)
            return false;
        double half = Math.Sqrt(discriminant);
        distance = along - half > Epsilon ? along - half : along + half;
        return distance > Epsilon;
    }

    public override Vector NormalAt(Vector point) => (point - Centre) * (1 / Radius);
}

class Plane : Shape
{
    public Vector Normal;
    public double Offset;

    public override bool Intersects(Ray ray, out double distance)
    {
        double slope = Normal.Dot(ray.Direction);
        distance = slope < 0 ? (Offset - Normal.Dot(ray.Origin)) / slope : 0;
        return distance > Epsilon;
    }

    public override Vector NormalAt(Vector point) => Normal;
}

class Triangle : Shape
{
    public Vector Corner, Edge1, Edge2;

    public override bool Intersects(Ray ray, out double distance)
    {
        distance = 0;
        Vector p = ray.Direction.Cross(Edge2);
        double determinant = Edge1.Dot(p);
        if (Math.Abs(determinant) < Epsilon)
            return false;
        Vector offset = ray.Origin - Corner;
        double u = offset.Dot(p) / determinant;
        if (u < 0 || u > 1)
            return false;
        Vector q = offset.Cross(Edge1);
        double v = ray.Direction.Dot(q) / determinant;
        if (v < 0 || u + v > 1)
            return false;
        distance = Edge2.Dot(q) / determinant;
        return distance > Epsilon;
    }

    public override Vector NormalAt(Vector point) => Edge1.Cross(Edge2).Unit;
}

class Light
{
    public Vector Position, Colour;
}

class Scene
{
    const int MaxDepth = 4;
    static readonly Vector Sky = new Vector(0.3, 0.5, 0.8);

    public List<Shape> Shapes { get; } = new List<Shape>();
    public List<Light> Lights { get; } = new List<Light>();

    Shape Nearest(Ray ray, out double nearest)
    {
        Shape found = null;
        nearest = double.MaxValue;
        foreach (Shape shape in Shapes)
        {
            double distance;
            if (shape.Intersects(ray, out distance) && distance < nearest)
            {
                nearest = distance;
                found = shape;
            }
        }
        return found;
    }

    Vector Illuminate(Vector point, Vector normal, Vector mirrored, Material material)
    {
        Vector colour = material.ColourAt(point) * 0.1;
        foreach (Light light in Lights)
        {
            Vector toLight = light.Position - point, direction = toLight.Unit;
            double distance;
            if (Nearest(new Ray(point, direction), out distance) != null && distance < toLight.Length)
                continue;
            colour += material.ColourAt(point) * light.Colour * Math.Max(0, normal.Dot(direction));
            colour += light.Colour * Math.Pow(Math.Max(0, mirrored.Dot(direction)), 40);
        }
        return colour;
    }

    static Vector? Refract(Vector direction, Vector normal)
    {
        double cosine = -direction.Dot(normal), ratio = 1 / 1.5;
        if (cosine < 0)
        {
            cosine = -cosine;
            normal *= -1;
            ratio = 1.5;
        }
        double squared = 1 - ratio * ratio * (1 - cosine * cosine);
        if (squared < 0)
            return null;
        return direction * ratio + normal * (ratio * cosine - Math.Sqrt(squared));
    }

    public Vector Trace(Ray ray, int depth = 0)
    {
        double distance;
        Shape shape = Nearest(ray, out distance);
        if (shape == null)
            return Sky;
        Vector point = ray.At(distance), normal = shape.NormalAt(point);
        Vector mirrored = ray.Direction - normal * (2 * normal.Dot(ray.Direction));
        Material material = shape.Material;
        Vector colour = Illuminate(point, normal, mirrored, material);
        if (depth == MaxDepth)
            return colour;
        if (material.Reflectance > 0)
            colour += Trace(new Ray(point, mirrored), depth + 1) * material.Reflectance;
        Vector? bent = material.Transparency > 0 ? Refract(ray.Direction, normal) : null;
        if (bent.HasValue)
            colour += Trace(new Ray(point, bent.Value), depth + 1) * material.Transparency;
        return colour;
    }
}

static class Program
{
    static Scene BuildScene()
    {
        var random = new Random(5);
        var scene = new Scene();
        var floor = new Chequered { Colour = new Vector(1, 1, 1), Reflectance = 0.3 };
        scene.Shapes.Add(new Plane { Normal = new Vector(0, 1, 0), Offset = -1, Material = floor });
        for (int i = 0; i < 16; i++)
        {
            var place = new Vector(i % 4 * 2 - 3, random.NextDouble() - 0.3, 5 + i / 4 * 2);
            var material = new Material
            {
                Colour = new Vector(random.NextDouble(), random.NextDouble(), random.NextDouble()),
                Reflectance = i % 2 * 0.5,
                Transparency = i % 5 == 0 ? 0.7 : 0,
            };
            if (i % 6 == 2)
                scene.Shapes.Add(new Triangle { Corner = place, Edge1 = new Vector(0, 2, 0.5), Edge2 = new Vector(1.5, 0, 0), Material = material });
            else
                scene.Shapes.Add(new Sphere { Centre = place, Radius = 0.7, Material = material });
        }
        scene.Lights.Add(new Light { Position = new Vector(-6, 8, 0), Colour = new Vector(0.7, 0.6, 0.5) });
        scene.Lights.Add(new Light { Position = new Vector(5, 6, 2), Colour = new Vector(0.3, 0.3, 0.5) });
        return scene;
    }

    static int ToByte(double intensity) => (int)(255 * Math.Min(1, intensity));

    static void Main(string[] args)
    {
        int side = args.Length > 0 ? int.Parse(args[0]) : 600;
        Scene scene = BuildScene();
        long red = 0, green = 0, blue = 0;
        for (int y = 0; y < side; y++)
            for (int x = 0; x < side; x++)
            {
                var direction = new Vector((double)x / side - 0.5, 0.25 - (double)y / side, 1);
                Vector colour = scene.Trace(new Ray(new Vector(0, 2, -1), direction.Unit));
                red += ToByte(colour.X);
                green += ToByte(colour.Y);
                blue += ToByte(colour.Z);
            }
        Console.WriteLine($"red {red} green {green} blue {blue}");
    }
}

// arguments: 24
// expect: red 56485 green 69427 blue 93331
