// A call is left with the data that it entered with, though the same hook has been attached with other data meanwhile.
using System;

static class Program
{
    static int hook;

    static void Work(int depth)
    {
        Control.Detach(hook);
        if (depth == 0)
            throw new Exception("end");
        hook = Control.Attach("glance", "Program::Work");
        try {
            Work(depth - 1);
        } catch (Exception) when (depth == 2) {
        }
    }

    static void Main()
    {
        hook = Control.Attach("glance", "Program::Work");
        Work(2);
    }
}

// expect: 0 enters void Program::Work(int32)
// expect: 1 enters void Program::Work(int32)
// expect: 2 enters void Program::Work(int32)
// expect: 2 leaves Program::Work unwound System.Exception "end"
// expect: 1 leaves Program::Work unwound System.Exception "end"
// expect: 0 leaves Program::Work returned
