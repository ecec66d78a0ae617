using System;
using System.Collections.Concurrent;
using System.IO;
using System.IO.Compression;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using System.Xml;

static partial class Operations
{
    [Serializable]
    class Account
    {
        public int Number;
        public string Owner { get; set; }
        public int Add(int a, int b) => a + b + Number;
    }

    [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
    delegate int Comparison(IntPtr a, IntPtr b);

    [DllImport("libc", CallingConvention = CallingConvention.Cdecl)]
    static extern IntPtr strlen(string text);

    [DllImport("libc", CallingConvention = CallingConvention.Cdecl)]
    static extern void qsort(int[] items, IntPtr count, IntPtr size, Comparison compare);

    static void AddSystem()
    {
        AddStreams();
        AddReflection();
        AddThreads();
        byte[] block = new byte[4096], word = new byte[20];
        Add("hash.md5", i => Keep(MD5.Create().ComputeHash(block)));
        Add("hash.sha1", i => Keep(SHA1.Create().ComputeHash(block)));
        Add("hash.sha256", i => Keep(SHA256.Create().ComputeHash(block)));
        Add("hash.sha512", i => Keep(SHA512.Create().ComputeHash(block)));
        var sha = new Lazy<SHA256>(SHA256.Create);
        Add("hash.sha256_short", i => Keep(sha.Value.ComputeHash(word)));
        var aes = new Lazy<Aes>(Aes.Create);
        Add("cipher.aes", i => Keep(aes.Value.CreateEncryptor().TransformFinalBlock(block, 0, block.Length)));
        Comparison compare = (a, b) => Marshal.ReadInt32(a) - Marshal.ReadInt32(b);
        Add("native.string", i => (long)strlen(Line));
        Add("native.callback", i => { qsort(Shuffled.ToArray(), (IntPtr)64, (IntPtr)4, compare); return 1; });
    }

    static long Drain(TextReader reader)
    {
        long count = 0;
        for (string line; (line = reader.ReadLine()) != null;)
            count += line.Length;
        return count;
    }

    static void AddStreams()
    {
        var memory = new MemoryStream();
        byte[] page = Encoding.UTF8.GetBytes(Page + Page + Page + Page);
        var writer = new StreamWriter(Stream.Null);
        var flushing = TextWriter.Synchronized(new StreamWriter(new FileStream("/dev/null", FileMode.Open, FileAccess.Write)) { AutoFlush = true });
        var binary = new BinaryWriter(memory);
        var reader = new BinaryReader(memory);
        string xml = "<list>" + string.Concat(Words.Select(word => $"<item size=\"{word.Length}\">{word} and more</item>")) + "</list>";
        Add("stream.write_line", i => { writer.WriteLine(Line); return 1; });
        Add("stream.write_pieces", i => { writer.Write(i); writer.Write(' '); writer.WriteLine("{0} {1}", Word(i), i); return 1; });
        Add("stream.flushed_line", i => { flushing.WriteLine(Line); return 1; });
        Add("stream.read_lines", i => Drain(new StreamReader(new MemoryStream(page))));
        Add("stream.read_to_end", i => new StreamReader(new MemoryStream(page)).ReadToEnd().Length);
        Add("stream.string_lines", i => Drain(new StringReader(Page)));
        Add("stream.bytes", i => { memory.Position = 0; for (int k = 0; k < 100; k++) memory.WriteByte(1); return 1; });
        Add("stream.binary", i =>
        {
            memory.Position = 0;
            binary.Write(i);
            binary.Write(0.5);
            binary.Write(Word(i));
            memory.Position = 0;
            return reader.ReadInt32() + (long)reader.ReadDouble() + reader.ReadString().Length;
        });
        Add("stream.deflate", i => { using (var packer = new DeflateStream(new MemoryStream(), CompressionMode.Compress)) packer.Write(page, 0, page.Length); return 1; });
        Add("path.combine", i => Keep(Path.GetFileNameWithoutExtension(Path.Combine("/usr/share", Word(i), "a.txt"))));
        Add("xml.read", i => { int count = 0; for (var r = XmlReader.Create(new StringReader(xml)); r.Read();) count++; return count; });
        Add("xml.document", i => { var d = new XmlDocument(); d.LoadXml(xml); return d.SelectNodes("//item[@size>3]").Count + d.OuterXml.Length; });
    }

    static void AddReflection()
    {
        var account = new Account();
        Type type = typeof(Account);
        MethodInfo method = type.GetMethod("Add");
        PropertyInfo property = type.GetProperty("Owner");
        FieldInfo field = type.GetField("Number");
        Add("reflection.invoke", i => (int)method.Invoke(account, new object[] { i, 2 }));
        Add("reflection.property", i => { property.SetValue(account, Line); return Keep(property.GetValue(account)); });
        Add("reflection.field", i => { field.SetValue(account, i); return (int)field.GetValue(account); });
        Add("reflection.create", i => Keep(Activator.CreateInstance(type)));
        Add("reflection.get_method", i => Keep(type.GetMethod("Add")));
        Add("reflection.get_property", i => Keep(type.GetProperty("Owner")));
        Add("reflection.get_properties", i => type.GetProperties().Length + type.GetFields().Length);
        Add("reflection.name", i => account.GetType().Name.Length + property.Name.Length + field.Name.Length);
        Add("reflection.kinds", i => (property.PropertyType.IsValueType ? 1 : 0) + (field.FieldType.IsEnum ? 1 : 0) + (type.IsAssignableFrom(field.FieldType) ? 1 : 0));
        Add("reflection.attributes", i => type.GetCustomAttributes(false).Length);
        Add("reflection.change_type", i => Keep(Convert.ChangeType(i, typeof(double))));
        Add("reflection.compile", i => { var x = Expression.Parameter(typeof(int)); return Expression.Lambda<Func<int, int>>(Expression.Add(x, x), x).Compile()(i); });
        Add("delegate.combine", i => { Action a = Nothing; a += Nothing; a(); a -= Nothing; return Keep(a); });
        Add("weak.reference", i => new WeakReference(account).IsAlive ? 1 : 0);
    }

    static void Nothing()
    {
    }

    static async Task<int> Finished(int n) => await Task.FromResult(n) + 1;

    static async Task<int> Yielding(int count)
    {
        for (int i = 0; i < count; i++)
            await Task.Yield();
        return count;
    }

    static void AddThreads()
    {
        object gate = new object();
        var table = new ConcurrentDictionary<int, int>();
        var queue = new ConcurrentQueue<int>();
        var bag = new ConcurrentBag<int>();
        var blocking = new BlockingCollection<int>();
        var semaphore = new SemaphoreSlim(1);
        var shared = new ReaderWriterLockSlim();
        var local = new ThreadLocal<int>();
        Add("thread.lock", i => { lock (gate) return i; });
        Add("thread.semaphore", i => { semaphore.Wait(); return semaphore.Release(); });
        Add("thread.reader_lock", i => { shared.EnterReadLock(); shared.ExitReadLock(); return 1; });
        Add("thread.local", i => local.Value++ + Thread.CurrentThread.ManagedThreadId);
        Add("thread.start", i => { var thread = new Thread(Nothing); thread.Start(); thread.Join(); return 1; });
        Add("concurrent.dictionary", i => table.AddOrUpdate(i & 1023, 1, (key, old) => old + 1));
        Add("concurrent.queue", i => { int n; queue.Enqueue(i); return queue.TryDequeue(out n) ? n : 0; });
        Add("concurrent.bag", i => { int n; bag.Add(i); return bag.TryTake(out n) ? n : 0; });
        Add("concurrent.blocking", i => { blocking.Add(i); return blocking.Take(); });
        Add("task.finished", i => Finished(i).Result);
        Add("task.source", i => { var source = new TaskCompletionSource<int>(); var after = source.Task.ContinueWith(t => t.Result, TaskContinuationOptions.ExecuteSynchronously); source.SetResult(i); return after.Result; });
        Add("task.yield", i => Yielding(200).Result);
        Add("task.run", i => Task.WhenAll(Enumerable.Range(0, 200).Select(n => Task.Run(() => n))).Result.Length);
        Add("task.parallel_for", i => Parallel.For(0, 10000, n => Shuffled[n & 1023].GetHashCode()).IsCompleted ? 1 : 0);
        Add("task.parallel_query", i => Shuffled.AsParallel().Where(n => n > 9).Sum());
    }
}
