// TypeMapping gathers the attributes of one group.
using System;
using System.Runtime.InteropServices;

[assembly: TypeMap<Program>("text", typeof(string))]
[assembly: TypeMap<Uri>("text", typeof(int))]
[assembly: TypeMapAssociation<Program>(typeof(int), typeof(Uri))]
[assembly: TypeMapAssemblyTarget<Program>("type_maps")]
[assembly: TypeMap<Version>("twice", typeof(int))]
[assembly: TypeMap<Version>("twice", typeof(long))]

class Program
{
    static void Main()
    {
        Console.WriteLine(TypeMapping.GetOrCreateExternalTypeMapping<Program>()["text"]); // expect: System.String
        Console.WriteLine(TypeMapping.GetOrCreateProxyTypeMapping<Program>()[typeof(int)]); // expect: System.Uri
        try { TypeMapping.GetOrCreateExternalTypeMapping<Version>(); }
        catch (ArgumentException) { Console.WriteLine("duplicate"); } // expect: duplicate
    }
}
