/* The names of classes, and the TypeDef and TypeRef rows that they stand for (II.7.3). */
#include "asm/grammar.h"
#include "base/digest.h"

/* The name proper starts at `name_start`, after the dot that ends the namespace. */
static type_name split_at(assembler *as, const char *text, size_t name_start)
{
    heap *strings = &as->module.md.strings;
    uint32_t name = module_add_string(&as->module, text + name_start);
    return (type_name){name, heap_add_string(strings, text, name_start ? name_start - 1 : 0)};
}

type_name split_type_name(assembler *as, symbol *full_name)
{
    if (!full_name->type_name) {
        const char *text = full_name->text;
        const char *dot = strrchr(text, '.');
        if (dot && dot > text && dot[-1] == '.')
            dot--;
        type_name parts = split_at(as, text, dot && dot > text && dot[1] ? (size_t)(dot - text) + 1 : 0);
        full_name->type_name = parts.name;
        full_name->type_namespace = parts.namespace;
    }
    return (type_name){full_name->type_name, full_name->type_namespace};
}

type_name parse_type_name(assembler *as, const char *prefix)
{
    size_t last_piece = is_at(as, TOKEN_NAME) ? as->in.token.last_piece : 0;
    symbol *name = parse_name(as, "the name of a class");
    if (prefix)
        name = intern_text(as, arena_printf(&as->arena, "%s%s", prefix, name->text));
    if (last_piece && last_piece + (prefix ? strlen(prefix) : 0) <= strlen(name->text))
        return split_at(as, name->text, last_piece + (prefix ? strlen(prefix) : 0));
    return split_type_name(as, name);
}

type_name name_of_class(const assembler *as, md_token type)
{
    bool is_def = token_table(type) == TABLE_TYPE_DEF;
    const uint32_t *cells = module_cell(&as->module, is_def ? COLUMN_TYPE_DEF_NAME : COLUMN_TYPE_REF_NAME, type);
    return (type_name){cells[0], cells[1]};
}

bool has_name(const assembler *as, md_token type, type_name name)
{
    if (token_table(type) != TABLE_TYPE_DEF && token_table(type) != TABLE_TYPE_REF)
        return false;
    type_name own = name_of_class(as, type);
    return own.name == name.name && own.namespace == name.namespace;
}

static uint32_t hash_class(md_token enclosing, type_name name)
{
    return hash_mix(enclosing, (uint64_t)name.namespace << 32 | name.name);
}

md_token find_local_class(const assembler *as, md_token enclosing, type_name name)
{
    uint32_t hash = hash_class(enclosing, name);
    HASH_EACH_MATCH (probe, &as->class_index, hash)
        if (has_name(as, probe.index, name) && class_of(as, probe.index)->enclosing == enclosing)
            return probe.index;
    return !enclosing && has_name(as, GLOBAL_CLASS_TOKEN, name) ? GLOBAL_CLASS_TOKEN : 0;
}

void index_class(assembler *as, md_token type)
{
    hash_insert(&as->arena, &as->class_index, hash_class(class_of(as, type)->enclosing, name_of_class(as, type)), type);
}

md_token local_class(assembler *as, md_token enclosing, type_name name, const char *at)
{
    md_token type = find_local_class(as, enclosing, name);
    if (type || is_broken(as))
        return type ? type : GLOBAL_CLASS_TOKEN;
    uint32_t depth = 0;
    for (md_token outer = enclosing; outer && depth <= MAX_CLASS_NESTING; outer = class_of(as, outer)->enclosing)
        depth++;
    if (depth == MAX_CLASS_NESTING)
        asm_error(as, at, "classes cannot nest more than %d deep", MAX_CLASS_NESTING);
    type = module_add(&as->module, TABLE_TYPE_DEF, 0, CELLS(0, name.name, name.namespace, 0, 0, 0));
    VEC_PUSH(&as->arena, &as->classes, (class_info){.first_use = at, .enclosing = enclosing});
    index_class(as, type);
    return type;
}

md_token external_class(assembler *as, md_token scope, type_name name)
{
    return module_add_shared(&as->module, TABLE_TYPE_REF, CELLS(scope, name.name, name.namespace));
}

md_token core_class(assembler *as, const char *full_name)
{
    return local_class(as, 0, split_type_name(as, intern_text(as, full_name)), NULL);
}

/* '[' (name | '.module' name | '*') ']' */
md_token parse_scope(assembler *as)
{
    expect(as, '[');
    const char *at = here(as);
    md_token scope = 0;
    if (accept_word(as, KW_DOT_MODULE)) {
        symbol *name = parse_name(as, "the name of a module");
        uint32_t declared_count = as->module.md.row_counts[TABLE_MODULE_REF];
        scope = name == as->module_name ? MODULE_TOKEN : module_ref(as, symbol_string(as, name));
        if (is_as_ilasm(as) && as->module.md.row_counts[TABLE_MODULE_REF] > declared_count)
            asm_error(as, at, "no '.module extern %s' comes before this", name->text);
    } else if (!accept(as, '*')) {
        symbol *name = parse_name(as, "the name of an assembly");
        scope =
            name == as->assembly_name && !name->assembly ? token_make(TABLE_ASSEMBLY, 1) : assembly_ref(as, name, at);
    }
    expect(as, ']');
    return scope;
}

