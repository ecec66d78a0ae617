#include "explain/decoder.h"

#include "base/lazy_library.h"
#include "explain/sibling.h"
#include "types/types.h"

#include <Zydis/Zydis.h>
#include <pthread.h>

#define ZYDIS_FUNCTIONS(X)       \
    X(ZydisDecoderInit)          \
    X(ZydisDecoderDecodeFull)    \
    X(ZydisFormatterInit)        \
    X(ZydisFormatterSetProperty) \
    X(ZydisFormatterFormatInstruction)

static struct {
    ZYDIS_FUNCTIONS(LAZY_POINTER)
    char library_name[32];
    bool is_loaded;
    ZydisDecoder decoder32, decoder64;
    ZydisFormatter formatters[2]; /* by ilk_syntax */
} zydis;
static lazy_library zydis_library = LAZY_LIBRARY(zydis.library_name, ZYDIS_FUNCTIONS, &zydis);

static void prepare_formatter(ZydisFormatter *formatter, ZydisFormatterStyle style)
{
    static const ZydisFormatterProperty switched_off[] = {
        ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
        ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING};
    zydis.ZydisFormatterInit(formatter, style);
    for (size_t i = 0; i < COUNT_OF(switched_off); i++)
        zydis.ZydisFormatterSetProperty(formatter, switched_off[i], 0);
    zydis.ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, true);
    zydis.ZydisFormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
}

static void load_zydis(void)
{
    (void)snprintf(zydis.library_name, sizeof zydis.library_name, "libZydis.so.%u.%u",
                   ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    if (!lazy_library_load(&zydis_library))
        return;
    zydis.ZydisDecoderInit(&zydis.decoder32, ZYDIS_MACHINE_MODE_LONG_COMPAT_32, ZYDIS_STACK_WIDTH_32);
    zydis.ZydisDecoderInit(&zydis.decoder64, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    prepare_formatter(&zydis.formatters[ILK_SYNTAX_INTEL], ZYDIS_FORMATTER_STYLE_INTEL);
    prepare_formatter(&zydis.formatters[ILK_SYNTAX_ATT], ZYDIS_FORMATTER_STYLE_ATT);
    zydis.is_loaded = true;
}

static void note_operand(const ZydisDecodedOperand *operand, uint32_t next_offset, decoded_instruction *out)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE && operand->imm.is_relative) {
        out->is_branch = out->has_target = true;
        out->target_offset = next_offset + (uint32_t)operand->imm.value.u;
    } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        out->immediate = operand->imm.value.u;
    } else if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RIP) {
        out->has_target = true;
        out->target_offset = next_offset + (uint32_t)operand->mem.disp.value;
    }
}

/* AT&T syntax has a star before the operand of an indirect call or jump, which Zydis leaves out. */
static void add_star(decoded_instruction *out)
{
    char *operand = strchr(out->text, ' ') + 1;
    memmove(operand + 1, operand, strlen(operand) + 1);
    *operand = '*';
}

static bool decode_one(const ZydisDecoder *decoder, byte_span code, uint32_t offset, ilk_syntax syntax,
                       decoded_instruction *out)
{
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(
            zydis.ZydisDecoderDecodeFull(decoder, code.bytes + offset, code.size - offset, &instruction, operands))) {
        rt_fail(RT_NOT_SUPPORTED, "the JIT's bytes at offset 0x%x are no instruction", offset);
        return false;
    }
    *out = (decoded_instruction){.size_bytes = instruction.length,
                                 .is_call = instruction.mnemonic == ZYDIS_MNEMONIC_CALL,
                                 .is_padding = instruction.mnemonic == ZYDIS_MNEMONIC_NOP};
    zydis.ZydisFormatterFormatInstruction(&zydis.formatters[syntax], &instruction, operands,
                                          instruction.operand_count_visible, out->text, sizeof out->text - 1, offset,
                                          NULL);
    for (uint32_t i = 0; i < instruction.operand_count_visible; i++)
        note_operand(&operands[i], offset + instruction.length, out);
    if (syntax == ILK_SYNTAX_ATT && !out->is_branch && (out->is_call || instruction.mnemonic == ZYDIS_MNEMONIC_JMP))
        add_star(out);
    return true;
}

static bool decode_here(arena *a, const ZydisDecoder *decoder, byte_span code, ilk_syntax syntax, decoded_list *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_zydis);
    if (!zydis.is_loaded) {
        rt_fail(RT_NOT_SUPPORTED, "printing machine code needs %s, which Debian's libzydis-dev installs",
                zydis.library_name);
        return false;
    }
    decoded_instruction decoded;
    for (uint32_t offset = 0; offset < code.size; offset += decoded.size_bytes) {
        if (!decode_one(decoder, code, offset, syntax, &decoded))
            return false;
        VEC_PUSH(a, out, decoded);
    }
    return true;
}

static bool decode_for_sibling(arena *scratch, ilk_syntax syntax, byte_span code, buffer *answer)
{
    decoded_list decoded = {0};
    bool is_decoded = decode_here(scratch, &zydis.decoder32, code, syntax, &decoded);
    buffer_add(answer, decoded.items, decoded.count * sizeof *decoded.items);
    return is_decoded;
}

void serve_decoding(void)
{
    serve_sibling(decode_for_sibling);
}

static bool decode_elsewhere(arena *a, byte_span code, ilk_syntax syntax, decoded_list *out)
{
    buffer records = {0};
    bool is_decoded = ask_sibling(SIBLING_DECODES, syntax, code, &records);
    uint32_t count = (uint32_t)(records.size / sizeof *out->items);
    if (is_decoded)
        *out = (decoded_list){arena_copy(a, records.bytes, records.size), count, count};
    buffer_free(&records);
    return is_decoded;
}

bool decode_instructions(arena *a, byte_span code, ilk_syntax syntax, decoded_list *out)
{
    return sizeof(void *) == 4 ? decode_elsewhere(a, code, syntax, out)
                               : decode_here(a, &zydis.decoder64, code, syntax, out);
}
