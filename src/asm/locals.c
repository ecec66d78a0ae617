/* Local variables, and the names and numbers by which instructions reach them and the arguments (II.15.4.1.3). */
#include "asm/grammar.h"

#include <stdlib.h>

/* An explicit slot number also declares every slot that it skips, so without a limit a short source could take
 * gigabytes. */
enum { MAX_SKIPPED_SLOTS = 1000000 };

static void declare_local(assembler *as, const variable *local, byte_span type)
{
    method_code *code = &as->code;
    uint32_t slot = local->flags ? local->flags - 1 : code->local_types.count;
    if (slot >= UINT16_MAX) {
        asm_error(as, local->at, "a method cannot have more than %d locals", UINT16_MAX);
        return;
    }
    as->skipped_slot_count += slot > code->local_types.count ? slot - code->local_types.count : 0;
    if (as->skipped_slot_count > MAX_SKIPPED_SLOTS) {
        asm_error(as, local->at, "the numbering of locals leaves more than %d slots of the module unused",
                  MAX_SKIPPED_SLOTS);
        as->skipped_slot_count = MAX_SKIPPED_SLOTS;
        return;
    }
    while (code->local_types.count <= slot)
        VEC_PUSH(&as->arena, &code->local_types, (byte_span){0});
    bool is_new = !code->local_types.items[slot].bytes;
    if (!is_new && !span_equals(code->local_types.items[slot], type))
        asm_malformed(as, local->at, "local %u has been declared with another type", slot);
    code->local_types.items[slot] = type;

    symbol *name = local->name;
    if (name && name->local > code->scope_start) {
        if (code->locals.items[name->local - 1].slot != slot)
            asm_warning(as, local->at, "an earlier local is named '%s' too, and keeps the name", name->text);
    } else if (name) {
        if (is_new && !name->local)
            VEC_PUSH(&as->arena, &code->local_names, (scoped_local){.name = name, .slot = slot});
        VEC_PUSH(&as->arena, &code->locals, (scoped_local){name, slot, name->local});
        name->local = code->locals.count;
    }
}

/* ['init'] '(' [['[' slot ']'] type [name] {',' ...}] ')' */
void parse_locals(assembler *as)
{
    method_code *code = &as->code;
    code->init_locals |= accept_word(as, KW_INIT);
    size_t start = as->bytes.size;
    code->declared.count = 0;
    parse_parameters(as, &code->declared);
    byte_span types = take_bytes(as, &as->arena, start);
    VEC_EACH (local, &code->declared)
        declare_local(as, local, (byte_span){types.bytes + (local->type_start - start), local->type_size});
    code->has_broken_variables |= is_broken(as);
}

void drop_locals(assembler *as, uint32_t count)
{
    while (as->code.locals.count > count) {
        scoped_local local = VEC_POP(&as->code.locals);
        local.name->local = local.hidden;
    }
}

md_token finish_locals(assembler *as)
{
    method_code *code = &as->code;
    if (!code->local_types.count)
        return 0;
    size_t start = as->bytes.size;
    buffer_add_u8(&as->bytes, SIGNATURE_LOCALS);
    buffer_add_compressed(&as->bytes, code->local_types.count);
    VEC_EACH (type, &code->local_types) {
        buffer_add(&as->bytes, type->bytes, type->size);
        if (type->bytes)
            continue;
        buffer_add_u8(&as->bytes, ELEMENT_I4); /* for a slot that the numbering left out */
        if (is_as_ilasm(as))
            asm_error(as, code->at, "the numbering of this method's locals leaves out slot %td",
                      type - code->local_types.items);
    }
    uint32_t signature = take_signature(as, start);
    return module_add_shared(&as->module, TABLE_STANDALONE_SIG, CELLS(signature));
}

static void report_unknown_variable(assembler *as, const char *at, const symbol *name, bool is_local)
{
    const method_code *code = &as->code;
    if (code->has_broken_variables)
        return;
    if (is_local ? name->argument : name->local) {
        asm_error(as, at, "'%s' is %s", name->text,
                  is_local ? "an argument, not a local: use ldarg, ldarga or starg"
                           : "a local, not an argument: use ldloc, ldloca or stloc");
        return;
    }
    spelling_guess guess = {.misspelt = name->text};
    uint32_t count = !wants_guesses(as) ? 0 : is_local ? code->locals.count : code->params.count;
    for (uint32_t i = 0; i < count; i++) {
        const symbol *candidate = is_local ? code->locals.items[i].name : code->params.items[i].name;
        guess_offer(&guess, candidate ? candidate->text : "");
    }
    asm_error(as, at, "there is no %s named '%s'%s", is_local ? "local" : "argument", name->text,
              guess_text(as, &guess));
}

static uint32_t parse_variable_name(assembler *as, bool is_local)
{
    const char *at = here(as);
    symbol *name = parse_name(as, is_local ? "the name or number of a local" : "the name or number of an argument");
    if (is_local && name->local)
        return as->code.locals.items[name->local - 1].slot;
    if (!is_local && name->argument)
        return name->argument - 1;
    if (!is_local && as->code.has_this && strcmp(name->text, "this") == 0)
        return 0;
    /* ildasm calls an argument that has no name A_ and its number. */
    if (!is_local && strncmp(name->text, "A_", 2) == 0 && name->text[2]) {
        char *end;
        unsigned long number = strtoul(name->text + 2, &end, 10);
        if (!*end && number <= UINT16_MAX)
            return (uint32_t)number;
    }
    report_unknown_variable(as, at, name, is_local);
    return 0;
}

uint32_t parse_variable(assembler *as, cil_op op)
{
    cil_operand operand = cil_ops[op].operand;
    const char *at = here(as);
    bool is_local = operand == CIL_OPERAND_LOCAL8 || operand == CIL_OPERAND_LOCAL16;
    uint32_t index = is_at(as, TOKEN_INTEGER) ? (uint32_t)parse_bits(as, 16) : parse_variable_name(as, is_local);
    if (index > UINT8_MAX && cil_operand_size(operand) == 1)
        asm_report_truncation(as, at, "%s reaches only as far as 255, and this is number %u; leave out the '.s'",
                              cil_ops[op].name, index);
    return index;
}
