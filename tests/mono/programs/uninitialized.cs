// An object whose handles only the runtime can set is refused, since using it would crash.
using System;
using System.Runtime.Serialization;

static class Program
{
    static void Main()
    {
        Action action = Main;
        foreach (object model in new object[] { action.Method, action, typeof(int), typeof(int).Assembly, new Random() }) {
            try {
                Console.WriteLine(FormatterServices.GetUninitializedObject(model.GetType()).GetType());
            } catch (MemberAccessException) {
                Console.WriteLine("refused");
            }
        }
    }
}

// expect: refused
// expect: refused
// expect: refused
// expect: refused
// expect: System.Random
