/* A mnemonic taken apart at its dots. */
#include "explain/families.h"

typedef struct name_part {
    const char *text, *meaning;
    const char *type; /* the ILAsm type that it stands for, or NULL */
} name_part;

#define PART(text, meaning) \
    {                       \
        text, meaning, NULL \
    }

/* clang-format off */
static const name_part parts[] = {
    {"i1", "1-byte integer", "int8"}, {"u1", "1-byte unsigned integer", "uint8"},
    {"i2", "2-byte integer", "int16"}, {"u2", "2-byte unsigned integer", "uint16"},
    {"i4", "4-byte integer", "int32"}, {"u4", "4-byte unsigned integer", "uint32"},
    {"i8", "8-byte integer", "int64"}, {"u8", "8-byte unsigned integer", "uint64"},
    {"i", "pointer-sized integer", "native int"}, {"u", "pointer-sized unsigned integer", "native uint"},
    {"r4", "4-byte float", "float32"}, {"r8", "8-byte float", "float64"}, {"ref", "object reference", "object"},
    PART("r", "float"), PART("s", "short operand"), PART("m1", "minus one"), PART("any", "of any type"),
    PART("ovf", "check for overflow"),

    PART("add", "add"), PART("and", "bitwise and"), PART("arglist", "argument list"), PART("beq", "branch if equal"),
    PART("bge", "branch if greater or equal"), PART("bgt", "branch if greater"), PART("ble", "branch if less or equal"),
    PART("blt", "branch if less"), PART("bne", "branch if not equal"), PART("box", "put in a box"), PART("br", "branch"),
    PART("break", "breakpoint"), PART("brfalse", "branch if false"), PART("brtrue", "branch if true"),
    PART("call", "call"), PART("calli", "call indirectly"), PART("callvirt", "call virtually"),
    PART("castclass", "cast to class"), PART("ceq", "compare for equal"), PART("cgt", "compare for greater"),
    PART("ckfinite", "check that finite"), PART("clt", "compare for less"), PART("constrained", "constrained call"),
    PART("conv", "convert"), PART("cpblk", "copy block"), PART("cpobj", "copy object"), PART("div", "divide"),
    PART("dup", "duplicate"), PART("endfilter", "end of filter"), PART("endfinally", "end of finally"),
    PART("initblk", "initialise block"), PART("initobj", "initialise object"), PART("isinst", "is instance"),
    PART("jmp", "jump to method"), PART("ldarg", "load argument"), PART("ldarga", "load argument's address"),
    PART("ldc", "load constant"), PART("ldelem", "load element"), PART("ldelema", "load element's address"),
    PART("ldfld", "load field"), PART("ldflda", "load field's address"), PART("ldftn", "load function pointer"),
    PART("ldind", "load indirectly"), PART("ldlen", "load length"), PART("ldloc", "load local"),
    PART("ldloca", "load local's address"), PART("ldnull", "load null"), PART("ldobj", "load object"),
    PART("ldsfld", "load static field"), PART("ldsflda", "load static field's address"), PART("ldstr", "load string"),
    PART("ldtoken", "load token"), PART("ldvirtftn", "load virtual function pointer"), PART("leave", "leave region"),
    PART("localloc", "allocate locally"), PART("mkrefany", "make reference to any type"), PART("mul", "multiply"),
    PART("neg", "negate"), PART("newarr", "new array"), PART("newobj", "new object"), PART("no", "no check"),
    PART("nop", "no operation"), PART("not", "bitwise not"), PART("or", "bitwise or"), PART("pop", "pop"),
    PART("readonly", "read-only address"), PART("refanytype", "type of a reference to any type"),
    PART("refanyval", "value of a reference to any type"), PART("rem", "remainder"), PART("ret", "return"),
    PART("rethrow", "throw again"), PART("shl", "shift left"), PART("shr", "shift right"), PART("sizeof", "size of type"),
    PART("starg", "store argument"), PART("stelem", "store element"), PART("stfld", "store field"),
    PART("stind", "store indirectly"), PART("stloc", "store local"), PART("stobj", "store object"),
    PART("stsfld", "store static field"), PART("sub", "subtract"), PART("switch", "jump by table"),
    PART("tail", "tail call"), PART("throw", "throw"), PART("unaligned", "unaligned access"),
    PART("unbox", "take out of a box"), PART("volatile", "volatile access"), PART("xor", "bitwise exclusive or"),
};
/* clang-format on */

static size_t part_length(const char *part)
{
    return strcspn(part, ".");
}

static const char *next_part(const char *part)
{
    part += part_length(part);
    return part + (*part == '.');
}

static const name_part *find_part(const char *part)
{
    size_t length = part_length(part);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strncmp(parts[i].text, part, length) == 0 && !parts[i].text[length])
            return &parts[i];
    return NULL;
}

const char *type_in_mnemonic(cil_op op)
{
    for (const char *at = next_part(cil_ops[op].name); *at; at = next_part(at)) {
        const name_part *part = find_part(at);
        if (part && part->type)
            return part->type;
    }
    return NULL;
}

void add_name_parts(buffer *out, cil_op op)
{
    const char *name = cil_ops[op].name;
    bool compares = cil_ops[op].flow == CIL_FLOW_CONDITIONAL || op == CIL_CGT_UN || op == CIL_CLT_UN;
    for (const char *at = name; *at; at = next_part(at)) {
        const name_part *part = find_part(at);
        buffer_printf(out, "%s%.*s: ", at == name ? "" : ", ", (int)part_length(at), at);
        if (part)
            buffer_add_text(out, part->meaning);
        else if (*at == 'u')
            buffer_add_text(out, compares ? "unsigned or unordered" : "unsigned input");
        else
            buffer_printf(out, "number %c", *at);
    }
}
