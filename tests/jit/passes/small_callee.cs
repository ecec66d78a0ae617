// A small method is inlined.
// pass: inline
// removes: call
class Program
{
    static bool IsDigit(char letter) { return letter >= '0' && letter <= '9'; }

    static int Subject(char letter)
    {
        return IsDigit(letter) ? letter - '0' : -1;
    }

    static void Main() { Subject('7'); }
}
