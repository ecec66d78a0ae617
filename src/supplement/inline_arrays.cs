// What the compiler keeps the arguments of a `params` span in: so many elements, one after another.
namespace System.Runtime.CompilerServices
{
    public struct InlineArray2<T> { public T a, b; }
    public struct InlineArray3<T> { public T a, b, c; }
    public struct InlineArray4<T> { public T a, b, c, d; }
    public struct InlineArray5<T> { public T a, b, c, d, e; }
    public struct InlineArray6<T> { public T a, b, c, d, e, f; }
    public struct InlineArray7<T> { public T a, b, c, d, e, f, g; }
    public struct InlineArray8<T> { public T a, b, c, d, e, f, g, h; }
    public struct InlineArray9<T> { public T a, b, c, d, e, f, g, h, i; }
    public struct InlineArray10<T> { public T a, b, c, d, e, f, g, h, i, j; }
    public struct InlineArray11<T> { public T a, b, c, d, e, f, g, h, i, j, k; }
    public struct InlineArray12<T> { public T a, b, c, d, e, f, g, h, i, j, k, l; }
    public struct InlineArray13<T> { public T a, b, c, d, e, f, g, h, i, j, k, l, m; }
    public struct InlineArray14<T> { public T a, b, c, d, e, f, g, h, i, j, k, l, m, n; }
    public struct InlineArray15<T> { public T a, b, c, d, e, f, g, h, i, j, k, l, m, n, o; }
    public struct InlineArray16<T> { public T a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p; }
}
