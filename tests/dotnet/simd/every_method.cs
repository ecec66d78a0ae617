// Calls each method of the vector types and of the x86 instruction sets with seeded arguments, and prints a hash of the
// results for each. The calls are emitted, so that the JIT sees them directly: with operands from memory, with a constant
// last operand, and with all of them constant. Arguments: [PART-OF-NAME [show]]
using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Reflection.Emit;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using System.Runtime.Intrinsics.X86;

static unsafe class Program
{
    const int SlotBytes = 32, SlotCount = 33, MemoryBytes = 1024, Rounds = 12;

    static readonly Type[] Elements =
    [
        typeof(byte), typeof(sbyte), typeof(short), typeof(ushort), typeof(int), typeof(uint), typeof(long), typeof(ulong),
        typeof(float), typeof(double)
    ];

    static readonly Type[] InstructionSets =
    [
        typeof(X86Base), typeof(Sse), typeof(Sse2), typeof(Sse3), typeof(Ssse3), typeof(Sse41), typeof(Sse42), typeof(Avx),
        typeof(Avx2), typeof(Fma), typeof(Bmi1), typeof(Bmi2), typeof(Lzcnt), typeof(Popcnt), typeof(Aes), typeof(Pclmulqdq)
    ];

    // Their results are partly undefined, or need what the arguments here are not.
    static readonly string[] LeftOut = ["ScalarUnsafe", "2Unsafe", "3Unsafe", "4Unsafe", "6Unsafe", "8Unsafe", "CpuId", "DivRem",
                                        "UInt32Native", "Int64Native"];

    static readonly double[] Edges =
    [
        0, -0.0, 1, -1, 0.5, 1.5, 2.5, -2.5, double.NaN, double.PositiveInfinity, double.NegativeInfinity, 2147483648, -2147483904,
        4294967296, 9223372036854775808, 1e-40, 1e300
    ];

    // The first slot is the result's. Pointers lead into the memory that follows the slots.
    static readonly byte* slots = (byte*)NativeMemory.AlignedAlloc(SlotCount * SlotBytes + MemoryBytes, SlotBytes);
    static readonly byte* memory = slots + SlotCount * SlotBytes;
    static Random random;
    static bool shows;

    delegate void Call(byte* slots);

    static Type ElementOf(Type type) =>
        type.IsGenericType ? type.GenericTypeArguments[0] : type.IsPrimitive || type.IsEnum ? type : typeof(float);

    static int SizeOf(Type type) => type == typeof(void) ? 0 : RuntimeHelpers.SizeOf(type.TypeHandle);

    static bool IsVector(Type type) =>
        type.IsValueType && type.Name is "Vector128`1" or "Vector256`1" or "Vector`1" or "Vector2" or "Vector3" or "Vector4";

    static bool IsPlain(Type type) => type.IsPrimitive || type.IsEnum || IsVector(type) || type == typeof(void);

    static void FillLane(byte* lane, Type element)
    {
        double real = random.Next(3) == 0 ? Edges[random.Next(Edges.Length)] : (random.NextDouble() - 0.5) * 1000;
        long bits = random.Next(4) switch
        {
            0 => random.Next(-2, 36),
            1 => (1L << (8 * SizeOf(element) - 1)) - random.Next(2),
            _ => random.NextInt64(long.MinValue, long.MaxValue),
        };
        if (element == typeof(float))
            *(float*)lane = (float)real;
        else if (element == typeof(double))
            *(double*)lane = real;
        else
            Buffer.MemoryCopy(&bits, lane, 8, SizeOf(element));
    }

    // How many values an index may take, or 0 for an ordinary operand.
    static int RangeOf(MethodInfo method, ParameterInfo parameter) => parameter.Name switch
    {
        "indices" => SizeOf(parameter.ParameterType) / SizeOf(ElementOf(parameter.ParameterType)) +
                     (method.Name == "ShuffleNative" ? 0 : random.Next(2)),
        "index" when method.Name.StartsWith("Gather") => 30,
        "index" when method.Name.EndsWith("Element") => 5,
        "elementOffset" or "mode" => parameter.ParameterType == typeof(MidpointRounding) ? 5 : 32,
        _ => parameter.Name.EndsWith("Index") ? 5 : 0,
    };

    static void FillSlot(MethodInfo method, ParameterInfo parameter)
    {
        byte* slot = slots + (parameter.Position + 1) * SlotBytes;
        Type type = parameter.ParameterType;
        if (type.IsPointer || type.IsByRef)
        {
            *(byte**)slot = memory + MemoryBytes / 2;
            return;
        }
        Type element = ElementOf(type);
        int size = SizeOf(element), range = RangeOf(method, parameter);
        bool copiesFirst = parameter.Position == 1 && random.Next(3) == 0 && method.GetParameters()[0].ParameterType == type;
        for (int offset = 0; offset < SlotBytes; offset += size)
        {
            long index = parameter.Name == "scale" ? 1 << random.Next(4) : random.Next(range);
            if (range > 0 || parameter.Name == "scale")
                Buffer.MemoryCopy(&index, slot + offset, 8, size);
            else if (copiesFirst && random.Next(16) > 0)
                Buffer.MemoryCopy(slot - SlotBytes + offset, slot + offset, 8, size);
            else
                FillLane(slot + offset, element);
        }
    }

