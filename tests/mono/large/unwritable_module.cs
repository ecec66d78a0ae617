// A module that the format cannot hold makes Save throw.
using System;
using System.IO;
using System.Reflection;
using System.Reflection.Emit;

static class Program
{
    static void Main()
    {
        string folder = Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Guid.NewGuid().ToString())).FullName;
        var assembly = AppDomain.CurrentDomain.DefineDynamicAssembly(new AssemblyName("wide"), AssemblyBuilderAccess.Save, folder);
        var module = assembly.DefineDynamicModule("wide.dll");
        for (int part = 0; part < 16; part++) {
            var type = module.DefineType("Part" + part);
            for (int i = 0; part < 15 && i < 65535 / 15; i++)
                type.DefineField("f" + i, typeof(byte), FieldAttributes.Static);
            type.CreateType();
        }
        try {
            assembly.Save("wide.dll");
        } catch (NotSupportedException problem) {
            Console.WriteLine(problem.Message);
        }
        Directory.Delete(folder, true);
    }
}

// expect: the format cannot end a Field table of exactly 65535 rows here; add or remove one
