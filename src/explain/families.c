#include "explain/families.h"

#include <fnmatch.h>

#define COMPARED_UNSIGNED "Integers count as unsigned, and a NaN on either side makes the condition true."
#define COMPARED_SIGNED "Integers count as signed, and a NaN on either side makes the condition false."
#define BRANCH_EXAMPLE "ldloc count\nldc.i4.5\n{op} done\nnop\ndone:"
#define BINARY_EXAMPLE "ldc.i4.7\nldc.i4.2\n{op}"
#define WRAPS "Integers wrap round if the result does not fit."
#define IS_CHECKED "For integers only. With .un they count as unsigned."
#define ARRAY_FAULTS "NullReference, IndexOutOfRange"
#define FIELD_FAULTS "MissingField, FieldAccess"
#define METHOD_FAULTS "MissingMethod, MethodAccess"
#define TO_STRING "instance string [mscorlib]System.Object::ToString()"
#define WRITE_LINE "void [mscorlib]System.Console::WriteLine(int32)"

/* clang-format off */
static const opcode_family families[] = {
    /* Constants, variables and the stack itself. */
    {"nop", "III.3.51", "", NULL, "do nothing", "Compilers emit it where a debugger may want to stop.", NULL, "{op}"},
    {"break", "III.3.16", "", NULL, "stop in the debugger, if there is one", NULL, NULL, "{op}"},
    {"ldarga?(.s)", "III.3.39", "", "&{x}", "push the address of {x}",
     "Use it to pass an argument by reference, or to call a method of a value type on it.", NULL, "{op 0}"},
    {"ldarg*", "III.3.38", "", "{x}", "push {x}",
     "Arguments count from 0. In an instance method, argument 0 is this and the declared ones start at 1.", NULL,
     "{op 0}"},
    {"starg*", "III.3.61", "value", NULL, "store {0} in {x}", "The caller's own variable does not change.", NULL,
     "ldc.i4.7\n{op 0}"},
    {"ldloca?(.s)", "III.3.44", "", "&{x}", "push the address of {x}",
     "Use it to pass a local by reference, or to call a method of a value type on it.", NULL, "{op count}"},
    {"ldloc*", "III.3.43", "", "{x}", "push {x}", "Locals count from 0, in the order of .locals.", NULL, "{op count}"},
    {"stloc*", "III.3.63", "value", NULL, "store {0} in {x}",
     "A value is cut down to fit a small local, such as an int8.", NULL, "ldc.i4.7\n{op count}"},
    {"ldnull", "III.3.45", "", "null", "push null", NULL, NULL, "{op}\nstloc thing"},
    {"ldc.r?", "III.3.40", "", "{x}", "push {x}", NULL, NULL, "{op 2.5}"},
    {"ldc.i8", "III.3.40", "", "{x}", "push {x}",
     "For a small number, ldc.i4 and then conv.i8 take fewer bytes.", NULL, "{op 5000000000}"},
    {"ldc.i4*", "III.3.40", "", "{x}", "push {x}",
     "Every form pushes an int32, which serves for bool, char and the small integers too. From -1 to 8 the opcode "
     "holds the number, ldc.i4.s takes -128 to 127, and ldc.i4 takes any.", NULL, "{op 100}"},
    {"ldstr", "III.4.16", "", "the string", "push the string {x}",
     "Equal literals give the very same object.", NULL, "{op} \"Hello\""},
    {"dup", "III.3.33", "value", "the copy", "push a copy of {0}",
     "The value stays, with its copy above it. Of an object, only the reference is copied.", NULL,
     "ldloc count\n{op}\nmul"},
    {"pop", "III.3.54", "value", NULL, "discard {0}", "Use it after a call whose result is not wanted.", NULL,
     "ldloc thing\ncallvirt " TO_STRING "\n{op}"},

    /* Calls. */
    {"jmp", "III.3.37", "", NULL, "go to {x}, with this method's own arguments",
     "The signatures must be the same, and the stack empty. It is never verifiable.", NULL,
     "{op} void Other(int32, int32, int32, int32)"},
    {"call", "III.3.19", "arguments", "the result", "call {call}",
     "Push this first if the method has one, and then the arguments from left to right. A void method pushes nothing. "
     "The method that is named is the one that runs, even if it is virtual.", METHOD_FAULTS ", Security",
     "ldc.i4.7\n{op} " WRITE_LINE},
    {"calli", "III.3.20", "arguments, pointer", "the result", "call the method whose address is on top",
     "The operand is the signature to call it with. It is never verifiable.", "Security",
     "ldc.i4.7\nldftn " WRITE_LINE "\n{op} void(int32)"},
    {"callvirt", "III.4.2", "object, arguments", "the result", "call {call}",
     "The object's own class chooses the override. C# uses it for other instance methods too, for its null check.",
     "NullReference, " METHOD_FAULTS ", Security", "ldloc thing\n{op} " TO_STRING},
    {"newobj", "III.4.21", "arguments", "the new {x}", "create a new {call}",
     "It allocates the object, zeroes it, and calls the constructor with it as this. A value type is made on the stack.",
     "OutOfMemory, InvalidOperation, " METHOD_FAULTS, "{op} instance void [mscorlib]System.Object::.ctor()"},
    {"ret", "III.3.57", "value", NULL, "return {0}",
     "The stack must hold the result and nothing else, or be empty in a void method. It cannot leave a try block or "
     "a handler: use leave.", NULL, "{op}"},
    {"ldftn", "III.3.41", "", "the method's address", "push the address of {x}",
     "It is what calli and a delegate's constructor take.", "MethodAccess", "{op} " WRITE_LINE},
    {"ldvirtftn", "III.4.18", "object", "the method's address", "push the address of the {x} that {0} has", NULL,
     "NullReference, MethodAccess", "ldloc thing\n{op} " TO_STRING},
    {"arglist", "III.3.4", "", "the argument list", "push a handle to the extra arguments",
     "Only in a vararg method. System.ArgIterator reads them.", NULL, "{op}"},

    /* Branches and comparisons. */
    {"br?(.s)", "III.3.15", "", NULL, "go to {x}", NULL, NULL, "{op} done\nnop\ndone:"},
    {"brfalse*", "III.3.17", "value", NULL, "go to {x} if {0} is false, zero or null", NULL, NULL,
     "ldloc thing\n{op} done\nnop\ndone:"},
    {"brtrue*", "III.3.18", "value", NULL, "go to {x} unless {0} is false, zero or null", NULL, NULL,
     "ldloc thing\n{op} done\nnop\ndone:"},
    {"beq*", "III.3.5", "a, b", NULL, "go to {x} if {0} == {1}",
     "Objects are compared by identity, and a NaN equals nothing.", NULL, BRANCH_EXAMPLE},
    {"bne.un*", "III.3.14", "a, b", NULL, "go to {x} if {0} != {1}",
     "Objects are compared by identity, and a NaN differs from everything.", NULL, BRANCH_EXAMPLE},
    {"bge.un*", "III.3.7", "a, b", NULL, "go to {x} if {0} >= {1}, unsigned or unordered", COMPARED_UNSIGNED, NULL, BRANCH_EXAMPLE},
    {"bgt.un*", "III.3.9", "a, b", NULL, "go to {x} if {0} > {1}, unsigned or unordered", COMPARED_UNSIGNED, NULL, BRANCH_EXAMPLE},
    {"ble.un*", "III.3.11", "a, b", NULL, "go to {x} if {0} <= {1}, unsigned or unordered", COMPARED_UNSIGNED, NULL, BRANCH_EXAMPLE},
    {"blt.un*", "III.3.13", "a, b", NULL, "go to {x} if {0} < {1}, unsigned or unordered", COMPARED_UNSIGNED, NULL, BRANCH_EXAMPLE},
    {"bge*", "III.3.6", "a, b", NULL, "go to {x} if {0} >= {1}", COMPARED_SIGNED, NULL, BRANCH_EXAMPLE},
    {"bgt*", "III.3.8", "a, b", NULL, "go to {x} if {0} > {1}", COMPARED_SIGNED, NULL, BRANCH_EXAMPLE},
    {"ble*", "III.3.10", "a, b", NULL, "go to {x} if {0} <= {1}", COMPARED_SIGNED, NULL, BRANCH_EXAMPLE},
    {"blt*", "III.3.12", "a, b", NULL, "go to {x} if {0} < {1}", COMPARED_SIGNED, NULL, BRANCH_EXAMPLE},
    {"switch", "III.3.66", "index", NULL, "go to the target that {0} picks, or on if there is none",
     "Targets count from 0.", NULL, "ldloc count\n{op} (zero, one)\nzero:\nnop\none:"},
    {"ceq", "III.3.21", "a, b", "the answer", "push 1 if {0} == {1}, else 0",
     "There is no cne: compare the answer with 0.", NULL, BINARY_EXAMPLE},
    {"cgt", "III.3.22", "a, b", "the answer", "push 1 if {0} > {1}, else 0", COMPARED_SIGNED, NULL, BINARY_EXAMPLE},
    {"cgt.un", "III.3.23", "a, b", "the answer", "push 1 if {0} > {1}, unsigned or unordered, else 0",
     COMPARED_UNSIGNED " Against null, it tests whether a reference is set.", NULL, BINARY_EXAMPLE},
    {"clt", "III.3.25", "a, b", "the answer", "push 1 if {0} < {1}, else 0", COMPARED_SIGNED, NULL, BINARY_EXAMPLE},
    {"clt.un", "III.3.26", "a, b", "the answer", "push 1 if {0} < {1}, unsigned or unordered, else 0",
     COMPARED_UNSIGNED, NULL, BINARY_EXAMPLE},

    /* Arithmetic. */
    {"add", "III.3.1", "a, b", "the sum", "add {0} and {1}", WRAPS, NULL, BINARY_EXAMPLE},
    {"sub", "III.3.64", "a, b", "the difference", "subtract {1} from {0}", WRAPS, NULL, BINARY_EXAMPLE},
    {"mul", "III.3.48", "a, b", "the product", "multiply {0} by {1}", WRAPS, NULL, BINARY_EXAMPLE},
    {"add.ovf*", "III.3.2", "a, b", "the sum", "add {0} and {1}; throw on overflow", IS_CHECKED, "Overflow", BINARY_EXAMPLE},
    {"sub.ovf*", "III.3.65", "a, b", "the difference", "subtract {1} from {0}; throw on overflow", IS_CHECKED, "Overflow", BINARY_EXAMPLE},
    {"mul.ovf*", "III.3.49", "a, b", "the product", "multiply {0} by {1}; throw on overflow", IS_CHECKED, "Overflow", BINARY_EXAMPLE},
    {"div", "III.3.31", "a, b", "the quotient", "divide {0} by {1}",
     "Integers round toward zero, and the least one divided by -1 does not fit. Floats never throw.",
     "DivideByZero, Arithmetic", BINARY_EXAMPLE},
    {"div.un", "III.3.32", "a, b", "the quotient", "divide {0} by {1}, unsigned", NULL, "DivideByZero", BINARY_EXAMPLE},
    {"rem", "III.3.55", "a, b", "the remainder", "take the remainder of {0} divided by {1}",
     "It has the sign of a. Floats never throw.", "DivideByZero, Arithmetic", BINARY_EXAMPLE},
    {"rem.un", "III.3.56", "a, b", "the remainder", "take the remainder of {0} divided by {1}, unsigned", NULL,
     "DivideByZero", BINARY_EXAMPLE},
    {"and", "III.3.3", "a, b", "the bits", "keep the bits that both {0} and {1} have", NULL, NULL, BINARY_EXAMPLE},
    {"or", "III.3.53", "a, b", "the bits", "keep the bits that {0} or {1} has", NULL, NULL, BINARY_EXAMPLE},
    {"xor", "III.3.67", "a, b", "the bits", "keep the bits in which {0} and {1} differ", NULL, NULL, BINARY_EXAMPLE},
    {"shl", "III.3.58", "value, amount", "the bits", "shift {0} left by {1}",
     "The result is unspecified unless the amount is less than the value's width.", NULL, BINARY_EXAMPLE},
    {"shr", "III.3.59", "value, amount", "the bits", "shift {0} right by {1}, keeping its sign", NULL, NULL, BINARY_EXAMPLE},
    {"shr.un", "III.3.60", "value, amount", "the bits", "shift {0} right by {1}, filling with zeros", NULL, NULL, BINARY_EXAMPLE},
    {"neg", "III.3.50", "value", "the negation", "negate {0}", "The least integer stays as it is.", NULL, "ldc.i4.7\n{op}"},
    {"not", "III.3.52", "value", "the bits", "flip each bit of {0}",
     "It is no logical not: for that, compare with 0.", NULL, "ldc.i4.7\n{op}"},
    {"ckfinite", "III.3.24", "value", "the value", "throw if {0} is infinite or a NaN", NULL, "Arithmetic", "ldc.r8 2.5\n{op}"},
    {"conv.r.un", "III.3.27", "value", "the float", "convert {0}, as unsigned, to a float",
     "Follow it with conv.r4 or conv.r8.", NULL, "ldc.i4.m1\n{op}\nconv.r8"},
    {"conv.ovf.*.un", "III.3.29", "value", "{0} as {type}", "convert {0}, as unsigned, to {type}; throw if it does not fit",
     NULL, "Overflow", "ldloc count\n{op}"},
    {"conv.ovf.*", "III.3.28", "value", "{0} as {type}", "convert {0} to {type}; throw if it does not fit", NULL,
     "Overflow", "ldloc count\n{op}"},
    {"conv.r?", "III.3.27", "value", "{0} as {type}", "convert {0} to {type}", "An integer counts as signed.", NULL,
     "ldloc count\n{op}"},
    {"conv.*", "III.3.27", "value", "{0} as {type}", "convert {0} to {type}",
     "An integer loses the high bits that do not fit, and a float its fraction. A result of fewer than 4 bytes is "
     "widened to an int32 again.", NULL, "ldloc count\n{op}"},

    /* Memory. */
    {"ldind.*", "III.3.42", "address", "the {type}", "load the {type} at {0}", NULL, "NullReference", "ldloc address\n{op}"},
    {"stind.*", "III.3.62", "address, value", NULL, "store {1} at {0}, as {type}", NULL, "NullReference",
     "ldloc address\n{value}\n{op}"},
    {"ldobj", "III.4.13", "address", "the value", "load the {x} at {0}", NULL, "NullReference, TypeLoad",
     "ldloca point\n{op} Point"},
    {"stobj", "III.4.29", "address, value", NULL, "store {1} at {0}", NULL, "NullReference, TypeLoad",
     "ldloca count\nldc.i4.7\n{op} int32"},
    {"cpobj", "III.4.4", "destination, source", NULL, "copy the {x} at {1} to {0}", NULL, "NullReference, TypeLoad",
     "ldloca count\nldarga 0\n{op} int32"},
    {"initobj", "III.4.5", "address", NULL, "zero the {x} at {0}", "No constructor runs.", NULL, "ldloca point\n{op} Point"},
    {"cpblk", "III.3.30", "destination, source, size", NULL, "copy {2} bytes from {1} to {0}",
     "The two must not overlap. It is never verifiable.", "NullReference", "ldloc address\nldloca count\nldc.i4.4\n{op}"},
    {"initblk", "III.3.36", "address, byte, size", NULL, "fill {2} bytes at {0} with {1}", "It is never verifiable.",
     "NullReference", "ldloc address\nldc.i4.0\nldc.i4.s 16\n{op}"},
    {"localloc", "III.3.47", "size", "the memory", "reserve {0} bytes until the method returns",
     "The stack must hold nothing else. The bytes are zeroed if the method has .locals init.", "StackOverflow",
     "ldc.i4.s 16\n{op}\nstloc address"},
    {"sizeof", "III.4.25", "", "the size", "push the size of {x} in bytes",
     "For a class, that is the size of a reference.", NULL, "{op} Point"},

    /* Objects, fields and arrays. */
    {"ldfld", "III.4.10", "object", "{0}.{x}", "push the field {x} of {0}",
     "The object may also be a value type, or the address of one.", "NullReference, " FIELD_FAULTS,
     "ldloca point\n{op} int32 Point::x"},
    {"ldflda", "III.4.11", "object", "&{0}.{x}", "push the address of the field {x} of {0}", NULL,
     "NullReference, InvalidOperation, " FIELD_FAULTS, "ldloca point\n{op} int32 Point::x"},
    {"stfld", "III.4.28", "object, value", NULL, "store {1} in the field {x} of {0}",
     "The object goes on the stack first, before the value is worked out.", "NullReference, " FIELD_FAULTS,
     "ldloca point\nldc.i4.7\n{op} int32 Point::x"},
    {"ldsfld", "III.4.14", "", "{x}", "push the static field {x}", NULL, FIELD_FAULTS, "{op} int32 Point::made"},
    {"ldsflda", "III.4.15", "", "&{x}", "push the address of the static field {x}", NULL, FIELD_FAULTS,
     "{op} int32 Point::made"},
    {"stsfld", "III.4.30", "value", NULL, "store {0} in the static field {x}", NULL, FIELD_FAULTS,
     "ldc.i4.7\n{op} int32 Point::made"},
    {"castclass", "III.4.3", "object", "the object", "cast {0} to {x}, or throw", "Null passes.", "InvalidCast, TypeLoad",
     "ldloc thing\n{op} string"},
    {"isinst", "III.4.6", "object", "the object", "keep {0} if it is of type {x}, else push null",
     "It is C#'s 'as'.", "TypeLoad", "ldloc thing\n{op} string"},
    {"box", "III.4.1", "value", "the box", "copy {0} into a new object",
     "A reference stays as it is, and a Nullable without a value becomes null.", "OutOfMemory, TypeLoad",
     "ldc.i4.7\n{op} int32\nstloc thing"},
    {"unbox", "III.4.32", "object", "the address", "push the address of the {x} inside {0}",
     "Nothing is copied: see unbox.any.", "InvalidCast, NullReference, TypeLoad", "ldloc thing\n{op} int32\nldind.i4"},
    {"unbox.any", "III.4.33", "object", "the value", "take the {x} out of {0}", "For a class, it does as castclass does.",
     "InvalidCast, NullReference", "ldloc thing\n{op} int32"},
    {"newarr", "III.4.20", "length", "the new array", "create an array of {x}, {0} long",
     "It has one dimension, counts from 0, and is zeroed.", "Overflow, OutOfMemory", "ldc.i4.7\n{op} int32\nstloc numbers"},
    {"ldlen", "III.4.12", "array", "the length", "push the length of {0}", "It is a native unsigned int.", "NullReference",
     "ldloc numbers\n{op}\nconv.i4"},
    {"ldelema", "III.4.9", "array, index", "&{0}[{1}]", "push the address of {0}[{1}]", NULL,
     ARRAY_FAULTS ", ArrayTypeMismatch", "ldloc numbers\nldc.i4.0\n{op} int32"},
    {"ldelem", "III.4.7", "array, index", "{0}[{1}]", "push {0}[{1}]", NULL, ARRAY_FAULTS, "ldloc numbers\nldc.i4.0\n{op} int32"},
    {"ldelem.*", "III.4.8", "array, index", "{0}[{1}]", "push {0}[{1}]", NULL, ARRAY_FAULTS,
     "ldc.i4.3\nnewarr {type}\nldc.i4.0\n{op}"},
    {"stelem", "III.4.26", "array, index, value", NULL, "store {2} in {0}[{1}]", NULL,
     ARRAY_FAULTS ", ArrayTypeMismatch", "ldloc numbers\nldc.i4.0\nldc.i4.7\n{op} int32"},
    {"stelem.*", "III.4.27", "array, index, value", NULL, "store {2} in {0}[{1}]", NULL,
     ARRAY_FAULTS ", ArrayTypeMismatch", "ldc.i4.3\nnewarr {type}\nldc.i4.0\n{value}\n{op}"},
    {"ldtoken", "III.4.17", "", "the handle", "push a handle for {x}",
     "Type.GetTypeFromHandle turns a type's handle into what C#'s typeof gives.", NULL, "{op} Point"},
    {"mkrefany", "III.4.19", "address", "the typedref", "pair {0} with the type {x}", NULL, "TypeLoad",
     "ldloca count\n{op} int32"},
    {"refanyval", "III.4.23", "typedref", "the address", "push the address in {0}, which must be of type {x}", NULL,
     "InvalidCast, TypeLoad", "ldloca count\nmkrefany int32\n{op} int32"},
    {"refanytype", "III.4.22", "typedref", "the handle", "push a handle for the type in {0}", NULL, NULL,
     "ldloca count\nmkrefany int32\n{op}"},

    /* Exceptions. */
    {"throw", "III.4.31", "exception", NULL, "throw {0}", NULL, "NullReference",
     "newobj instance void [mscorlib]System.Exception::.ctor()\n{op}"},
    {"rethrow", "III.4.24", "", NULL, "throw the caught exception again",
     "Only in a catch handler. Unlike throw, it keeps the stack trace.", NULL,
     ".try { leave done }\ncatch [mscorlib]System.Exception { pop  {op} }\ndone:"},
    {"leave*", "III.3.46", "", NULL, "leave for {x}, running any finally on the way",
     "It is the way out of a try block or a catch handler, and it empties the stack.", NULL,
     ".try { {op} done }\nfinally { endfinally }\ndone:"},
    {"endfinally", "III.3.35", "", NULL, "end the handler, and go on with what started it",
     "It ends a fault handler too, and empties the stack.", NULL, ".try { leave done }\nfinally { {op} }\ndone:"},
    {"endfilter", "III.3.34", "verdict", NULL, "take the exception if {0} is 1, and pass it on if 0", NULL, NULL,
     ".try { leave done }\nfilter { pop  ldc.i4.1  {op} }\n{ pop  leave done }\ndone:"},

    /* Prefixes. */
    {"constrained.", "III.2.1", "", NULL, "make the next call on a {x}, be that a class or a value type",
     "The call takes the address of its object, so generic code needs no box.", NULL,
     "ldloca count\n{op} int32\ncallvirt " TO_STRING},
    {"no.", "III.2.2", "", NULL, "let the next instruction skip checks",
     "The operand adds up 1 for the type check, 2 for the range check and 4 for the null check. A runtime may still "
     "make them.", NULL, "ldloc numbers\nldc.i4.0\n{op} 2\nldelem.i4"},
    {"readonly.", "III.2.3", "", NULL, "take the next address for reading only", "So ldelema skips its type check.", NULL,
     "ldloc numbers\nldc.i4.0\n{op}\nldelema int32"},
    {"tail.", "III.2.4", "", NULL, "give up this frame for the next call",
     "The stack must hold only the arguments, and ret must follow the call.", NULL, "ldc.i4.7\n{op}\ncall " WRITE_LINE "\nret"},
    {"unaligned.", "III.2.5", "", NULL, "allow the next access an address that is not aligned",
     "The operand is the alignment that it does have: 1, 2 or 4.", NULL, "ldloc address\n{op} 1\nldind.i4"},
    {"volatile.", "III.2.6", "", NULL, "make the next access for certain, and in order",
     "A volatile load acquires, and a volatile store releases.", NULL, "{op}\nldsfld int32 Point::made"},
};
/* clang-format on */

const opcode_family *family_of(cil_op op)
{
    static _Atomic(const opcode_family *) known[CIL_OP_COUNT];
    for (const opcode_family *family = families; !known[op]; family++)
        if (fnmatch(family->pattern, cil_ops[op].name, FNM_EXTMATCH) == 0)
            known[op] = family;
    return known[op];
}

void fill_template(buffer *out, const char *template, template_filler *fill, const void *context)
{
    for (const char *at = template; *at; at++) {
        if (at[0] != '{' || at[1] == ' ') {
            buffer_add_u8(out, (uint8_t)*at);
            continue;
        }
        size_t length = strcspn(++at, "}");
        fill(out, at, length, context);
        at += length;
    }
}
