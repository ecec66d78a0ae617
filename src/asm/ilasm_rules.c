/* The definitions that Microsoft's assembler refuses, so that a build which fails with it fails with ilk as `ilasm`
 * too. `ilk asm` leaves them to the verifier, which asks what a runtime would do. */
#include "asm/grammar.h"

static uint32_t class_flags(const module *m, md_token member)
{
    return *module_cell(m, COLUMN_TYPE_DEF_FLAGS, module_links(m, member)->owner);
}

static bool is_enum(assembler *as, md_token type)
{
    return has_name(as, *module_cell(&as->module, COLUMN_TYPE_DEF_EXTENDS, type),
                    split_type_name(as, intern_text(as, "System.Enum")));
}

/* Each of these returns NULL, or the rule that is broken. */

static const char *judge_class(assembler *as, md_token type)
{
    const module *m = &as->module;
    if (*module_cell(m, COLUMN_TYPE_DEF_FLAGS, type) & TYPE_ATTR_INTERFACE &&
        *module_cell(m, COLUMN_TYPE_DEF_EXTENDS, type))
        return "an interface cannot extend a class";
    return class_of(as, type)->interfaces.count && is_enum(as, type) ? "an enum cannot implement interfaces" : NULL;
}

static const char *judge_field(assembler *as, md_token field)
{
    const module *m = &as->module;
    uint32_t flags = *module_cell(m, COLUMN_FIELD_FLAGS, field);
    cursor type = cursor_at(heap_blob(&m->signatures, *module_cell(m, COLUMN_FIELD_SIGNATURE, field)), 1);
    if (cursor_peek(&type) == ELEMENT_VOID)
        return "a field cannot have the type void";
    if (flags & FIELD_ATTR_STATIC)
        return NULL;
    if (flags & FIELD_ATTR_HAS_RVA)
        return "only a static field can be 'at' a label";
    bool is_hidden = class_flags(m, field) & TYPE_ATTR_INTERFACE && (flags & ACCESS_MASK) != ACCESS_PUBLIC;
    return is_hidden ? "an interface cannot have an instance field" : NULL;
}

static const char *judge_method(assembler *as, md_token method, bool has_body, bool is_imported)
{
    const module *m = &as->module;
    uint32_t flags = *module_cell(m, COLUMN_METHOD_DEF_FLAGS, method);
    uint32_t implementation = *module_cell(m, COLUMN_METHOD_DEF_IMPL_FLAGS, method);
    uint32_t owner_flags = class_flags(m, method);
    if (is_enum(as, module_links(m, method)->owner))
        return "an enum cannot have methods";
    if (flags & METHOD_ATTR_ABSTRACT && !(owner_flags & TYPE_ATTR_ABSTRACT))
        return "only an abstract class can have an abstract method";
    if (owner_flags & TYPE_ATTR_INTERFACE && !(flags & METHOD_ATTR_STATIC) &&
        strcmp(module_string(m, COLUMN_METHOD_DEF_NAME, method), ".ctor") == 0)
        return "an interface cannot have an instance constructor";
    if (flags & METHOD_ATTR_PINVOKE && !is_imported)
        return "pinvokeimpl must name a library";
    if ((implementation & METHOD_IMPL_CODE_TYPE_MASK) == METHOD_IMPL_NATIVE || implementation & METHOD_IMPL_UNMANAGED)
        return "a 'native' or 'unmanaged' method cannot be assembled";
    if (has_body && (flags & METHOD_ATTR_PINVOKE || owner_flags & TYPE_ATTR_IMPORT ||
                     implementation & (METHOD_IMPL_CODE_TYPE_MASK | METHOD_IMPL_INTERNAL_CALL)))
        return "a method that is imported, 'runtime' or 'internalcall' cannot have instructions";
    return NULL;
}

static bool lies_in(uint32_t offset, uint32_t start, uint32_t end)
{
    return offset >= start && offset < end;
}

