// FileShare. Mono prints the same but for the last three lines: it empties a file before it refuses to open it, and
// keeps the terms of a stream that has been closed.
using System;
using System.IO;
using System.Linq;

static class Program
{
    static readonly FileAccess[] accesses = { FileAccess.Read, FileAccess.Write, FileAccess.ReadWrite };
    static readonly FileShare[] shares = {
        FileShare.None, FileShare.Read, FileShare.Write, FileShare.ReadWrite, FileShare.Delete, FileShare.Read | FileShare.Delete, FileShare.Inheritable,
    };

    static bool Succeeds(Action action)
    {
        try {
            action();
            return true;
        } catch (IOException e) when (e.Message.StartsWith("Sharing violation")) {
            return false;
        }
    }

    static void Main()
    {
        string path = Path.GetTempFileName();
        foreach (FileShare firstShare in shares)
            foreach (FileAccess firstAccess in accesses)
                using (File.Open(path, FileMode.Open, firstAccess, firstShare))
                    Console.WriteLine(string.Join(" ", shares.Select(share => string.Concat(accesses.Select(access =>
                        Succeeds(() => File.Open(path, FileMode.Open, access, share).Close()) ? '+' : '-')))) + $"  {firstAccess}, sharing {firstShare}");

        File.WriteAllText(path, "kept");
        FileStream first = File.OpenRead(path), second = File.OpenRead(path);
        first.Close();
        Console.WriteLine("while one is open: " + Succeeds(() => File.AppendAllText(path, "")));
        second.Close();
        Console.WriteLine("once both are closed: " + Succeeds(() => File.AppendAllText(path, "")));

        using (File.OpenRead(path)) {
            File.Move(path, path + ".moved");
            Console.WriteLine("by another name: " + Succeeds(() => File.OpenWrite(path + ".moved").Close()));
            File.Move(path + ".moved", path);
            Console.WriteLine("overwritten: " + Succeeds(() => File.WriteAllText(path, "lost")) + " " + File.ReadAllText(path));
        }
        Console.WriteLine("copied onto itself: " + Succeeds(() => File.Copy(path, path, true)) + " " + File.ReadAllText(path));
        first = File.OpenRead(path);
        using (File.Open(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite)) {
            first.Close();
            Console.WriteLine("once the strict one is closed: " + Succeeds(() => File.Open(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite).Close()));
        }
        File.Delete(path);
    }
}

// expect: --- --- --- --- --- --- ---  Read, sharing None
// expect: --- --- --- --- --- --- ---  Write, sharing None
// expect: --- --- --- --- --- --- ---  ReadWrite, sharing None
// expect: --- +-- +-- +-- +-- +-- ---  Read, sharing Read
// expect: --- +-- +-- +-- +-- +-- ---  Write, sharing Read
// expect: --- +-- +-- +-- +-- +-- ---  ReadWrite, sharing Read
// expect: --- -+- -+- -+- -+- -+- ---  Read, sharing Write
// expect: --- -+- -+- -+- -+- -+- ---  Write, sharing Write
// expect: --- -+- -+- -+- -+- -+- ---  ReadWrite, sharing Write
// expect: --- +++ +++ +++ +++ +++ ---  Read, sharing ReadWrite
// expect: --- +++ +++ +++ +++ +++ ---  Write, sharing ReadWrite
// expect: --- +++ +++ +++ +++ +++ ---  ReadWrite, sharing ReadWrite
// expect: --- +++ +++ +++ +++ +++ ---  Read, sharing Delete
// expect: --- +++ +++ +++ +++ +++ ---  Write, sharing Delete
// expect: --- +++ +++ +++ +++ +++ ---  ReadWrite, sharing Delete
// expect: --- +++ +++ +++ +++ +++ ---  Read, sharing Read, Delete
// expect: --- +++ +++ +++ +++ +++ ---  Write, sharing Read, Delete
// expect: --- +++ +++ +++ +++ +++ ---  ReadWrite, sharing Read, Delete
// expect: --- --- --- --- --- --- ---  Read, sharing Inheritable
// expect: --- --- --- --- --- --- ---  Write, sharing Inheritable
// expect: --- --- --- --- --- --- ---  ReadWrite, sharing Inheritable
// expect: while one is open: False
// expect: once both are closed: True
// expect: by another name: False
// expect: overwritten: False kept
// expect: copied onto itself: False kept
// expect: once the strict one is closed: True
