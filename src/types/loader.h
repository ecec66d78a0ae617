/* What the files of this folder share: the private half of each public struct, and their calls to one another.
 * Everything declared here needs the world's lock. */
#ifndef ILK_TYPES_LOADER_H
#define ILK_TYPES_LOADER_H

#include "base/hash.h"
#include "base/lock.h"
#include "base/vec.h"
#include "format/flags.h"
#include "format/image.h"
#include "format/limits.h"
#include "format/signature.h"
#include "types/library.h"

enum { SZARRAY_INTERFACE_COUNT = 5, GLOBAL_TYPE_ROW = 1, FEW_ARGUMENTS = 8 };

struct rt_world {
    lock lock;
    arena memory;
    uint32_t word_bytes;
    uint32_t nesting, proof_depth; /* how deep loading, and rt_is_assignable, have recursed */
    uint32_t proof_steps;          /* since the depth was last 0 */

    const rt_library *library;
    const char *configuration_path;
    VEC(const char *) search_paths, library_folders;
    rt_image_filter filter;
    VEC(rt_assembly *) assemblies;
    rt_assembly *core, *core_extension;

    rt_type *core_types[RT_CORE_COUNT];
    rt_type *primitives[RT_U + 1];
    rt_method *finalize;
    rt_szarray_method_finder *find_szarray_method;

    VEC(rt_type *) constructed_types;
    hash_table constructed_type_index;
    VEC(rt_method *) method_instances;
    hash_table method_instance_index;
};

/* Where a MemberRef was found: the same for every instance of the type that it names. */
typedef struct member_binding {
    md_token token;
    uint16_t generations_up;
    bool is_addition; /* the token is of the core library's extension */
} member_binding;

typedef _Atomic uintptr_t operand_cell;

typedef struct section_copy {
    uint32_t rva;
    uint8_t *bytes;
} section_copy;

typedef struct loaded_assembly {
    rt_assembly public;
    image image;
    const char *label;       /* its path, or what stands for one in errors */
    int64_t file_changed_ns; /* when it was loaded; 0 if it has no file */
    bool is_in_library, prefers_additions, is_writable;
    hash_table names; /* the tokens of top-level TypeDefs and ExportedTypes, by name alone */
    bool has_indexed_names;
    hash_table nesting;
    VEC(const rt_assembly *) befrienders; /* those known to let it use their internals */
    VEC(section_copy) filled_sections;    /* see rt_field_data */
    /* By row, from 1. */
    rt_type **type_definitions, **type_references;
    rt_assembly **references;
    member_binding *member_references;
    operand_cell *operands[TABLE_COUNT]; /* by table and row: the types, fields and methods that body.c has resolved */
} loaded_assembly;

/* A method of a class or one of its ancestors, in a form that all instances of a generic class can share. */
typedef struct method_position {
    uint32_t depth, index;
} method_position;

typedef struct vtable_slot {
    uint32_t name_hash;
    method_position declaration; /* what an override must match */
    method_position body;
    uint32_t body_slot;       /* the body's own slot, which differs from this one after a MethodImpl */
    uint32_t overrider_depth; /* of the class with that MethodImpl; else 0 */
} vtable_slot;

typedef struct interface_entry {
    rt_type *type;    /* in terms of the definition's parameters */
    bool is_declared; /* listed by this very type */
    bool is_inherited;
} interface_entry;

/* What a TypeDef shares with its instances. */
typedef struct type_template {
    row_range methods;
    hash_table method_names; /* only where there are many */
    bool has_sought_initializer;
    bool has_preserved_slots; /* see preserve_overrides */
    int64_t initializer_index;
    const vtable_slot *slots;
    uint32_t slot_count;
    uint32_t *method_slots; /* by method index; NULL if none is virtual */
    VEC(interface_entry) interfaces;
    const rt_type_list *nested_types;
} type_template;

typedef enum load_step {
    STEP_PARENT = 1,
    STEP_LAYOUT = 2,
    STEP_STATICS = 4,
    STEP_VTABLE = 8,
    STEP_SLOTS = 16, /* only definitions take this one and those below */
    STEP_INTERFACES = 32,
    STEP_RULES = 64,
} load_step;

typedef struct loaded_type {
    rt_type public;
    type_template *template; /* NULL unless it is a TypeDef or an instance of one */
    _Atomic uint8_t finished_steps;
    uint8_t running_steps;
    bool holds_byref;    /* a struct with a managed pointer in it, at any depth */
    uint32_t nesting;    /* of the arguments and elements in it: 2 for List<int[]> */
    uint32_t fields_end; /* where a derived class's fields may start */
    rt_method **methods; /* by index, each made on demand */
    const rt_type_list *interfaces, *constraints;
} loaded_type;

