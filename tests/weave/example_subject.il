// What examples/rewriter.c makes of a program.
// expect: enter Main
// expect: enter Greeter::Greet
// expect: hello
// expect: leave Greeter::Greet
// expect: leave Main
.assembly extern mscorlib { }
.assembly example_subject { }

.class Greeter
{
  .method public static void Greet() { ldstr "hello"  call void [mscorlib]System.Console::WriteLine(string)  ret }
}

.method static void Main() { .entrypoint  call void Greeter::Greet()  ret }
