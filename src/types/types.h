/* Loaded assemblies, types, fields and methods.
 *
 * Each is interned, so equality is pointer equality, and lasts as long as its unit (units.h). Generics are specialised
 * in full: List<string> has fields and methods of its own, whose types mention no parameter. Everything loads lazily;
 * a struct's comments say which call fills in which members. Every function here is thread-safe, runs no managed code
 * and touches no managed memory. One that fails returns NULL or false, and rt_last_error says why.
 *
 * This header has what a compiler needs. See world.h for assemblies, members.h for look-ups and generics, and
 * dynamic.h for methods made at run time. */
#ifndef ILK_TYPES_TYPES_H
#define ILK_TYPES_TYPES_H

#include "base/buffer.h"
#include "base/enums.h"

typedef struct rt_world rt_world;
typedef struct rt_unit rt_unit;
typedef struct rt_assembly rt_assembly;
typedef struct rt_type rt_type;
typedef struct rt_method rt_method;
typedef struct rt_signature rt_signature;
typedef struct rt_body rt_body;

/* How a value is stored. An enum has the kind of its underlying type. */
typedef enum rt_kind {
    RT_VOID,
    RT_BOOL,
    RT_CHAR,
    RT_I1,
    RT_U1,
    RT_I2,
    RT_U2,
    RT_I4,
    RT_U4,
    RT_I8,
    RT_U8,
    RT_R4,
    RT_R8,
    RT_I,
    RT_U,
    RT_STRUCT,  /* TypedReference too */
    RT_CLASS,   /* object, string, interfaces and delegates too */
    RT_SZARRAY, /* one dimension, from zero */
    RT_ARRAY,
    RT_POINTER,
    RT_FUNCTION_POINTER,
    RT_BYREF,
    RT_TYPE_PARAMETER,
    RT_METHOD_PARAMETER,
} rt_kind;

/* The primitives come first, in the order of their element types. They, and the kinds after them, are tested as ranges.
 */
ASSERT_CONSECUTIVE(RT_VOID, RT_BOOL, RT_CHAR, RT_I1, RT_U1, RT_I2, RT_U2, RT_I4, RT_U4, RT_I8, RT_U8, RT_R4, RT_R8,
                   RT_I, RT_U, RT_STRUCT);
ASSERT_CONSECUTIVE(RT_STRUCT, RT_CLASS, RT_SZARRAY, RT_ARRAY, RT_POINTER, RT_FUNCTION_POINTER, RT_BYREF,
                   RT_TYPE_PARAMETER, RT_METHOD_PARAMETER);

/* See types/readonly_statics.h. */
typedef enum __attribute__((packed)) rt_field_claim {
    RT_UNCLAIMED,
    RT_CLAIMED_AS_CONSTANT,
    RT_CLAIMED_FOR_WRITING
} rt_field_claim;

typedef struct rt_field {
    rt_type *owner;
    const char *name;
    uint32_t token;
    uint16_t attributes; /* II.23.1.5 */
    bool is_static, is_read_only;
    bool is_literal;        /* a constant, with no storage */
    bool is_thread_static;  /* set by rt_load_statics */
    bool has_stand_in_type; /* its class is missing, so `type` is Object until rt_load_field succeeds */
    _Atomic rt_field_claim claim;
    /* An instance field's type and offset are set by rt_load_layout, a static's by rt_load_statics. */
    rt_type *type;
    /* From the start of the object in a class, of the value in a struct, and of the type's block for a static. */
    uint32_t offset;
} rt_field;

/* A run of fields: an instance, a value, or a type's statics. */
typedef struct rt_layout {
    uint32_t size_bytes, alignment_bytes;
    const uint32_t *reference_offsets; /* ascending; inherited fields and nested structs included */
    uint32_t reference_count;
} rt_layout;

struct rt_type {
    rt_kind kind;
    bool is_value_type; /* primitives and enums too */
    bool is_enum, is_interface, is_abstract, is_sealed, is_delegate, is_nullable;
    uint8_t simd_bytes; /* of a struct that lives in one vector register, once its layout is loaded; else 0 */
    bool is_open;       /* is or mentions a generic parameter */
    rt_unit *unit;
    rt_assembly *assembly;      /* the element's, for an array, pointer or byref */
    uint32_t token, attributes; /* the TypeDef, and II.23.1.15 */
    const char *name_space, *name;
    rt_type *element; /* of an szarray, array, pointer or byref, which has no `name`: see rt_print_type */
    uint32_t rank;
    rt_type *definition; /* of a generic instance */
    rt_type **arguments; /* a generic definition has its own parameters here, and no `definition` */
    uint32_t argument_count;
    const struct rt_parameter *parameter; /* of a generic parameter, whose `token` is its GenericParam */
    const rt_signature *signature;        /* of a function pointer */

    /* Set by rt_load_parent, and so by rt_load_layout. */
    rt_type *parent; /* NULL for Object, interfaces, pointers, byrefs and generic parameters */
    uint32_t depth;  /* the number of ancestors */