typedef struct loaded_method {
    rt_method public;
    const rt_signature *_Atomic signature;
    const rt_body *body;
    rt_method *next_instance; /* chains a generic method's instances to it */
    rt_method *as_instance;   /* of an addition: see additions.c */
    bool meets_constraints;
} loaded_method;

static inline loaded_assembly *assembly_state(const rt_assembly *assembly)
{
    return (loaded_assembly *)assembly;
}

static inline loaded_type *type_state(const rt_type *type)
{
    return (loaded_type *)type;
}

static inline loaded_method *method_state(const rt_method *method)
{
    return (loaded_method *)method;
}

static inline rt_world *world_of(const rt_type *type)
{
    return type->assembly->world;
}

static inline const rt_library *library_of(const rt_assembly *assembly)
{
    return assembly->world->library;
}

static inline const image *image_of(const rt_type *type)
{
    return type->assembly->image;
}

static inline bool is_array(const rt_type *type)
{
    return type->kind == RT_SZARRAY || type->kind == RT_ARRAY;
}

static inline bool is_same_text(const char *a, const char *b)
{
    return *a == *b && strcmp(a, b) == 0;
}

/* Room for generic arguments: nearly always the caller's own. */
static inline rt_type **argument_space(rt_world *world, rt_type *few[FEW_ARGUMENTS], uint32_t count)
{
    return count <= FEW_ARGUMENTS ? few : ARENA_ARRAY(&world->memory, rt_type *, count);
}

/* error.c: each sets rt_last_error. */

/* Follows rt_fail_missing_assembly. */
void loader_blame_reference(rt_assembly *requester, md_token reference);
/* "LABEL is damaged: ..." */
void loader_fail_image(const rt_assembly *assembly, const char *format, ...) PRINTF_LIKE(2, 3);
/* "cannot load the type NAME: ..." Returns false. */
bool loader_fail_type(const rt_type *type, const char *format, ...) PRINTF_LIKE(2, 3);
/* "cannot load the type NAME: BEFORE OTHER AFTER" */
bool loader_fail_type_over(const rt_type *type, const char *before, const rt_type *other, const char *after);

/* world.c */

/* Brackets a recursion that input controls. If it is too deep this fails, and there is nothing to leave. */
bool loader_enter_nesting(rt_world *world);
void loader_leave_nesting(rt_world *world);
/* Fails if generic code has made too many types, or arguments that nest this deep. */
bool loader_check_expansion(const rt_world *world, uint32_t nesting);
/* Runs `load` unless it has succeeded before. A step that needs itself fails with `cycle` as the reason. */
bool loader_run_step(rt_type *type, load_step step, bool (*load)(rt_type *type), const char *cycle);

/* assembly.c */

void loader_close_assembly(rt_assembly *assembly);

/* modules.c */

/* For a File or ModuleRef. */
rt_assembly *loader_module_from_token(rt_assembly *assembly, md_token token);

/* type_names.c */

rt_type *loader_type_from_reference(rt_assembly *assembly, uint32_t row);
/* The name of a TypeDef or TypeRef, without loading it; "" for any other token. */
const char *loader_type_token_name(const image *img, md_token token);
bool loader_type_token_is(const image *img, md_token token, const char *name_space, const char *name);

/* type.c */

const char *loader_primitive_name(rt_kind kind);
/* Whether it is System.NAME of the core library. */
bool loader_is_core_type_named(const rt_type *type, const char *name);
rt_type *loader_type_from_definition(rt_assembly *assembly, uint32_t row);
/* The parameters that the GenericParam table gives to `token`. */
rt_type_list loader_declare_parameters(md_token token, rt_context owner);
rt_type *loader_function_pointer_to(rt_world *world, const rt_signature *signature);
/* Replaces a type's parameters, wherever `type` mentions them, with the arguments of `instance`. */
rt_type *loader_substitute(rt_type *type, const rt_type *instance);
rt_type *loader_ancestor_at(rt_type *type, uint32_t depth);
uint32_t loader_deepest_nesting(rt_type *const *types, uint32_t count);
bool loader_has_open_type(rt_type *const *types, uint32_t count);
uint32_t loader_hash_types(uint32_t seed, rt_type *const *types, uint32_t count);
bool loader_are_same_types(rt_type *const *a, rt_type *const *b, uint32_t count);

/* signature.c */

typedef struct signature_reader {
    cursor bytes;
    rt_assembly *assembly;
    rt_context context;
} signature_reader;

