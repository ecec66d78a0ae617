[assembly: System.Reflection.AssemblyVersion("1.0.0.0")]

public interface IMarked { }

public struct Edition
{
    public int Number => 1;
}
