/* Resolves forward references, once all the sources have been read. */
#include "asm/grammar.h"

static bool is_one_of(const char *text, const char *const *list)
{
    for (; *list; list++)
        if (strcmp(text, *list) == 0)
            return true;
    return false;
}

static const char *const core_classes[] = {"System.Object", "System.ValueType", "System.Enum", "System.String", NULL};

md_token core_library(assembler *as)
{
    static const char *const names[] = {"mscorlib", "System.Runtime", "System.Private.CoreLib", "netstandard"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (intern_text(as, names[i])->assembly)
            return intern_text(as, names[i])->assembly;
    return assembly_ref(as, intern_text(as, names[0]), NULL);
}

static void report_undefined_class(assembler *as, md_token type, const char *name)
{
    const class_info *info = class_of(as, type);
    if (info->enclosing && !class_of(as, info->enclosing)->is_defined)
        return;
    spelling_guess guess = {.misspelt = name};
    const char *own_name = module_string(&as->module, COLUMN_TYPE_DEF_NAME, type);
    for (uint32_t row = 2; wants_guesses(as) && row <= as->classes.count; row++) {
        if (!class_of(as, row)->is_defined)
            continue;
        const char *other = class_text(as, token_make(TABLE_TYPE_DEF, row), false);
        guess_offer(&guess, other);
        if (!guess.best && strcmp(own_name, module_string(&as->module, COLUMN_TYPE_DEF_NAME, row)) == 0)
            guess = (spelling_guess){name, other, UINT32_MAX};
    }
    const char *advice =
        guess.best ? guess_text(as, &guess)
                   : arena_printf(&as->arena, "; if another assembly has it, name that, as in [mscorlib]%s", name);
    (info->is_used_without_scope ? asm_malformed : asm_invalid)(as, info->first_use, "the class '%s' is not defined%s",
                                                                name, advice);
}

/* Makes a TypeRef into this very module, for a class that it does not define. The runtime will find that it is
 * missing. */
static md_token own_class_ref(assembler *as, md_token type)
{
    md_token enclosing = class_of(as, type)->enclosing;
    return external_class(as, enclosing ? own_class_ref(as, enclosing) : MODULE_TOKEN, name_of_class(as, type));
}

static void resolve_classes(assembler *as)
{
    for (uint32_t row = 2; row <= as->classes.count; row++) {
        md_token type = token_make(TABLE_TYPE_DEF, row);
        if (class_of(as, type)->is_defined)
            continue;
        const char *name = class_text(as, type, false);
        bool is_core = is_one_of(name, core_classes);
        if (!is_core)
            report_undefined_class(as, type, name);
        module_links(&as->module, type)->replacement =
            is_core ? external_class(as, core_library(as), name_of_class(as, type)) : own_class_ref(as, type);
    }
}

/* The class of this module that a token names or instantiates, or 0. */
static md_token defined_class(const assembler *as, md_token type)
{
    if (token_table(type) == TABLE_TYPE_SPEC) {
        cursor c =
            cursor_over(heap_blob(&as->module.signatures, *module_cell(&as->module, COLUMN_TYPE_SPEC_SIGNATURE, type)));
        bool is_instance = cursor_u8(&c) == ELEMENT_GENERICINST;
        uint8_t kind = cursor_u8(&c);
        type = is_instance && (kind == ELEMENT_CLASS || kind == ELEMENT_VALUETYPE) ? cursor_type_token(&c) : 0;
    }
    return token_table(type) == TABLE_TYPE_DEF && class_of(as, type)->is_defined ? type : 0;
}

/* For a vararg call, returns the signature of the method that is called, which is the part before the sentinel. Returns
 * 0 for any other call. */
static uint32_t fixed_part(assembler *as, uint32_t signature)
{
    cursor c = cursor_over(heap_blob(&as->module.signatures, signature));
    if ((cursor_peek(&c) & SIGNATURE_KIND_MASK) == SIGNATURE_FIELD)
        return 0;
    signature_head head = signature_read_head(&c);
    const uint8_t *types = c.at;
    signature_skip_type(&c);
    for (head.param_count = 0; c.left && cursor_peek(&c) != ELEMENT_SENTINEL; head.param_count++)
        signature_skip_type(&c);
    if (!c.left)
        return 0;
    buffer_add(&as->bytes, types, (size_t)(c.at - types));
    finish_signature(as, 0, head);
    return take_signature(as, 0);
}

/* Whether a runtime could find the method in a base class. Those of other assemblies are given the benefit of the
 * doubt, but for the few whose methods are known. */
static bool may_be_inherited(assembler *as, md_token type, const symbol *name, uint32_t signature)
{
    static const char *const object_methods[] = {"ToString", "Equals",          "GetHashCode",     "GetType",
                                                 "Finalize", "MemberwiseClone", "ReferenceEquals", NULL};
    enum { MAX_BASES = 100 };
    if (strcmp(name->text, ".ctor") == 0 || type == GLOBAL_CLASS_TOKEN)
        return false;
    for (uint32_t steps = 0; steps < MAX_BASES; steps++) {
        md_token base = *module_cell(&as->module, COLUMN_TYPE_DEF_EXTENDS, type);
        type = defined_class(as, base);
        if (type && (base != type || find_member(as, type, name->string, signature)))
            return true;
        if (type)
            continue;
        bool is_root = !base || has_name(as, base, split_type_name(as, as->object_name)) ||
                       has_name(as, base, split_type_name(as, intern_text(as, "System.ValueType")));
        return !is_root || is_one_of(name->text, object_methods);
    }
    return true;
}

static const char *explain_missing_member(assembler *as, md_token owner, const symbol *name, byte_span signature)
{
    const module *m = &as->module;
    spelling_guess guess = {.misspelt = name->text};
    const char *advice = NULL;
    for (uint32_t next = wants_guesses(as) ? class_of(as, owner)->last_member : 0; next;) {
        const member_info *member = &as->members.items[next - 1];
        next = member->previous;
        byte_span other = heap_blob(&m->signatures, member->signature);
        if (!other.size || !signature.size ||
            (other.bytes[0] == SIGNATURE_FIELD) != (signature.bytes[0] == SIGNATURE_FIELD))
            continue;
        guess_offer(&guess, heap_string(&m->md.strings, member->name));
        if (member->name != name->string)
            continue;
        if (other.size == signature.size && (other.bytes[0] ^ signature.bytes[0]) == SIGNATURE_HAS_THIS &&
            memcmp(other.bytes + 1, signature.bytes + 1, other.size - 1) == 0)
            return other.bytes[0] & SIGNATURE_HAS_THIS ? " that is static; write 'instance' before the result's type"
                                                       : " that is 'instance'; the one that it has is static";
        advice = other.bytes[0] == SIGNATURE_FIELD ? " of this type" : " with this signature";
    }
    return advice ? advice : guess_text(as, &guess);
}

static void report_missing_member(assembler *as, const pending_use *use, md_token owner, uint32_t signature)
{
    byte_span bytes = heap_blob(&as->module.signatures, signature);
    bool is_field = bytes.size && bytes.bytes[0] == SIGNATURE_FIELD;
    if (may_be_inherited(as, owner, use->name, signature))
        return;
    const char *kind = is_field ? "field" : "method";
    const char *advice = explain_missing_member(as, owner, use->name, bytes);
    if (owner == GLOBAL_CLASS_TOKEN)
        asm_error(as, use->at, "the module has no global %s '%s'%s", kind, use->name->text, advice);
    else
        asm_invalid(as, use->at, "the class '%s' has no %s '%s'%s", class_text(as, owner, false), kind, use->name->text,
                    advice);
}

static void resolve_member(assembler *as, const pending_use *use)
{
    module *m = &as->module;
    md_token parent = *module_cell(m, COLUMN_MEMBER_REF_PARENT, use->token);
    md_token owner = defined_class(as, parent);
    if (!owner)
        return;
    uint32_t signature = *module_cell(m, COLUMN_MEMBER_REF_SIGNATURE, use->token);
    md_token member = find_member(as, owner, use->name->string, signature);
    uint32_t fixed = member ? 0 : fixed_part(as, signature);
    if (fixed)
        member = find_member(as, owner, use->name->string, fixed);

    if (!member)
        report_missing_member(as, use, owner, fixed ? fixed : signature);
    else if (parent == owner && fixed)
        *module_cell(m, COLUMN_MEMBER_REF_PARENT, use->token) = member;
    else if (parent == owner)
        module_links(m, use->token)->replacement = member;
}

static void check_accessor(assembler *as, const pending_use *use)
{
    md_token method = *module_cell(&as->module, COLUMN_METHOD_SEMANTICS_METHOD, use->token);
    if (token_table(method) == TABLE_MEMBER_REF && module_links(&as->module, method)->replacement)
        method = module_links(&as->module, method)->replacement;
    if (token_table(method) != TABLE_METHOD_DEF)
        asm_error(as, use->at, "an accessor must be a method that this module defines");
}

static void declare_assembly(assembler *as, const pending_use *use)
{
    static const uint8_t ecma_token[] = {0xB7, 0x7A, 0x5C, 0x56, 0x19, 0x34, 0xE0, 0x89};
    module *m = &as->module;
    if (strcmp(use->name->text, "mscorlib") == 0) {
        *module_cell(m, COLUMN_ASSEMBLY_REF_MAJOR, use->token) = 4;
        *module_cell(m, COLUMN_ASSEMBLY_REF_PUBLIC_KEY, use->token) =
            heap_add_blob(&m->md.blobs, (byte_span){ecma_token, sizeof ecma_token});
        return;
    }
    spelling_guess guess = {.misspelt = use->name->text};
    for (uint32_t i = 0; wants_guesses(as) && i < as->assembly_uses.count; i++)
        if (as->declared_assemblies.items[i])
            guess_offer(&guess, as->assembly_uses.items[i].name->text);
    asm_warning(as, use->at, "no '.assembly extern %s' is declared, so any version of it will do%s", use->name->text,
                guess_text(as, &guess));
}

void resolve_references(assembler *as)
{
    resolve_classes(as);
    uint32_t earlier_errors = as->error_count;
    VEC_EACH (use, &as->member_uses)
        resolve_member(as, use);
    for (uint32_t i = 0; as->error_count == earlier_errors && i < as->accessor_uses.count; i++)
        check_accessor(as, &as->accessor_uses.items[i]);
    VEC_EACH (use, &as->assembly_uses)
        if (!as->declared_assemblies.items[token_row(use->token) - 1])
            declare_assembly(as, use);
    resolve_manifest(as);
    finish_data(as);
}
