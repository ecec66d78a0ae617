// A switch in a loop: a bytecode machine that counts the points of a Mandelbrot set in fixed point.
using System;
using System.Collections.Generic;

enum Op : byte { Push, Load, Store, Add, Subtract, Multiply, Shift, Less, Jump, JumpUnless, Halt }

struct Instruction
{
    public Op Op;
    public int Operand;
}

class Machine
{
    readonly long[] stack = new long[32], variables = new long[26];
    int depth;

    public long Steps { get; private set; }

    void Push(long value) => stack[depth++] = value;
    long Pop() => stack[--depth];

    public long Run(Instruction[] code)
    {
        for (int next = 0; ; Steps++)
        {
            Instruction instruction = code[next++];
            switch (instruction.Op)
            {
                case Op.Push: Push(instruction.Operand); break;
                case Op.Load: Push(variables[instruction.Operand]); break;
                case Op.Store: variables[instruction.Operand] = Pop(); break;
                case Op.Add: Push(Pop() + Pop()); break;
                case Op.Subtract: Push(-Pop() + Pop()); break;
                case Op.Multiply: Push(Pop() * Pop()); break;
                case Op.Shift: Push(Pop() >> 16); break;
                case Op.Less: Push(Pop() > Pop() ? 1 : 0); break;
                case Op.Jump: next = instruction.Operand; break;
                case Op.JumpUnless: next = Pop() == 0 ? instruction.Operand : next; break;
                case Op.Halt: return Pop();
            }
        }
    }
}

static class Program
{
    // Postfix: `=x` stores, `name:` is a label, `@name` jumps to it, and `?name` jumps unless the top is true.
    const string Source =
        "-65536 =b row: -131072 =a point: 0 =x 0 =y 0 =i " +
        "step: x x * >> =p y y * >> =q p q + 262144 < ?next " +
        "x y * 2 * >> b + =y p q - a + =x i 1 + =i 50 i < ?step n 1 + =n " +
        "next: a d + =a 32768 a < ?point b d + =b 65536 b < ?row n .";

    static Instruction[] Assemble(string source)
    {
        var plain = new Dictionary<string, Op> { ["+"] = Op.Add, ["-"] = Op.Subtract, ["*"] = Op.Multiply, [">>"] = Op.Shift, ["<"] = Op.Less, ["."] = Op.Halt };
        var labels = new Dictionary<string, int>();
        var words = new List<string>();
        foreach (string word in source.Split(' '))
            if (word[word.Length - 1] == ':')
                labels[word.TrimEnd(':')] = words.Count;
            else
                words.Add(word);
        return words.ConvertAll(word =>
            plain.ContainsKey(word) ? new Instruction { Op = plain[word] } :
            word[0] == '@' || word[0] == '?' ? new Instruction { Op = word[0] == '@' ? Op.Jump : Op.JumpUnless, Operand = labels[word.Substring(1)] } :
            word[0] == '=' ? new Instruction { Op = Op.Store, Operand = word[1] - 'a' } :
            char.IsLetter(word[0]) ? new Instruction { Op = Op.Load, Operand = word[0] - 'a' } :
            new Instruction { Op = Op.Push, Operand = int.Parse(word) }).ToArray();
    }

    static void Main(string[] args)
    {
        int side = args.Length > 0 ? int.Parse(args[0]) : 450;
        var machine = new Machine();
        long inside = machine.Run(Assemble(131072 / side + " =d " + Source));
        Console.WriteLine($"{inside} points inside after {machine.Steps} steps");
    }
}

// arguments: 20
// expect: 155 points inside after 411989 steps
