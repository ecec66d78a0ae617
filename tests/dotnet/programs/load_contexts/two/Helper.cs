[assembly: System.Reflection.AssemblyVersion("2.0.0.0")]

public interface IMarked { }

public struct Edition
{
    public int Number => 2;
}
