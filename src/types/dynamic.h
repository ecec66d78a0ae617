/* Methods and bodies made at run time: the runtime's stubs, and Reflection.Emit's DynamicMethod. */
#ifndef ILK_TYPES_DYNAMIC_H
#define ILK_TYPES_DYNAMIC_H

#include "base/arena.h"
#include "format/cursor.h"
#include "types/types.h"

/* In a body that has `handles`, a token whose low 24 bits are n stands for handles[n - 1]; its top byte is ignored.
 * One member is set, except that a vararg call site has both a method and a signature. */
typedef struct rt_handle {
    rt_member member;
    const rt_signature *signature;
    struct rt_string *literal; /* for ldstr; immortal */
} rt_handle;

/* The handle behind a token of such a body. */
const rt_handle *rt_resolve_handle(const rt_body *body, uint32_t token);

/* Copies `signature` into `unit` or, if that is NULL, into the unit of its types. Loads the layouts of its value types,
 * and sets fixed_count unless it is vararg. */
const rt_signature *rt_new_signature(rt_world *world, rt_unit *unit, const rt_signature *signature);

/* A signature that a program has made may hold a type as ELEMENT_INTERNAL and a word, which its class library chose. */
typedef rt_type *rt_handle_decoder(uintptr_t handle);
/* These decode such a signature, with the layouts of its value types. Tokens in it are those of `module`. */
rt_type *rt_read_local(rt_assembly *module, cursor *bytes, rt_handle_decoder *decoder, bool *is_pinned);
const rt_signature *rt_read_call_site(rt_assembly *module, byte_span bytes, rt_handle_decoder *decoder);

/* The parameters that a vararg method really receives: its fixed ones, and then the address of the argument list. */
rt_type **rt_parameters_with_list(arena *a, rt_world *world, const rt_signature *signature);

/* Makes a method that belongs to `owner` but is not in its list of methods. It is static unless the signature has
 * `this`. The name and signature are copied. */
rt_method *rt_new_method(rt_type *owner, const char *name, const rt_signature *signature);
/* Likewise, in `unit` unless that is NULL, rather than in the unit of the owner and the signature. */
rt_method *rt_new_method_in(rt_unit *unit, rt_type *owner, const char *name, const rt_signature *signature);
/* A deep copy of `body`, whose `method` must be set. That method's unit keeps all that the body names. */
const rt_body *rt_copy_body(const rt_body *body);
/* Gives a method from rt_new_method a copy of `body`, whose `method` is ignored. */
void rt_set_method_body(rt_method *method, const rt_body *body);
/* A copy of a vararg import that has one call site's parameters, and is not vararg. Its signature's fixed_count still
 * says where the extra arguments start. */
rt_method *rt_import_at_site(rt_method *import, const rt_signature *site);
/* An unlisted, non-virtual clone of a method, with the same name, signature and IL. */
rt_method *rt_clone_method(rt_method *method);

#endif