    /* Set by rt_load_layout; but `value` is always set unless the kind is RT_STRUCT. */
    rt_layout value;    /* as a local, field or element: one reference, for a class */
    rt_layout instance; /* on the heap, header included: the box, for a value type */
    bool has_explicit_layout;
    uint32_t inline_length; /* of an [InlineArray] struct: how often its one field is repeated; else 0 */
    rt_field *fields;       /* those it declares, statics too */
    uint32_t field_count;

    /* Set by rt_load_statics. */
    rt_layout statics, thread_statics;
    rt_method *initializer; /* .cctor, or NULL; set by rt_load_vtable too */
    bool is_before_field_init;

    /* Set by rt_load_vtable. Slots are inherited, and a generic virtual method's slot holds its definition. */
    uint32_t slot_count;
    bool has_finalizer; /* overrides Object::Finalize */

    struct rt_descriptor *descriptor; /* owned by the vm */
    const struct abi_shape *shape;    /* cached by abi_shape_of */
};

/* Each type in a signature has its `value` layout loaded, except in the signature of a function pointer. */
struct rt_signature {
    rt_type *result;
    rt_type **parameters; /* without `this` */
    uint32_t parameter_count;
    uint32_t fixed_count; /* of a vararg call site, the parameters before the sentinel; else parameter_count */
    bool has_this, is_vararg, is_unmanaged;
    /* is_stdcall and c_structs are only for the runtime's own stubs. A stub with an unmanaged signature is called by
     * C. */
    bool is_stdcall;
    /* NULL, or an entry for the result and one for each parameter. Where an entry is a struct, C passes it by value,
     * but the IL handles its address. */
    const struct abi_c_type *c_structs;
};

struct rt_method {
    rt_unit *unit;
    rt_type *owner;
    const char *name;
    uint32_t token; /* its MethodDef; 0 for an array's method and one made at run time */
    uint16_t attributes, implementation_attributes; /* II.23.1.10 and II.23.1.11 */
    bool is_static, is_virtual, is_final, is_abstract, is_constructor;
    bool is_dynamic;       /* a DynamicMethod, which has no token but is not one of the runtime's stubs */
    rt_method *definition; /* of a generic method's instance */
    rt_type **arguments;   /* a generic definition has its own parameters here, and no `definition` */
    uint32_t argument_count;
    uint32_t slot; /* of a class's virtual method; set by rt_load_vtable on the owner */

    /* These fields are owned by the vm. */
    struct vm_method *runtime;
    const struct jit_implementation *implementation;
    struct vm_stubs *stubs;
};

typedef struct rt_local {
    rt_type *type;
    bool is_pinned;
} rt_local;

typedef enum rt_clause_kind { RT_CATCH, RT_FILTER, RT_FINALLY, RT_FAULT } rt_clause_kind;

typedef struct rt_clause {
    rt_clause_kind kind;
    uint32_t try_start, try_end, handler_start, handler_end, filter_start;
    rt_type *caught_type;
} rt_clause;

/* Whether its handler is given the exception, and so ends it. */
static inline bool rt_clause_catches(const rt_clause *clause)
{
    return clause->kind == RT_CATCH || clause->kind == RT_FILTER;
}

/* IL with its locals and clauses resolved: from an image, or made at run time. */
struct rt_body {
    rt_method *method; /* gives tokens their module and generic context */
    const uint8_t *code;
    uint32_t code_bytes, max_stack;
    bool zeroes_locals;
    const rt_local *locals;
    uint32_t local_count;
    const rt_clause *clauses; /* inner before outer */
    uint32_t clause_count;
    const struct rt_handle *handles; /* what tokens stand for in a body made at run time: see dynamic.h */
    uint32_t handle_count;
};

typedef enum rt_error_kind {
    RT_MISSING_ASSEMBLY,
    RT_BAD_IMAGE,
    RT_BAD_TYPE,
    RT_MISSING_METHOD,
    RT_MISSING_FIELD,
    RT_AMBIGUOUS_METHOD, /* conflicting default interface implementations */
    RT_INVALID_PROGRAM,
    RT_NOT_SUPPORTED,
    RT_INVALID_OPERATION,
    RT_HIDDEN_METHOD, /* the code that names it has no access to it */
    RT_HIDDEN_FIELD,
} rt_error_kind;

typedef struct rt_error {
    rt_error_kind kind;
    const char *message;
} rt_error;

/* This thread's latest failure; valid until its next one. */
rt_error rt_last_error(void);
void rt_fail(rt_error_kind kind, const char *format, ...) PRINTF_LIKE(2, 3);

/* The world's lock, which is recursive. Loading and placing code take it. It is never held while managed code runs. */
void rt_lock(rt_world *world);
void rt_unlock(rt_world *world);

static inline void rt_unlock_scope(rt_world *const *world)
{
    rt_unlock(*world);
}

