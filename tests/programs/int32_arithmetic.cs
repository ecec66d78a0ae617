// Each operation on every pair of edge values: a digest of the results, then the counts of each exception.
using System;

static class Program
{
    static readonly int[] Values =
    {
        0, 1, -1, 2, -2, 7, 31, 32, 33, 255, -129, 46341, 65536, 0x12345678, int.MaxValue, int.MinValue, int.MinValue + 1,
    };

    static void Check(string name, Func<int, int, long> operation)
    {
        long digest = 0;
        int overflows = 0, zeroDivisions = 0;
        foreach (int a in Values)
            foreach (int b in Values)
                try
                {
                    digest = (digest << 5 | (long)((ulong)digest >> 59)) * 31 + operation(a, b);
                }
                catch (DivideByZeroException)
                {
                    zeroDivisions++;
                }
                catch (OverflowException)
                {
                    overflows++;
                }
        Console.WriteLine("{0}: {1:x} {2} {3}", name, digest, overflows, zeroDivisions);
    }

    static uint Add(uint a, uint b) => checked(a + b);
    static uint Subtract(uint a, uint b) => checked(a - b);
    static uint Multiply(uint a, uint b) => checked(a * b);

    static void Main()
    {
        Check("a + b", (a, b) => a + b);
        Check("a - b", (a, b) => a - b);
        Check("a * b", (a, b) => a * b);
        Check("a / b", (a, b) => a / b);
        Check("a % b", (a, b) => a % b);
        Check("a & b", (a, b) => a & b);
        Check("a | b", (a, b) => a | b);
        Check("a ^ b", (a, b) => a ^ b);
        Check("a & ~b", (a, b) => a & ~b);
        Check("-a", (a, b) => -a);
        Check("a << (int)b", (a, b) => a << (int)b);
        Check("a >> (int)b", (a, b) => a >> (int)b);
        Check("(int)((uint)a >> (int)b)", (a, b) => (int)((uint)a >> (int)b));
        Check("(int)((uint)a / (uint)b)", (a, b) => (int)((uint)a / (uint)b));
        Check("(int)((uint)a % (uint)b)", (a, b) => (int)((uint)a % (uint)b));
        Check("checked(a + b)", (a, b) => checked(a + b));
        Check("checked(a - b)", (a, b) => checked(a - b));
        Check("checked(a * b)", (a, b) => checked(a * b));
        Check("checked(-a)", (a, b) => checked(-a));
        Check("checked(a + 1)", (a, b) => checked(a + 1));
        Check("checked(a * 3)", (a, b) => checked(a * 3));
        Check("checked(a * -1)", (a, b) => checked(a * -1));
        Check("(int)(Add((uint)a, (uint)b))", (a, b) => (int)(Add((uint)a, (uint)b)));
        Check("(int)(Subtract((uint)a, (uint)b))", (a, b) => (int)(Subtract((uint)a, (uint)b)));
        Check("(int)(Multiply((uint)a, (uint)b))", (a, b) => (int)(Multiply((uint)a, (uint)b)));
        Check("a < b ? 1 : 0", (a, b) => a < b ? 1 : 0);
        Check("a <= b ? a : b", (a, b) => a <= b ? a : b);
        Check("(uint)a < (uint)b ? 1 : 0", (a, b) => (uint)a < (uint)b ? 1 : 0);
        Check("(uint)a >= (uint)b ? a : b", (a, b) => (uint)a >= (uint)b ? a : b);
        Check("a == b ? 7 : -7", (a, b) => a == b ? 7 : -7);
        Check("a < 0 ? -a : a", (a, b) => a < 0 ? -a : a);
        Check("(a & b) == 0 ? 1 : 0", (a, b) => (a & b) == 0 ? 1 : 0);
        Check("a - b > 0 ? 1 : 0", (a, b) => a - b > 0 ? 1 : 0);
        Check("a + 1 > a ? 1 : 0", (a, b) => a + 1 > a ? 1 : 0);
        Check("a + b * 8 + 12", (a, b) => a + b * 8 + 12);
        Check("a * 9 - b * 5", (a, b) => a * 9 - b * 5);
        Check("a * 0 + b * -1", (a, b) => a * 0 + b * -1);
        Check("a - a + (b ^ b)", (a, b) => a - a + (b ^ b));
        Check("a + 100 - b - 200", (a, b) => a + 100 - b - 200);
        Check("a << 3 >> 3", (a, b) => a << 3 >> 3);
        Check("a << 31 >> 31", (a, b) => a << 31 >> 31);
        Check("a << 22 << 20", (a, b) => a << 22 << 20);
        Check("a >> 22 >> 20", (a, b) => a >> 22 >> 20);
        Check("a & a - 1", (a, b) => a & a - 1);
        Check("a & -a", (a, b) => a & -a);
        Check("(int)((uint)a << 7 | (uint)a >> 25)", (a, b) => (int)((uint)a << 7 | (uint)a >> 25));
        Check("(int)((uint)a << (int)b | (uint)a >> 32 - (int)b)", (a, b) => (int)((uint)a << (int)b | (uint)a >> 32 - (int)b));
        Check("a / -1", (a, b) => a / -1);
        Check("a % -1", (a, b) => a % -1);
        Check("(long)a * b", (a, b) => (long)a * b);
        Check("(long)(uint)a * (uint)b", (a, b) => (long)(uint)a * (uint)b);
        Check("(long)a + (uint)b", (a, b) => (long)a + (uint)b);
        Check("(uint)(a + b)", (a, b) => (uint)(a + b));
        Check("(long)(uint)a << 32 | (uint)b", (a, b) => (long)(uint)a << 32 | (uint)b);
    }
}

