#include "explain/decoder.h"

#include "types/types.h"

#include <Zydis/Zydis.h>
#include <dlfcn.h>
#include <pthread.h>

#define ZYDIS_FUNCTIONS(X) \
    X(DecoderInit) X(DecoderDecodeFull) X(FormatterInit) X(FormatterSetProperty) X(FormatterFormatInstruction)

#define AS_MEMBER(name) __typeof__(Zydis##name) *name;
static struct {
    ZYDIS_FUNCTIONS(AS_MEMBER)
    char library_name[32];
    bool is_loaded;
    ZydisDecoder decoder;
    ZydisFormatter formatters[2]; /* by ilk_syntax */
} zydis;

static void prepare_formatter(ZydisFormatter *formatter, ZydisFormatterStyle style)
{
    static const ZydisFormatterProperty switched_off[] = {
        ZYDIS_FORMATTER_PROP_HEX_UPPERCASE, ZYDIS_FORMATTER_PROP_ADDR_PADDING_ABSOLUTE,
        ZYDIS_FORMATTER_PROP_DISP_PADDING, ZYDIS_FORMATTER_PROP_IMM_PADDING};
    zydis.FormatterInit(formatter, style);
    for (size_t i = 0; i < COUNT_OF(switched_off); i++)
        zydis.FormatterSetProperty(formatter, switched_off[i], 0);
    zydis.FormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_FORCE_RELATIVE_RIPREL, true);
    zydis.FormatterSetProperty(formatter, ZYDIS_FORMATTER_PROP_IMM_SIGNEDNESS, ZYDIS_SIGNEDNESS_AUTO);
}

static void load_zydis(void)
{
    (void)snprintf(zydis.library_name, sizeof zydis.library_name, "libZydis.so.%u.%u",
                   ZYDIS_VERSION_MAJOR(ZYDIS_VERSION), ZYDIS_VERSION_MINOR(ZYDIS_VERSION));
    void *library = dlopen(zydis.library_name, RTLD_NOW);
    if (!library)
        return;
#define AS_LOOK_UP(name) zydis.name = dlsym(library, "Zydis" #name);
    ZYDIS_FUNCTIONS(AS_LOOK_UP)
    zydis.DecoderInit(&zydis.decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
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

bool decode_instruction(byte_span code, uint32_t offset, ilk_syntax syntax, decoded_instruction *out)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_zydis);
    if (!zydis.is_loaded) {
        rt_fail(RT_NOT_SUPPORTED, "printing machine code needs %s, which Debian's libzydis-dev installs",
                zydis.library_name);
        return false;
    }
    ZydisDecodedInstruction instruction;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
    if (ZYAN_FAILED(
            zydis.DecoderDecodeFull(&zydis.decoder, code.bytes + offset, code.size - offset, &instruction, operands))) {
        rt_fail(RT_NOT_SUPPORTED, "the JIT's bytes at offset 0x%x are no instruction", offset);
        return false;
    }
    *out = (decoded_instruction){.size_bytes = instruction.length};
    zydis.FormatterFormatInstruction(&zydis.formatters[syntax], &instruction, operands,
                                     instruction.operand_count_visible, out->text, sizeof out->text, offset, NULL);
    for (uint32_t i = 0; i < instruction.operand_count_visible; i++)
        note_operand(&operands[i], offset + instruction.length, out);
    return true;
}
