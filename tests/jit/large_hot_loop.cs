// The loop of a large method goes on in the first tier while it is optimised, and loses no round in the change.
using System;

static class Program
{
    static void Main()
    {
        int a = 1, b = 2;
        long total = 0;
        for (int i = 0; i < 500000; i++)
            switch (i % 24) {
            case 0: a = a * 31 + b; b ^= a >> 1; total += a & 1000; break;
            case 1: a = a * 33 + b; b ^= a >> 2; total += a & 1001; break;
            case 2: a = a * 35 + b; b ^= a >> 3; total += a & 1002; break;
            case 3: a = a * 37 + b; b ^= a >> 4; total += a & 1003; break;
            case 4: a = a * 39 + b; b ^= a >> 5; total += a & 1004; break;
            case 5: a = a * 41 + b; b ^= a >> 6; total += a & 1005; break;
            case 6: a = a * 43 + b; b ^= a >> 7; total += a & 1006; break;
            case 7: a = a * 45 + b; b ^= a >> 8; total += a & 1007; break;
            case 8: a = a * 47 + b; b ^= a >> 9; total += a & 1008; break;
            case 9: a = a * 49 + b; b ^= a >> 10; total += a & 1009; break;
            case 10: a = a * 51 + b; b ^= a >> 11; total += a & 1010; break;
            case 11: a = a * 53 + b; b ^= a >> 12; total += a & 1011; break;
            case 12: a = a * 55 + b; b ^= a >> 13; total += a & 1012; break;
            case 13: a = a * 57 + b; b ^= a >> 1; total += a & 1013; break;
            case 14: a = a * 59 + b; b ^= a >> 2; total += a & 1014; break;
            case 15: a = a * 61 + b; b ^= a >> 3; total += a & 1015; break;
            case 16: a = a * 63 + b; b ^= a >> 4; total += a & 1016; break;
            case 17: a = a * 65 + b; b ^= a >> 5; total += a & 1017; break;
            case 18: a = a * 67 + b; b ^= a >> 6; total += a & 1018; break;
            case 19: a = a * 69 + b; b ^= a >> 7; total += a & 1019; break;
            case 20: a = a * 71 + b; b ^= a >> 8; total += a & 1020; break;
            case 21: a = a * 73 + b; b ^= a >> 9; total += a & 1021; break;
            case 22: a = a * 75 + b; b ^= a >> 10; total += a & 1022; break;
            case 23: a = a * 77 + b; b ^= a >> 11; total += a & 1023; break;
            }
        Console.WriteLine(total + " " + a + " " + b);
    }
}
// expect: 252528673 949283803 -460689373
