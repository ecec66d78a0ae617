// A game's frame on System.Numerics: springs, a hierarchy of transforms, skinning, and culling against a camera.
// The motion is damped and the results are rounded, because a fused multiply-add may change their last bits.
using System.Numerics;

var random = new Random(14);
Vector3 Point(float size) => new Vector3(random.NextSingle() - 0.5f, random.NextSingle() - 0.5f, random.NextSingle() - 0.5f) * size;

var nodes = new List<Node>();
for (int i = 0; i < 1000; i++)
    nodes.Add(new Node(i < 50 ? null : nodes[i / 4], Point(i < 50 ? 60 : 4), Vector3.Normalize(Point(1))) { Position = Point(10) });
var mesh = Workload.Many(4000, _ => new Vertex(Point(2), Vector3.Normalize(Point(1)), random.Next(1000), random.Next(1000), random.NextSingle()));
var projection = Matrix4x4.CreatePerspectiveFieldOfView(1.1f, 16 / 9f, 0.1f, 500);
var sun = Vector3.Normalize(new Vector3(1, 2, 1));

int frames = Workload.Rounds(args, 27_000);
double light = 0, visible = 0, extent = 0;
for (int frame = 0; frame < frames; frame++)
{
    float time = frame / 60f;
    foreach (var node in nodes)
        node.Update(time, 1 / 60f);

    var eye = new Vector3(70 * MathF.Cos(time / 5), 20, 70 * MathF.Sin(time / 5));
    var camera = Matrix4x4.CreateLookAt(eye, Vector3.Zero, Vector3.UnitY) * projection;
    Vector3 least = new(float.MaxValue), most = new(float.MinValue);
    foreach (ref readonly var vertex in mesh.AsSpan())
    {
        var skin = Matrix4x4.Lerp(nodes[vertex.FirstBone].World, nodes[vertex.SecondBone].World, vertex.Weight);
        var position = Vector3.Transform(vertex.Position, skin);
        (least, most) = (Vector3.Min(least, position), Vector3.Max(most, position));

        var clip = Vector4.Transform(position, camera);
        if (clip.W <= 0 || new Vector2(clip.X, clip.Y).LengthSquared() > clip.W * clip.W / 4)
            continue;
        visible++;
        light += MathF.Max(0, Vector3.Dot(Vector3.Normalize(Vector3.TransformNormal(vertex.Normal, skin)), sun));
    }
    extent += Vector3.Distance(least, most);
}

var checksum = new Checksum();
foreach (double total in (double[])[light, visible, extent])
    checksum.Add((long)(total / frames));
Console.WriteLine(checksum);

readonly record struct Vertex(Vector3 Position, Vector3 Normal, int FirstBone, int SecondBone, float Weight);

sealed class Node(Node? parent, Vector3 anchor, Vector3 axis)
{
    static readonly Vector3 Gravity = new(0, -9.8f, 0);
    Vector3 velocity;

    public Vector3 Position { get; set; }
    public Matrix4x4 World { get; private set; }

    public void Update(float time, float step)
    {
        var wind = Vector3.Cross(axis, Vector3.UnitY) * MathF.Sin(time);
        velocity += ((anchor - Position) * 12 - velocity * 0.8f + Gravity + wind) * step;
        Position += velocity * step;
        var rotation = Quaternion.CreateFromAxisAngle(axis, time % MathF.Tau);
        var local = Matrix4x4.CreateScale(0.95f) * Matrix4x4.CreateFromQuaternion(rotation) * Matrix4x4.CreateTranslation(Position);
        World = parent is null ? local : local * parent.World;
    }
}