/* name {'/' name} */
md_token parse_class_path(assembler *as, md_token scope, bool has_scope)
{
    bool is_local = !has_scope || token_table(scope) == TABLE_ASSEMBLY;
    md_token type = is_local ? 0 : scope;
    uint32_t depth = as->depth;
    do {
        const char *at = here(as);
        type_name name = parse_type_name(as, NULL);
        type = is_local ? local_class(as, type, name, at) : external_class(as, type, name);
        if (!has_scope)
            class_of(as, type)->is_used_without_scope = true;
    } while (accept(as, '/') && descend(as));
    as->depth = depth;
    return type;
}

static md_token parse_relative_class(assembler *as)
{
    md_token type = as->current_class;
    const char *lack = "is in no class";
    if (type && is_at_word(as, KW_DOT_BASE)) {
        type = *module_cell(&as->module, COLUMN_TYPE_DEF_EXTENDS, type);
        lack = "is in a class that has no base";
    } else if (type && is_at_word(as, KW_DOT_NESTER)) {
        type = class_of(as, type)->enclosing;
        lack = "is in a class that is not nested";
    }
    if (!type)
        syntax_error(as, "this '%s' %s", as->in.token.symbol->text, lack);
    advance(as);
    return type ? type : GLOBAL_CLASS_TOKEN;
}

/* [scope] name {'/' name} | '.this' | '.base' | '.nester' | alias */
md_token parse_class_name(assembler *as)
{
    if (is_at(as, '['))
        return parse_class_path(as, parse_scope(as), true);
    if (is_at_word(as, KW_DOT_THIS) || is_at_word(as, KW_DOT_BASE) || is_at_word(as, KW_DOT_NESTER))
        return parse_relative_class(as);
    const alias *known = accept_alias(as, ALIAS_CLASS);
    return known ? known->token : parse_class_path(as, 0, false);
}

static void add_assembly_text(assembler *as, md_token assembly)
{
    enum { TOKEN_BYTES = 8 };
    const module *m = &as->module;
    const uint32_t *version = module_cell(m, COLUMN_ASSEMBLY_REF_MAJOR, assembly);
    const char *culture = module_string(m, COLUMN_ASSEMBLY_REF_CULTURE, assembly);
    buffer_printf(&as->bytes, ", %s, Version=%u.%u.%u.%u, Culture=%s, PublicKeyToken=",
                  module_string(m, COLUMN_ASSEMBLY_REF_NAME, assembly), version[0], version[1], version[2], version[3],
                  *culture ? culture : "neutral");

    byte_span key = heap_blob(&m->md.blobs, *module_cell(m, COLUMN_ASSEMBLY_REF_PUBLIC_KEY, assembly));
    if (key.size <= TOKEN_BYTES) {
        for (uint32_t i = 0; i < key.size; i++)
            buffer_printf(&as->bytes, "%02x", key.bytes[i]);
        buffer_add_text(&as->bytes, key.size ? "" : "null");
        return;
    }
    /* A public key's token is the last 8 bytes of its SHA-1 hash, in reverse order (II.6.3). */
    uint8_t hash[DIGEST_SHA1_BYTES];
    if (!digest_sha1(key.bytes, key.size, hash))
        asm_error(as, here(as), "ilk32 cannot hash a public key; use 'ilk asm' first");
    for (size_t i = 1; i <= TOKEN_BYTES; i++)
        buffer_printf(&as->bytes, "%02x", hash[sizeof hash - i]);
}

/* In a name for reflection, any character that is special in the grammar of such names is escaped. */
static void add_name_part(assembler *as, uint32_t string, bool is_for_reflection)
{
    for (const char *at = heap_string(&as->module.md.strings, string); *at; at++) {
        if (is_for_reflection && strchr(",+&*[]\\", *at))
            buffer_add_u8(&as->bytes, '\\');
        buffer_add_u8(&as->bytes, (uint8_t)*at);
    }
}

/* Returns the scope of the outermost class. */
static md_token add_class_path(assembler *as, md_token type, bool is_for_reflection)
{
    md_token scope = token_table(type) == TABLE_TYPE_DEF ? class_of(as, type)->enclosing
                                                         : *module_cell(&as->module, COLUMN_TYPE_REF_SCOPE, type);
    if (token_table(scope) == token_table(type)) {
        scope = add_class_path(as, scope, is_for_reflection);
        buffer_add_u8(&as->bytes, is_for_reflection ? '+' : '/');
    }
    type_name name = name_of_class(as, type);
    add_name_part(as, name.namespace, is_for_reflection);
    buffer_add_text(&as->bytes, name.namespace ? "." : "");
    add_name_part(as, name.name, is_for_reflection);
    return scope;
}

const char *class_text(assembler *as, md_token type, bool is_for_reflection)
{
    if (token_table(type) != TABLE_TYPE_DEF && token_table(type) != TABLE_TYPE_REF) {
        asm_error(as, here(as), "only a class that has a name can stand before this");
        return "";
    }
    size_t start = as->bytes.size;
    md_token scope = add_class_path(as, type, is_for_reflection);
    if (is_for_reflection && token_table(scope) == TABLE_ASSEMBLY_REF)
        add_assembly_text(as, scope);
    return (const char *)take_bytes(as, &as->arena, start).bytes;
}
