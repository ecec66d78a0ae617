// AssemblyDependencyResolver finds a plug-in's files through its deps.json.
using System;
using System.IO;
using System.Reflection;
using System.Runtime.Loader;

string folder = AppContext.BaseDirectory;
void Show(string path) => Console.WriteLine(path is null ? "none" : Path.GetRelativePath(folder, path));

var resolver = new AssemblyDependencyResolver(folder + "plugin/Plugin.dll");
Show(resolver.ResolveAssemblyToPath(new AssemblyName("plugin"))); // expect: plugin/Plugin.dll
Show(resolver.ResolveAssemblyToPath(new AssemblyName("Absent"))); // expect: none
Show(resolver.ResolveAssemblyToPath(new AssemblyName("System.Runtime"))); // expect: none
Show(resolver.ResolveUnmanagedDllToPath("engine")); // expect: plugin/runtimes/linux-x64/native/libengine.so

// The program itself has no deps.json.
Show(new AssemblyDependencyResolver(folder + "dependency_resolver.dll").ResolveAssemblyToPath(new("dependency_resolver")));
// expect: dependency_resolver.dll

try {
    _ = new AssemblyDependencyResolver("/absent/Plugin.dll");
} catch (InvalidOperationException e) {
    Console.WriteLine(e.Message.TrimEnd());
    // expect: Dependency resolution failed for component /absent/Plugin.dll with error code -2147450734. Detailed error: Failed to locate managed application [/absent/Plugin.dll]
}
