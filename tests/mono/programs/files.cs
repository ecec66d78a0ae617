// Files and folders, in a temporary folder.
using System;
using System.IO;
using System.IO.MemoryMappedFiles;
using System.Linq;

static class Program
{
    static void Try(Action action)
    {
        try {
            action();
        } catch (Exception e) {
            Console.WriteLine(e.GetType().Name);
        }
    }

    static void Main()
    {
        string folder = Path.Combine(Path.GetTempPath(), Guid.NewGuid().ToString());
        Directory.CreateDirectory(Path.Combine(folder, "sub"));
        Directory.SetCurrentDirectory(folder);

        File.WriteAllText("\u00e9.txt", "one\n");
        File.AppendAllText("\u00e9.txt", "two\n");
        File.Copy("\u00e9.txt", "sub/copy.txt");
        File.Move("sub/copy.txt", "sub/moved.txt");
        Console.WriteLine(string.Join(",", File.ReadAllLines("sub/moved.txt")) + " " + new FileInfo("\u00e9.txt").Length);
        Console.WriteLine(string.Join(" ", Directory.GetFiles(".", "*.txt", SearchOption.AllDirectories).OrderBy(n => n.Length)));

        using (var stream = new FileStream("data", FileMode.CreateNew, FileAccess.ReadWrite, FileShare.None, 16, FileOptions.DeleteOnClose)) {
            stream.SetLength(100);
            stream.Seek(-1, SeekOrigin.End);
            stream.WriteByte(7);
            stream.Position = 99;
            Console.WriteLine(stream.ReadByte() + " " + stream.ReadByte() + " " + File.Exists("data"));
        }
        Console.WriteLine(File.Exists("data"));
        File.SetLastWriteTimeUtc("\u00e9.txt", new DateTime(2001, 2, 3, 4, 5, 6, DateTimeKind.Utc));
        Console.WriteLine(File.GetLastWriteTimeUtc("\u00e9.txt").ToString("s"));

        using (var map = MemoryMappedFile.CreateFromFile("sub/moved.txt"))
        using (var view = map.CreateViewAccessor(4, 3))
            view.Write(1, (byte)'o');
        Console.Write(File.ReadAllText("sub/moved.txt"));

        Try(() => File.OpenRead("missing"));
        Try(() => File.OpenRead("no/such"));
        Try(() => File.OpenRead("sub"));
        Try(() => File.Open("\u00e9.txt", FileMode.CreateNew));
        Try(() => Directory.Delete("sub"));
        Directory.SetCurrentDirectory("/");
        Directory.Delete(folder, true);
        Console.WriteLine(Directory.Exists(folder) + " " + (new DriveInfo("/").TotalSize > 0));
    }
}

// expect: one,two 8
// expect: ./é.txt ./sub/moved.txt
// expect: 7 -1 True
// expect: False
// expect: 2001-02-03T04:05:06
// expect: one
// expect: too
// expect: FileNotFoundException
// expect: DirectoryNotFoundException
// expect: UnauthorizedAccessException
// expect: IOException
// expect: IOException
// expect: False True