/* Holds the lock until the enclosing block ends. Nothing in the block may throw. */
#define RT_LOCK_SCOPE(world)                                                        \
    rt_world *const locked_world __attribute__((cleanup(rt_unlock_scope))) = world; \
    rt_lock(locked_world)

/* The types that the standard itself names. */
#define RT_CORE_TYPES(X)                       \
    X(OBJECT, "Object")                        \
    X(STRING, "String")                        \
    X(VALUE_TYPE, "ValueType")                 \
    X(ENUM, "Enum")                            \
    X(ARRAY, "Array")                          \
    X(MULTICAST_DELEGATE, "MulticastDelegate") \
    X(EXCEPTION, "Exception")                  \
    X(TYPED_REFERENCE, "TypedReference")       \
    X(TYPE_HANDLE, "RuntimeTypeHandle")        \
    X(METHOD_HANDLE, "RuntimeMethodHandle")    \
    X(FIELD_HANDLE, "RuntimeFieldHandle")      \
    X(ARGUMENT_HANDLE, "RuntimeArgumentHandle")

#define AS_ENUM(id, name) RT_CORE_##id,
typedef enum rt_core_id { RT_CORE_TYPES(AS_ENUM) RT_CORE_COUNT } rt_core_id;
#undef AS_ENUM

/* These cannot fail once a world is open. */
rt_type *rt_core_type(rt_world *world, rt_core_id id);
rt_type *rt_primitive(rt_world *world, rt_kind kind); /* RT_VOID to RT_U */
rt_type *rt_szarray_of(rt_type *element);
rt_type *rt_byref_to(rt_type *element);

bool rt_load_parent(rt_type *type);
bool rt_load_layout(rt_type *type);
bool rt_load_statics(rt_type *type); /* loads the layout too */
bool rt_load_vtable(rt_type *type);  /* loads the layout too */

const rt_signature *rt_method_signature(rt_method *method);
const rt_body *rt_method_body(rt_method *method);
bool rt_method_has_body(const rt_method *method);
/* The bytes in the image behind a field with an RVA, writable; NULL for any other field. */
void *rt_field_data(const rt_field *field);

/* What a token in `body` means. A type comes with its layout loaded; a field with its type and offset set. */
rt_type *rt_resolve_type(const rt_body *body, uint32_t token);
rt_field *rt_resolve_field(const rt_body *body, uint32_t token);
rt_method *rt_resolve_method(const rt_body *body, uint32_t token);
/* The operand of calli, or the call site of a vararg method. */
const rt_signature *rt_resolve_signature(const rt_body *body, uint32_t token);

/* The operand of ldtoken: one member is set. */
typedef struct rt_member {
    rt_type *type;
    rt_field *field;
    rt_method *method;
} rt_member;

/* The type that declares the field or method, or else the type itself. */
static inline rt_type *rt_owner_of(rt_member member)
{
    return member.method ? member.method->owner : member.field ? member.field->owner : member.type;
}

static inline rt_unit *rt_unit_of(rt_member member)
{
    return member.method ? member.method->unit : rt_owner_of(member)->unit;
}

bool rt_resolve_member(const rt_body *body, uint32_t token, rt_member *member);

/* Whether an object whose exact type is `from` is a `to`, as castclass judges (I.8.7.1, III.4.3), variance included. */
bool rt_is_assignable(rt_type *from, rt_type *to);

/* The body that a virtual call of `declared` reaches in an object whose exact type is `type`. `declared` may belong
 * to a class or an interface (by variance too, and the generic interfaces of szarrays), and may be the instance of a
 * generic method. The result may be abstract. */
rt_method *rt_find_override(rt_type *type, rt_method *declared);

/* The method that `call` and ldftn reach: `declared` itself, unless its own class has a MethodImpl that replaces it. */
rt_method *rt_direct_target(rt_method *declared);

/* The method in a vtable slot. The type's vtable must be loaded. */
rt_method *rt_method_in_slot(rt_type *type, uint32_t slot);

/* These print names such as System.Collections.Generic.List`1<System.Int32>, followed for a method by ::Add. */
void rt_print_type(buffer *out, const rt_type *type);
void rt_print_method(buffer *out, const rt_method *method);
/* What follows the element in the name of an array, pointer or byref. */
void rt_print_type_suffix(buffer *out, const rt_type *type);
/* Prints a method's name as patterns spell it, without generic arguments. */
void rt_print_method_definition(buffer *out, const rt_method *method);

/* A name for a message, truncated if necessary: rt_fail(kind, "%s ...", rt_type_name(type).text). */
typedef struct rt_name {
    char text[400];
} rt_name;

rt_name rt_type_name(const rt_type *type);
rt_name rt_method_name(const rt_method *method);

static inline bool rt_is_reference(const rt_type *type)
{
    return type->kind == RT_CLASS || type->kind == RT_SZARRAY || type->kind == RT_ARRAY;
}

#endif