signature_reader loader_open_signature(rt_assembly *assembly, column_id column, uint32_t row, rt_context context);
rt_kind loader_primitive_kind(element_type element); /* RT_STRUCT if it is not one */
/* Steps over a byte if it is the next. */
bool loader_accept_element(cursor *bytes, element_type element);
void loader_skip_modifiers(cursor *bytes);
rt_type *loader_read_type(signature_reader *reader);
rt_type *loader_read_field_type(signature_reader *reader);
/* Reads a count and that many generic arguments, and instantiates whichever member of `definition` is set. */
bool loader_read_instantiation(signature_reader *reader, rt_member *definition);
/* Into the world's memory, without layouts. */
rt_signature *loader_read_method_signature(signature_reader *reader);
bool loader_value_layout(rt_type *type);
bool loader_signature_layouts(const rt_signature *signature);

/* outline.c */

/* Steps over the type even if it does not load. */
rt_type *loader_read_type_or_skip(signature_reader *reader);

/* signature_match.c */

/* Compares field or method signatures, custom modifiers included. `wanted` may be a vararg call site's. */
bool loader_signatures_match(signature_reader wanted, signature_reader candidate);

/* methods.c */

enum { NO_METHOD = -1 };

uint32_t loader_method_flags_at(const rt_type *type, uint32_t index);
const char *loader_method_name_at(const rt_type *type, uint32_t index);
uint32_t loader_method_index(const rt_method *method);
signature_reader loader_method_signature_at(rt_type *type, uint32_t index);
/* The index of the first method of `type` with this name and signature, and all of `flags`. */
int64_t loader_find_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags);
/* Several fit where generic arguments have made their signatures alike. */
int64_t loader_find_last_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags);
void loader_find_initializer(rt_type *type);
rt_method *loader_new_method(rt_type *owner, const char *name, uint16_t attributes);

/* array_methods.c */

uint32_t loader_array_method_count(const rt_type *array);
rt_method *loader_new_array_method(rt_type *array, uint32_t index);

/* layout.c */

rt_layout loader_scalar_layout(const rt_world *world, rt_kind kind);
void loader_declare_fields(rt_type *type);

/* tokens.c */

/* The token of the type that a MethodDef or MemberRef belongs to. */
md_token loader_method_owner_token(const image *img, md_token method);
/* The TypeDef behind a type's token, or behind the generic instance that it spells. */
rt_type *loader_definition_from_token(rt_assembly *assembly, md_token token);

/* additions.c */

/* The definition of the class that holds what the class library's binding adds to a type, or NULL. */
rt_type *loader_additions_to(const rt_type *type);
bool loader_bind_addition(rt_type *definition, const char *name, signature_reader wanted, member_binding *binding);
/* For a class library that omits modifiers. */
bool loader_bind_without_modifiers(rt_type *definition, const char *name, signature_reader wanted,
                                   member_binding *binding);
/* The static method that a binding with `is_addition` means in an instance of its type. */
rt_method *loader_addition_in(rt_type *type, md_token token);
/* A method of the type of the addition's first parameter, which calls the addition. */
rt_method *loader_as_instance_method(rt_method *addition);

/* vtable.c */

/* rt_load_vtable, without the checks of validate.c. */
bool loader_vtable(rt_type *type);
/* The body or declaration of a MethodImpl row of `type`. */
rt_method *loader_method_impl_member(rt_type *type, column_id column, uint32_t row);
/* 0 until the slots of the type's definition are loaded. */
uint32_t loader_known_slot(const rt_type *type, uint32_t index);
/* The method that an override of the slot must match. */
rt_method *loader_slot_declaration(rt_type *type, uint32_t slot);
/* What `type` has in the slot of a class's virtual method, which is not the instance of a generic method. */
rt_method *loader_find_class_override(rt_type *type, rt_method *declared);

/* interfaces.c */

/* The template, with its interfaces listed. */
const type_template *loader_interfaces(rt_type *type);
/* Whether the type implements or extends exactly this interface. */
bool loader_lists_interface(rt_type *type, const rt_type *interface);
bool loader_check_distinct_interfaces(rt_type *instance);
bool loader_is_szarray_interface(const rt_type *type);

/* dispatch.c */

/* What implements an interface's abstract method, so that the type may load. For a static one, variance does not count.
 */
rt_method *loader_find_required_override(rt_type *type, rt_method *declared);

/* access.c */

/* Whether loading is to let `user` derive from the type, or override a method of it that has this access. */
bool loader_may_name(rt_type *user, rt_type *type);
bool loader_may_use(rt_type *user, rt_type *owner, enum member_access access);
/* Whether the rules of access do not bind `user` in what it does with `owner`. */
bool loader_is_exempt(const rt_type *user, const rt_type *owner);

/* closure.c */

bool loader_check_closure(rt_type *definition);

/* validate.c */

bool loader_validate(rt_type *type);

/* assignable.c */

/* For two types with one definition: whether their arguments are equal, or differ only as variance allows. */
bool loader_is_variant_of(rt_type *from, rt_type *to);
/* Assignable with no boxing. */
bool loader_is_reference_assignable(rt_type *from, rt_type *to);

#endif
