// Calls that the runtime puts together: Invoke, Activator and CreateDelegate.
using System;
using System.Reflection;

struct Size
{
    public int Width;
    public double Height;

    public Size Scaled(int factor) => new Size { Width = Width * factor, Height = Height * factor };
}

class Account
{
    public string Owner = "nobody";

    public Account() { }
    public Account(string owner) { Owner = owner; }

    public virtual string Describe(int number) => Owner + number;
    public static void Divide(int a, int b, out int quotient) => quotient = a / b;
    public static T Last<T>(T[] items) => items[items.Length - 1];
}

delegate Size Scaler(ref Size size, int factor);

static class Program
{
    static void Main()
    {
        var account = (Account)Activator.CreateInstance(typeof(Account), "ann");
        MethodInfo describe = typeof(Account).GetMethod("Describe"), divide = typeof(Account).GetMethod("Divide");
        Console.WriteLine(describe.Invoke(account, new object[] { 1 }));
        Console.WriteLine(typeof(Account).GetMethod("Last").MakeGenericMethod(typeof(long)).Invoke(null, new object[] { new[] { 1L, 2L } }));

        object[] arguments = { 7, 2, null };
        divide.Invoke(null, arguments);
        Console.WriteLine(arguments[2]);
        try
        {
            divide.Invoke(null, new object[] { 1, 0, null });
        }
        catch (TargetInvocationException e)
        {
            Console.WriteLine(e.InnerException.GetType().Name);
        }

        var open = (Func<Account, int, string>)Delegate.CreateDelegate(typeof(Func<Account, int, string>), describe);
        var closed = (Func<int, string>)Delegate.CreateDelegate(typeof(Func<int, string>), account, describe);
        Console.WriteLine($"{open(new Account(), 2)} {closed(3)} {closed.DynamicInvoke(4)}");

        var size = new Size { Width = 2, Height = 3 };
        MethodInfo scaled = typeof(Size).GetMethod("Scaled");
        var scaler = (Scaler)Delegate.CreateDelegate(typeof(Scaler), scaled);
        Console.WriteLine($"{scaler(ref size, 2).Height} {((Size)scaled.Invoke(size, new object[] { 5 })).Width}");

        typeof(Account).GetField("Owner").SetValue(account, "bob");
        Console.WriteLine($"{account.Owner} {typeof(Size).GetField("Height").GetValue(size)} {Activator.CreateInstance<Size>().Width}");
    }
}

// expect: ann1
// expect: 2
// expect: 3
// expect: DivideByZeroException
// expect: nobody2 ann3 ann4
// expect: 6 10
// expect: bob 3 0