static const char *judge_clause(const exception_clause *clause, byte_span code)
{
    if (clause->try_start > code.size || clause->try_end > code.size || clause->handler_start > code.size ||
        clause->handler_end > code.size)
        return "an exception clause of this method reaches past its code";
    uint32_t handling_start = clause->kind == CLAUSE_FILTER ? clause->filter_start : clause->handler_start;
    if (lies_in(handling_start, clause->try_start, clause->try_end) ||
        (clause->try_start < clause->try_end && lies_in(clause->try_start, handling_start, clause->handler_end)))
        return "a try block of this method overlaps its own handler or filter";
    cil_instruction last; /* endfilter takes two bytes */
    if (clause->kind == CLAUSE_FILTER &&
        (clause->handler_start < 2 || !cil_decode(code, clause->handler_start - 2, &last) || last.op != CIL_ENDFILTER))
        return "a filter of this method does not end in endfilter just before its handler";
    return NULL;
}

static const char *judge_body(const method_body *body)
{
    const char *rule = NULL;
    for (uint32_t i = 0; i < body->clause_count && !rule; i++)
        rule = judge_clause(&body->clauses[i], body->code);
    return rule;
}

/* Facts about each method and event that are gathered from other tables, indexed by row. */
typedef struct member_facts {
    const method_body **bodies;
    bool *are_imported;
    uint32_t *event_accessors;
} member_facts;

static member_facts gather_facts(assembler *as)
{
    const module *m = &as->module;
    const uint32_t *counts = m->md.row_counts;
    member_facts facts = {ARENA_ARRAY(&as->arena, const method_body *, counts[TABLE_METHOD_DEF] + 1),
                          ARENA_ARRAY(&as->arena, bool, counts[TABLE_METHOD_DEF] + 1),
                          ARENA_ARRAY(&as->arena, uint32_t, counts[TABLE_EVENT] + 1)};
    VEC_EACH (body, &m->bodies)
        facts.bodies[token_row(body->method)] = &body->il;
    for (uint32_t row = 1; row <= counts[TABLE_IMPL_MAP]; row++)
        facts.are_imported[token_row(*module_cell(m, COLUMN_IMPL_MAP_MEMBER, row))] = true;
    for (uint32_t row = 1; row <= counts[TABLE_METHOD_SEMANTICS]; row++) {
        md_token owner = *module_cell(m, COLUMN_METHOD_SEMANTICS_ASSOCIATION, row);
        if (token_table(owner) == TABLE_EVENT)
            facts.event_accessors[token_row(owner)] |= *module_cell(m, COLUMN_METHOD_SEMANTICS_KIND, row);
    }
    return facts;
}

static const char *judge_definition(assembler *as, const member_facts *facts, md_token token)
{
    uint32_t row = token_row(token);
    switch (token_table(token)) {
    case TABLE_TYPE_DEF:
        return judge_class(as, token);
    case TABLE_FIELD:
        return judge_field(as, token);
    case TABLE_METHOD_DEF: {
        const char *rule = judge_method(as, token, facts->bodies[row], facts->are_imported[row]);
        return rule || !facts->bodies[row] ? rule : judge_body(facts->bodies[row]);
    }
    case TABLE_EVENT:
        return ~facts->event_accessors[row] & (SEMANTICS_ADD_ON | SEMANTICS_REMOVE_ON)
                   ? "an event needs both '.addon' and '.removeon'"
                   : NULL;
    default:
        return NULL;
    }
}

static void check_implementations(assembler *as, column_id column)
{
    const module *m = &as->module;
    for (uint32_t row = 1; row <= m->md.row_counts[column_infos[column].table]; row++) {
        md_token scope = *module_cell(m, column, row);
        if (token_table(scope) != TABLE_ASSEMBLY_REF || as->declared_assemblies.items[token_row(scope) - 1])
            continue;
        const pending_use *use = &as->assembly_uses.items[token_row(scope) - 1];
        asm_error(as, use->at, "an exported type or a resource needs a declaration of '.assembly extern %s'",
                  use->name->text);
    }
}

void apply_ilasm_rules(assembler *as)
{
    member_facts facts = gather_facts(as);
    VEC_EACH (place, &as->places) {
        const char *rule = judge_definition(as, &facts, place->token);
        if (rule)
            asm_error(as, place->at, "%s", rule);
    }
    check_implementations(as, COLUMN_EXPORTED_TYPE_IMPLEMENTATION);
    check_implementations(as, COLUMN_MANIFEST_RESOURCE_IMPLEMENTATION);
    VEC_EACH (pointer, &as->module.pointers)
        if (pointer->target % DATA_SECTION_COUNT == DATA_READ_ONLY)
            asm_error(as, NULL, "'&(label)' cannot take the address of '.data cil'");
}
