/* The rules of the Common Language Specification (ECMA-335 I.11), on what other assemblies can see.
 *
 * The assembly being checked is taken to claim compliance unless it is marked otherwise. Other assemblies' types are
 * compliant only if they are marked so (I.7.3.1). */
#ifndef ILK_VERIFY_CLS_CLS_H
#define ILK_VERIFY_CLS_CLS_H

#include "verify/judge.h"

#include <locale.h>

typedef enum exposure { HIDDEN, SEEN_BY_DERIVED, SEEN_BY_ALL } exposure;
typedef enum cls_mark { UNMARKED, MARKED_COMPLIANT, MARKED_NOT_COMPLIANT } cls_mark;

/* A type or member that is being judged. */
typedef struct cls_item {
    md_token token;
    const char *name;
    rt_type *owner; /* NULL for a type at top level */
    exposure exposure;
} cls_item;

typedef struct cls_name {
    const char *key;
    cls_item item;
    const rt_signature *signature;
} cls_name;

typedef struct cls_scope {
    VEC(cls_name) names;
    hash_table index;
} cls_scope;

typedef struct cls_checker {
    verifier *run;
    const image *img;
    locale_t unicode;
    arena memory;
    bool *is_accessor; /* by MethodDef row */
    cls_scope top_level, members;
} cls_checker;

/* surface.c */

void break_rule(cls_checker *c, const cls_item *item, uint32_t rule, const char *format, ...) PRINTF_LIKE(4, 5);
const char *cls_type_text(cls_checker *c, const rt_type *type);
cls_mark mark_of(const rt_assembly *assembly, md_token token);
exposure exposure_of_type(const rt_type *type);
exposure exposure_of_member(const rt_type *owner, uint32_t attributes);
bool claims_compliance(const cls_checker *c, const rt_type *type);
bool has_core_ancestor(rt_type *type, const char *name);

/* signatures.c. `role` says in a message what the type is for, such as "its result". */

void check_cls_type(cls_checker *c, const cls_item *item, rt_type *type, const char *role);
void check_cls_signature(cls_checker *c, const cls_item *item, const rt_signature *signature);
/* Checks the raw signature in `column` for what the loader discards: custom modifiers, array bounds and boxed types. */
void check_cls_spelling(cls_checker *c, const cls_item *item, column_id column);
void check_cls_constraints(cls_checker *c, const cls_item *item, rt_type *const *parameters, uint32_t count);
void check_cls_attributes(cls_checker *c, const cls_item *item);

/* names.c */

void check_cls_identifier(cls_checker *c, const cls_item *item);
/* Records a name in its scope, and reports any clash. `signature` is given for members that may be overloaded, and
 * `arity` is a method's number of generic parameters. */
void declare_cls_name(cls_checker *c, const cls_item *item, const char *name, const rt_signature *signature,
                      uint32_t arity);

/* members.c */

/* Returns whether the rules apply to a member: it is visible, and not marked as non-compliant. */
bool admit_member(cls_checker *c, const cls_item *item);
/* Checks an abstract member that admit_member has turned down: a compliant type cannot require it to be implemented. */
void check_exemption(cls_checker *c, const cls_item *item);
void check_cls_fields(cls_checker *c, rt_type *type);
void check_cls_methods(cls_checker *c, rt_type *type);

/* accessors.c */

void note_accessors(cls_checker *c);
void check_cls_properties(cls_checker *c, rt_type *type);
void check_cls_events(cls_checker *c, rt_type *type);

#endif
