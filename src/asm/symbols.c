/* The table of all names. */
#include "asm/assembler.h"

symbol *intern(assembler *as, const char *text, size_t length)
{
    uint32_t hash = hash_bytes(0, text, length);
    HASH_EACH_MATCH (probe, &as->symbol_index, hash) {
        symbol *known = as->symbols.items[probe.index];
        if (known->length == length && memcmp(known->text, text, length) == 0)
            return known;
    }
    symbol *added = arena_allocate(&as->arena, 1, sizeof(symbol) + (length | (sizeof(uint64_t) - 1)) + 1);
    added->length = (uint32_t)length;
    added->op = CIL_OP_COUNT;
    memcpy(added->text, text, length);
    hash_insert(&as->arena, &as->symbol_index, hash, as->symbols.count);
    VEC_PUSH(&as->arena, &as->symbols, added);
    return added;
}

symbol *intern_text(assembler *as, const char *text)
{
    return intern(as, text, strlen(text));
}

void symbols_init(assembler *as)
{
    enum { FIRST_CAPACITY = 1000 };
    hash_reserve(&as->arena, &as->symbol_index, FIRST_CAPACITY);
    VEC_RESERVE(&as->arena, &as->symbols, FIRST_CAPACITY);
    reserved_word word;
    for (size_t i = 0; (word = reserved_word_at(i)).text; i++) {
        symbol *name = intern_text(as, word.text);
        name->keyword = (uint16_t)word.keyword;
        name->op = (uint8_t)word.op;
    }
}

uint32_t symbol_string(assembler *as, symbol *name)
{
    if (!name->string)
        name->string = module_add_string(&as->module, name->text);
    return name->string;
}
