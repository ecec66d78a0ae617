// Load contexts: versions side by side, the order of asking, unloading, and what a failure looks like.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.Loader;

class Folder(string helpers, bool collectible = false) : AssemblyLoadContext(helpers, collectible)
{
    public static string Of(string path) => Path.Combine(AppContext.BaseDirectory, path);

    protected override Assembly Load(AssemblyName name)
    {
        if (name.Name == "broken")
            throw new FormatException();
        if (name.Name == "absent")
            Journal.Lines.Add("Load");
        return name.Name == "Helper" && Name != "none" ? LoadFromAssemblyPath(Of($"{Name}/Helper.dll")) : null;
    }

    public Assembly Plugin => LoadFromAssemblyPath(Of("one/Plugin.dll"));
}

static class Program
{
    static void ShowJournal()
    {
        Console.WriteLine($"[{string.Join(", ", Journal.Lines)}]");
        Journal.Lines.Clear();
    }

    static void ShowFailure(Action action)
    {
        try { action(); }
        catch (Exception e) { Console.WriteLine($"{e.GetType().Name} {e.HResult:X} ({e.InnerException?.GetType().Name})"); }
    }

    static string Describe(Assembly plugin) => ((IPlugin)plugin.CreateInstance("Plugin")).Describe();

    static void SideBySide()
    {
        AssemblyLoadEventHandler note = (_, e) =>
        {
            if (e.LoadedAssembly.GetName().Name is "Plugin" or "Helper")
                Journal.Lines.Add(e.LoadedAssembly.GetName().Name);
        };
        AppDomain.CurrentDomain.AssemblyLoad += note;
        Folder one = new("one"), two = new("two");
        Console.WriteLine(one.Plugin.GetType("Plugin") != null); // expect: True
        ShowJournal(); // expect: [Plugin]
        Console.WriteLine(Describe(one.Plugin)); // expect: edition 1
        ShowJournal(); // expect: [initialized, Helper]
        AppDomain.CurrentDomain.AssemblyLoad -= note;

        Console.WriteLine(Describe(two.Plugin)); // expect: edition 2
        Console.WriteLine($"{one.Plugin == one.Plugin} {one.Plugin == two.Plugin}"); // expect: True False
        Console.WriteLine(AssemblyLoadContext.GetLoadContext(two.Plugin).Name); // expect: two
        Console.WriteLine(two.Assemblies.Last()); // expect: Helper, Version=2.0.0.0, Culture=neutral, PublicKeyToken=null
        using (two.EnterContextualReflection())
            Console.WriteLine(Type.GetType("edition, Helper", true, true).Assembly.GetName().Version); // expect: 2.0.0.0
        ShowFailure(() => one.LoadFromAssemblyPath(Folder.Of("two/Helper.dll"))); // expect: FileLoadException 80131621 ()
    }

    static void OrderOfAsking()
    {
        Journal.Lines.Clear();
        Folder context = new("one");
        Assembly Note(string line)
        {
            Journal.Lines.Add(line);
            return null;
        }
        context.Resolving += (_, _) => Note("Resolving");
        AssemblyLoadContext.Default.Resolving += (_, _) => Note("default Resolving");
        AppDomain.CurrentDomain.AssemblyResolve += (_, _) => Note("AssemblyResolve");
        ShowFailure(() => context.LoadFromAssemblyName(new("absent"))); // expect: FileNotFoundException 80070002 ()
        ShowJournal(); // expect: [Load, default Resolving, Resolving, AssemblyResolve]
        ShowFailure(() => context.LoadFromAssemblyName(new("broken"))); // expect: FileLoadException 80131537 (FormatException)
        ShowFailure(() => Assembly.Load("Contract, Version=9.0.0.0")); // expect: FileNotFoundException 80070002 ()
    }

    static void MissingReference()
    {
        Assembly plugin = new Folder("none").Plugin;
        try { Describe(plugin); }
        catch (FileNotFoundException e) { Console.WriteLine(e.Message.Trim()); }
        // expect: Could not load file or assembly 'Helper, Version=1.0.0.0, Culture=neutral, PublicKeyToken=null'. The system cannot find the file specified.
        try { plugin.GetTypes(); }
        catch (ReflectionTypeLoadException e) { Console.WriteLine($"{e.Types[0]} {e.Types[1] == null} {e.LoaderExceptions.Length}"); }
        // expect: Plugin True 1
    }

    static void OtherWays()
    {
        Console.WriteLine(Describe(Assembly.LoadFrom(Folder.Of("one/Plugin.dll")))); // expect: edition 1
        Assembly bytes = Assembly.Load(File.ReadAllBytes(Folder.Of("two/Helper.dll")));
        Console.WriteLine($"[{bytes.Location}] {bytes.ManifestModule.Name} {bytes.GetExportedTypes()[1]}"); // expect: [] <Unknown> Edition
        ShowFailure(() => Assembly.Load(new byte[64])); // expect: BadImageFormatException 8007000B ()
        Console.WriteLine(Assembly.GetExecutingAssembly().GetSatelliteAssembly(new("de")).GetName().CultureName); // expect: de
        Console.WriteLine(Assembly.Load("System.Runtime").GetType("System.Uri").Assembly.GetName().Name); // expect: System.Private.Uri
        string helper = new AssemblyDependencyResolver(Folder.Of("one/Plugin.dll")).ResolveAssemblyToPath(new("Helper"));
        Console.WriteLine(helper.EndsWith("/one/Helper.dll")); // expect: True
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    static WeakReference Unload()
    {
        Folder context = new("two", collectible: true);
        Console.WriteLine($"{context.Plugin.IsCollectible} {context.Plugin.GetType("Plugin").IsCollectible}"); // expect: True True
        context.Unloading += c => Console.WriteLine($"unloading {c.Name}");
        context.Unload(); // expect: unloading two
        ShowFailure(() => _ = context.Plugin); // expect: InvalidOperationException 80131509 ()
        return new WeakReference(context);
    }

    static void Main()
    {
        SideBySide();
        OrderOfAsking();
        MissingReference();
        OtherWays();
        WeakReference context = Unload();
        for (int i = 0; i < 10 && context.IsAlive; i++)
        {
            GC.Collect();
            GC.WaitForPendingFinalizers();
        }
        Console.WriteLine(context.IsAlive); // expect: False

        try { Assembly.Load("OnlyForCompilers"); } catch (Exception e) { Console.WriteLine(e.GetType().Name); }
        // expect: BadImageFormatException
    }
}
