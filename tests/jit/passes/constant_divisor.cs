// Division by a constant is a multiplication.
// pass: divisions
// removes: = div
// removes: = rem
class Program
{
    static long Subject(int a, ulong b)
    {
        return a / 10 + (long)(b % 7);
    }

    static void Main() { Subject(1, 2); }
}
