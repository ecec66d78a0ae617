/* Identifiers, and which names and overloads a language must be able to tell apart. */
#include "base/utf8.h"
#include "verify/cls/cls.h"

#include <wctype.h>

static uint32_t next_character(const char **text)
{
    uint32_t character;
    uint32_t length = utf8_decode(*text, &character);
    *text += length ? length : 1;
    return length ? character : '?';
}

/* Whether a character may follow the first of an identifier. Outside ASCII, marks and joiners may too, so only spaces
 * and controls are refused there. */
static bool may_continue(const cls_checker *c, uint32_t character)
{
    if (character < 0x80)
        return iswalnum_l(character, c->unicode) || character == '_';
    return !iswspace_l(character, c->unicode) && !iswcntrl_l(character, c->unicode);
}

void check_cls_identifier(cls_checker *c, const cls_item *item)
{
    const char *next = item->name;
    const char *end = token_table(item->token) == TABLE_TYPE_DEF ? strchrnul(next, '`') : next + strlen(next);
    if (next == end || !iswalpha_l(next_character(&next), c->unicode)) {
        break_rule(c, item, 4, "a name must start with a letter");
        return;
    }
    while (next < end)
        if (!may_continue(c, next_character(&next))) {
            break_rule(c, item, 4, "a name may hold only letters, digits and '_'");
            return;
        }
}

/* Adds a name to a scope and returns NULL, or returns the entry that already has its key. */
static const cls_name *claim(cls_checker *c, cls_scope *scope, cls_name name)
{
    uint32_t hash = hash_text(0, name.key);
    HASH_EACH_MATCH (probe, &scope->index, hash)
        if (strcmp(scope->names.items[probe.index].key, name.key) == 0)
            return &scope->names.items[probe.index];
    hash_insert(&c->memory, &scope->index, hash, scope->names.count);
    VEC_PUSH(&c->memory, &scope->names, name);
    return NULL;
}

static const char *folded(cls_checker *c, const char *name)
{
    buffer text = {0};
    while (*name)
        utf8_add(&text, towlower_l(next_character(&name), c->unicode));
    return take_text(&c->memory, &text);
}

/* Prints a parameter's type for an overload key. It omits what a language need not distinguish: `&`, an array's rank,
 * and the elements of an array of arrays. */
static void print_as_seen(buffer *out, const rt_type *type)
{
    if (type->kind == RT_BYREF)
        type = type->element;
    if (type->kind == RT_SZARRAY || type->kind == RT_ARRAY) {
        buffer_add_text(out, "array of ");
        type = type->element->element ? NULL : type->element;
    }
    buffer_printf(out, "%p ", (const void *)type);
}

static const char *overload_key(cls_checker *c, const char *name, const rt_signature *signature, uint32_t arity)
{
    buffer key = {0};
    buffer_printf(&key, "%s<%u>(", name, arity);
    for (uint32_t i = 0; i < signature->parameter_count; i++)
        print_as_seen(&key, signature->parameters[i]);
    if (strcmp(name, "op_Implicit") == 0 || strcmp(name, "op_Explicit") == 0 || strcmp(name, "op_CheckedExplicit") == 0)
        print_as_seen(&key, signature->result);
    return take_text(&c->memory, &key);
}

static void declare_overload(cls_checker *c, const cls_item *item, const rt_signature *signature, uint32_t arity)
{
    const cls_name *rival =
        claim(c, &c->members, (cls_name){overload_key(c, item->name, signature, arity), *item, signature});
    if (!rival)
        return;
    for (uint32_t i = 0; i < signature->parameter_count; i++) {
        const rt_type *own = signature->parameters[i], *other = rival->signature->parameters[i];
        if (own != other) {
            break_rule(c, item, (own->kind == RT_BYREF) != (other->kind == RT_BYREF) ? 38 : 16,
                       "only %s against %s tells it from another overload", cls_type_text(c, own),
                       cls_type_text(c, other));
            return;
        }
    }
    break_rule(c, item, 6, "another overload has the same parameters");
}

void declare_cls_name(cls_checker *c, const cls_item *item, const char *name, const rt_signature *signature,
                      uint32_t arity)
{
    const cls_name *rival =
        claim(c, item->owner ? &c->members : &c->top_level, (cls_name){folded(c, name), *item, NULL});
    if (rival && (strcmp(rival->item.name, item->name) != 0 || !item->owner))
        break_rule(c, item, 4, "only case tells its full name from that of '%s'", rival->item.name);
    else if (rival && token_table(rival->item.token) != token_table(item->token))
        break_rule(c, item, 5, "a member of another kind has the same name");
    else if (signature)
        declare_overload(c, item, signature, arity);
    else if (rival)
        break_rule(c, item, 37, "only methods and properties can be overloaded");
}