// expect: a + b: d7588253d20c935e 0 0
// expect: a - b: bfeb54bb35dc7b3c 0 0
// expect: a * b: 67a3ed882fe54a04 0 0
// expect: a / b: 41d67ec14a05978c 1 17
// expect: a % b: 78101b4719bace8f 1 17
// expect: a & b: 4d6d4fa1b94b50f 0 0
// expect: a | b: d85f42bb4d9ad12c 0 0
// expect: a ^ b: 61286bf48f0083d8 0 0
// expect: a & ~b: 46102e28b108f7ae 0 0
// expect: -a: 71e0aa9c77b8b0b 0 0
// expect: a << (int)b: a60e9d80cea26a0b 0 0
// expect: a >> (int)b: 4c75db4165dc7925 0 0
// expect: (int)((uint)a >> (int)b): 19b1c5ed06863cb 0 0
// expect: (int)((uint)a / (uint)b): fc52e9d90caa491e 0 17
// expect: (int)((uint)a % (uint)b): ad25652424f8913f 0 17
// expect: checked(a + b): fb29f64a0acabb83 35 0
// expect: checked(a - b): 1b10e1f7691ae966 49 0
// expect: checked(a * b): e8f63b65a444edce 96 0
// expect: checked(-a): 2d0e02740801d52d 17 0
// expect: checked(a + 1): bfea94daca59fcb6 17 0
// expect: checked(a * 3): 21b249ab1341099f 51 0
// expect: checked(a * -1): 2d0e02740801d52d 17 0
// expect: (int)(Add((uint)a, (uint)b)): 66d10b3dfb09fcde 79 0
// expect: (int)(Subtract((uint)a, (uint)b)): 7143ed09564ec515 136 0
// expect: (int)(Multiply((uint)a, (uint)b)): 337429a9dad36a81 156 0
// expect: a < b ? 1 : 0: 57a0def1239dc7ac 0 0
// expect: a <= b ? a : b: 4487e3d209273563 0 0
// expect: (uint)a < (uint)b ? 1 : 0: eea8e2d0fd13ea38 0 0
// expect: (uint)a >= (uint)b ? a : b: d29913d12fd9f746 0 0
// expect: a == b ? 7 : -7: 3964af9d160311a5 0 0
// expect: a < 0 ? -a : a: e9e6fbedab235207 0 0
// expect: (a & b) == 0 ? 1 : 0: 40d777af6bf53c8a 0 0
// expect: a - b > 0 ? 1 : 0: 100c39394ba362cd 0 0
// expect: a + 1 > a ? 1 : 0: f09ab9c722c39b1b 0 0
// expect: a + b * 8 + 12: fb943af058c9a9e5 0 0
// expect: a * 9 - b * 5: ba9b8f504b4252e7 0 0
// expect: a * 0 + b * -1: 547576f385f79e6c 0 0
// expect: a - a + (b ^ b): 0 0 0
// expect: a + 100 - b - 200: a0aee99661109f1b 0 0
// expect: a << 3 >> 3: c7dcd3eea1ba623a 0 0
// expect: a << 31 >> 31: 1a3b4abf7527bb49 0 0
// expect: a << 22 << 20: 0 0 0
// expect: a >> 22 >> 20: 27bb6aaa7ca677a7 0 0
// expect: a & a - 1: 27b0b1383c023e5 0 0
// expect: a & -a: ebd78b1c727e6846 0 0
// expect: (int)((uint)a << 7 | (uint)a >> 25): 80a2b8b301ce6dbd 0 0
// expect: (int)((uint)a << (int)b | (uint)a >> 32 - (int)b): 8ea9ba8835921f83 0 0
// expect: a / -1: 2d0e02740801d52d 17 0
// expect: a % -1: 0 17 0
// expect: (long)a * b: 68f5aaa58058ce74 0 0
// expect: (long)(uint)a * (uint)b: 3b2957f559a02031 0 0
// expect: (long)a + (uint)b: 60ed1c633513f496 0 0
// expect: (uint)(a + b): df917f27d8220a32 0 0
// expect: (long)(uint)a << 32 | (uint)b: 796a74610b711b3d 0 0