    static bool TryEmitConstant(ILGenerator il, Type type, byte* slot)
    {
        if (type == typeof(float) || type == typeof(double) || type == typeof(nuint) || type == typeof(nint))
            return false;
        if (type.IsPrimitive || type.IsEnum)
        {
            if (SizeOf(type) == 8)
                il.Emit(OpCodes.Ldc_I8, *(long*)slot);
            else
                il.Emit(OpCodes.Ldc_I4, *(int*)slot);
            return true;
        }
        Type maker = type.Name == "Vector128`1" ? typeof(Vector128) : type.Name == "Vector256`1" ? typeof(Vector256) : null;
        if (maker == null)
            return false;
        for (int offset = 0; offset < SizeOf(type); offset += 8)
            il.Emit(OpCodes.Ldc_I8, *(long*)(slot + offset));
        il.Emit(OpCodes.Call, maker.GetMethod("Create", Enumerable.Repeat(typeof(long), SizeOf(type) / 8).ToArray()));
        il.Emit(OpCodes.Call, maker.GetMethod("As").MakeGenericMethod(typeof(long), ElementOf(type)));
        return true;
    }

    static Call Emit(MethodInfo method, int firstConstant)
    {
        var caller = new DynamicMethod("Caller", typeof(void), [typeof(byte*)]);
        ILGenerator il = caller.GetILGenerator();
        if (method.ReturnType != typeof(void))
            il.Emit(OpCodes.Ldarg_0);
        foreach (ParameterInfo parameter in method.GetParameters())
        {
            int offset = (parameter.Position + 1) * SlotBytes;
            if (parameter.Position >= firstConstant && TryEmitConstant(il, parameter.ParameterType, slots + offset))
                continue;
            il.Emit(OpCodes.Ldarg_0);
            il.Emit(OpCodes.Ldc_I4, offset);
            il.Emit(OpCodes.Add);
            il.Emit(OpCodes.Ldobj, IsPlain(parameter.ParameterType) ? parameter.ParameterType : typeof(nint));
        }
        il.Emit(OpCodes.Call, method);
        if (method.ReturnType != typeof(void))
            il.Emit(OpCodes.Stobj, method.ReturnType);
        il.Emit(OpCodes.Ret);
        return caller.CreateDelegate<Call>();
    }

    // Which of several NaNs an operation passes on is not defined.
    static void UnifyNaNs(Type result)
    {
        for (int i = 0; i < SlotBytes / 4 && ElementOf(result) == typeof(float); i++)
            ((float*)slots)[i] = float.IsNaN(((float*)slots)[i]) ? float.NaN : ((float*)slots)[i];
        for (int i = 0; i < SlotBytes / 8 && ElementOf(result) == typeof(double); i++)
            ((double*)slots)[i] = double.IsNaN(((double*)slots)[i]) ? double.NaN : ((double*)slots)[i];
    }

    static ulong Mix(ulong hash, byte* bytes, int count)
    {
        for (int offset = 0; offset < count; offset += 8)
            hash = BitOperations.RotateLeft((hash ^ *(ulong*)(bytes + offset)) * 0x9E3779B97F4A7C15, 29);
        return hash;
    }

    static ulong Try(MethodInfo method)
    {
        random = new Random(1);
        ParameterInfo[] parameters = method.GetParameters();
        bool usesMemory = !parameters.All(p => IsPlain(p.ParameterType));
        if (usesMemory)
            random.NextBytes(new Span<byte>(memory, MemoryBytes));
        Call general = Emit(method, parameters.Length);
        ulong hash = 0;
        for (int round = 0; round < Rounds; round++)
        {
            foreach (ParameterInfo parameter in parameters)
                FillSlot(method, parameter);
            new Span<byte>(slots, SlotBytes).Clear();
            try
            {
                (round == 0 ? Emit(method, 0) : round < 3 ? Emit(method, parameters.Length - 1) : general)(slots);
            }
            catch (Exception e)
            {
                *slots = (byte)e.GetType().Name.Length;
            }
            UnifyNaNs(method.ReturnType);
            hash = Mix(Mix(hash, slots, SlotBytes), memory, usesMemory ? MemoryBytes : 0);
            if (shows)
                Console.WriteLine(string.Join(' ', Enumerable.Range(0, parameters.Length + 1).Select(
                    i => Convert.ToHexString(new Span<byte>(slots + i * SlotBytes, SlotBytes)))));
        }
        return hash;
    }

    static IEnumerable<MethodInfo> MethodsOf(Type type) =>
        from method in type.GetMethods(BindingFlags.Public | BindingFlags.Static | BindingFlags.DeclaredOnly)
        where !LeftOut.Any(method.Name.Contains) && method.GetGenericArguments().Length < 2
        from element in method.IsGenericMethod ? Elements : [null]
        let closed = element == null ? method : method.MakeGenericMethod(element)
        where IsPlain(closed.ReturnType) && closed.GetParameters().All(p => !p.IsOut && IsPlain(
            p.ParameterType.IsPointer || p.ParameterType.IsByRef ? p.ParameterType.GetElementType() : p.ParameterType))
        select closed;

    static void Main(string[] arguments)
    {
        shows = arguments.Length > 1;
        Type[] types =
        [
            .. InstructionSets, .. InstructionSets.Select(set => set.GetNestedType("X64")),
            typeof(Vector128), typeof(Vector256), typeof(Vector), typeof(Vector2), typeof(Vector3), typeof(Vector4),
            .. from generic in new[] { typeof(Vector128<>), typeof(Vector256<>), typeof(Vector<>) }
               from element in Elements
               select generic.MakeGenericType(element)
        ];
        var named = from type in types from method in MethodsOf(type) select (method, name: $"{type} {method}");
        foreach (var (method, name) in named.OrderBy(pair => pair.name, StringComparer.Ordinal))
            if (arguments.Length == 0 || name.Contains(arguments[0]))
                Console.WriteLine($"{name} {Try(method):X}");
    }
}
