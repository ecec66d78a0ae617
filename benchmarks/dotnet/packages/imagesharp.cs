// ImageSharp: a photograph's thumbnails, through PNG and JPEG, resizing and filters.
// Brightness is rounded, because the library's vector and scalar paths differ in a pixel's last bit.
#:package SixLabors.ImageSharp@2.1.13
using SixLabors.ImageSharp;
using SixLabors.ImageSharp.PixelFormats;
using SixLabors.ImageSharp.Processing;

Configuration.Default.MaxDegreeOfParallelism = 1;
var random = new Random(21);
using var photograph = new Image<Rgba32>(800, 600);
for (int y = 0; y < photograph.Height; y++)
{
    for (int x = 0; x < photograph.Width; x++)
        photograph[x, y] = new Rgba32((byte)(x / 4 + random.Next(8)), (byte)(y / 3), (byte)(x * y >> 9));
}

var checksum = new Checksum();
for (int round = Workload.Rounds(args, 19); round > 0; round--)
{
    using var upload = new MemoryStream();
    photograph.SaveAsJpeg(upload);
    using var image = Image.Load<Rgba32>(upload.ToArray());
    image.Mutate(edit => edit.Resize(400, 300, KnownResamplers.Lanczos3).GaussianSharpen(1).Saturate(1.2f).Rotate(RotateMode.Rotate90));

    using var download = new MemoryStream();
    image.SaveAsPng(download);
    using var thumbnail = Image.Load<L8>(download.ToArray());
    var pixels = new byte[thumbnail.Width * thumbnail.Height];
    thumbnail.CopyPixelDataTo(pixels);
    foreach (byte[] band in pixels.Chunk(pixels.Length / 4))
        checksum.Add((long)band.Average(pixel => pixel) / 4);
}
Console.WriteLine(checksum);
