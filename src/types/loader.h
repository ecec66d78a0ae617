/* The loader's internals: the private half of each public struct, and the functions that this folder's files share.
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
#include "types/dynamic.h"
#include "types/library.h"
#include "types/units.h"

enum { SZARRAY_INTERFACE_COUNT = 5, GLOBAL_TYPE_ROW = 1, FEW_ARGUMENTS = 8 };

/* An AssemblyRef that did not bind. */
typedef struct unbound_reference {
    rt_assembly *requester;
    md_token token;
} unbound_reference;

struct rt_world {
    lock lock;
    arena memory;
    uint32_t word_bytes;
    uint32_t nesting, proof_depth;     /* the recursion depths of loading and of rt_is_assignable */
    uint32_t proof_steps;              /* steps taken since proof_depth was last 0 */
    unbound_reference undecided_match; /* see loader_begin_matching */

    const rt_library *library;
    const rt_application *application;
    const char *configuration_path;
    bool keeps_sequential_layouts;
    VEC(const char *) search_paths, library_folders;
    rt_image_filter filter;
    VEC(rt_assembly *) assemblies;
    rt_assembly *core;

    rt_type *core_types[RT_CORE_COUNT];
    rt_type *primitives[RT_U + 1];
    rt_method *finalize;
    rt_szarray_method_finder *find_szarray_method;

    rt_instances instances;
    uint32_t constructed_type_count; /* those of units too */
};

/* What a MemberRef resolved to, in a form that is valid for every instantiation of the type that it names. */
typedef struct member_binding {
    md_token token;
    uint16_t generations_up;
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
    int64_t file_changed_ns; /* the file's modification time when it was loaded; 0 if it has no file */
    bool is_in_library, is_writable;
    hash_table names;            /* the tokens of top-level TypeDefs and ExportedTypes, by name alone */
    uint32_t indexed_type_count; /* the TypeDefs that `names` has seen */
    hash_table nesting;
    VEC(const rt_assembly *) friend_granters; /* the assemblies known to give it InternalsVisibleTo */
    VEC(section_copy) filled_sections;        /* see rt_field_data */
    /* Caches of resolved rows, indexed by row number. */
    rt_type **type_definitions, **type_references;
    rt_assembly **references;
    member_binding *member_references;
    operand_cell *operands[TABLE_COUNT]; /* by table and row: the types, fields and methods that body.c has resolved */
    /* Only for a growing image: see growing.h. */
    bool *complete_types;
    uint32_t cached_row_count; /* the room in that array, and in each cache of rows */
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
    uint32_t overrider_depth; /* the inheritance depth of the class with that MethodImpl; else 0 */
} vtable_slot;

typedef struct interface_entry {
    rt_type *type;    /* in terms of the definition's parameters */
    bool is_declared; /* listed by this very type */
    bool is_inherited;
} interface_entry;

/* What a TypeDef shares with its instances. */
typedef struct type_template {
    row_range methods;       /* positions, for image_listed_row */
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
    STEP_SLOTS = 16, /* this step and those below run only on definitions */
    STEP_INTERFACES = 32,
    STEP_RULES = 64,
} load_step;

typedef struct loaded_type {
    rt_type public;
    type_template *template; /* NULL unless it is a TypeDef or an instance of one */
    _Atomic uint8_t finished_steps;
    uint8_t running_steps;
    bool holds_byref;    /* a struct with a managed pointer in it, at any depth */
    uint32_t nesting;    /* how deeply its arguments and elements nest: 2 for List<int[]> */
    uint32_t fields_end; /* where a derived class's fields may start */
    rt_method **methods; /* by index, each made on demand */
    const rt_type_list *interfaces, *constraints;
} loaded_type;

typedef struct loaded_method {
    rt_method public;
    const rt_signature *_Atomic signature;
    const rt_body *body;
    rt_method *next_instance; /* links a generic method's instantiations into a list that starts at it */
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

static inline arena *unit_memory(rt_world *world, rt_unit *unit)
{
    return unit ? &unit->memory : &world->memory;
}

static inline arena *memory_of(const rt_type *type)
{
    return unit_memory(world_of(type), type->unit);
}

static inline arena *method_memory(const rt_method *method)
{
    return unit_memory(world_of(method->owner), method->unit);
}

/* This is also where a type's template keeps what it holds. */
static inline arena *assembly_memory(const rt_assembly *assembly)
{
    return unit_memory(assembly->world, assembly->unit);
}

/* For what is read from an assembly on behalf of a method or type. */
static inline arena *context_memory(const rt_assembly *assembly, rt_context context)
{
    rt_unit *unit = context.method ? context.method->unit : context.type ? context.type->unit : NULL;
    return unit_memory(assembly->world, unit ? unit : assembly->unit);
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

/* Storage for `count` generic arguments: the caller's array `few` if they fit, and else the world's memory. */
static inline rt_type **argument_space(rt_world *world, rt_type *few[FEW_ARGUMENTS], uint32_t count)
{
    return count <= FEW_ARGUMENTS ? few : ARENA_ARRAY(&world->memory, rt_type *, count);
}

/* error.c: each sets rt_last_error. */

/* After rt_fail_missing_assembly, records which reference asked for the assembly. */
void loader_blame_reference(rt_assembly *requester, md_token reference);
/* "LABEL is damaged: ..." */
void loader_fail_image(const rt_assembly *assembly, const char *format, ...) PRINTF_LIKE(2, 3);
/* Sets rt_incomplete_type too. */
void loader_fail_incomplete(rt_assembly *assembly, md_token type);
/* "cannot load the type NAME: ..." Returns false. */
bool loader_fail_type(const rt_type *type, const char *format, ...) PRINTF_LIKE(2, 3);
/* "cannot load the type NAME: BEFORE OTHER AFTER" */
bool loader_fail_type_over(const rt_type *type, const char *before, const rt_type *other, const char *after);

/* world.c */

/* These bracket a recursion whose depth the input controls. If it is too deep, entering fails, and the caller must not
 * call loader_leave_nesting. */
bool loader_enter_nesting(rt_world *world);
void loader_leave_nesting(rt_world *world);
/* Fails if generic code has made too many types, or if `nesting` is too deep for generic arguments. */
bool loader_check_expansion(const rt_world *world, uint32_t nesting);
/* Runs `load` unless that step has already succeeded. A step that depends on itself fails with `cycle` as the
 * reason. */
bool loader_run_step(rt_type *type, load_step step, bool (*load)(rt_type *type), const char *cycle);

/* units.c */

/* The youngest of `unit` and those of the types. */
rt_unit *loader_youngest_unit(rt_unit *unit, rt_type *const *types, uint32_t count);
rt_unit *loader_unit_of_signature(const rt_signature *signature);
void loader_keep_types(rt_unit *user, rt_type *const *types, uint32_t count);
void loader_keep_signature(rt_unit *user, const rt_signature *signature);
rt_signature *loader_copy_signature(rt_world *world, rt_unit *unit, const rt_signature *signature);
rt_instances *loader_instances_of(rt_world *world, rt_unit *unit);
void loader_free_instances(rt_instances *instances);

/* assembly.c */

/* Takes over an open image that has no file. */
rt_assembly *loader_add_image(rt_world *world, rt_unit *unit, const image *opened, const char *label);
void loader_close_assembly(rt_assembly *assembly);

/* modules.c */

/* Loads the module that a File or ModuleRef token names. */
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
/* Makes the generic parameters that the GenericParam table declares for `token`. */
rt_type_list loader_declare_parameters(md_token token, rt_context owner);
rt_type *loader_function_pointer_to(rt_world *world, const rt_signature *signature);
/* Substitutes the arguments of `instance` for its definition's parameters, wherever `type` mentions them. */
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
    rt_handle_decoder *type_in_handle; /* NULL unless the signature was made at run time */
} signature_reader;

signature_reader loader_open_signature(rt_assembly *assembly, column_id column, uint32_t row, rt_context context);
rt_kind loader_primitive_kind(element_type element); /* RT_STRUCT if it is not one */
/* Consumes the next byte if it is `element`, and returns whether it was. */
bool loader_accept_element(cursor *bytes, element_type element);
void loader_skip_modifiers(cursor *bytes);
rt_type *loader_read_type(signature_reader *reader);
rt_type *loader_read_field_type(signature_reader *reader);
/* Reads a count and that many generic arguments, and instantiates whichever member of `definition` is set. */
bool loader_read_instantiation(signature_reader *reader, rt_member *definition);
/* Reads a signature into the world's memory, without loading the layouts of its types. */
rt_signature *loader_read_method_signature(signature_reader *reader);
bool loader_value_layout(rt_type *type);
bool loader_signature_layouts(const rt_signature *signature);

/* outline.c */

/* Reads a type, and advances past it even if it does not load. */
rt_type *loader_read_type_or_skip(signature_reader *reader);

/* signature_match.c */

/* Compares field or method signatures, custom modifiers included. `wanted` may be a vararg call site's. */
bool loader_signatures_match(signature_reader wanted, signature_reader candidate);
/* Signatures do not match if they need a missing assembly, but they may once the program has supplied it. So a search
 * whose outcome is kept goes between these. Ending fails if any comparison was undecided in that way. */
void loader_begin_matching(rt_world *world);
bool loader_end_matching(rt_world *world);

/* methods.c */

enum { NO_METHOD = -1 };

uint32_t loader_method_row_at(const rt_type *type, uint32_t index);
uint32_t loader_method_flags_at(const rt_type *type, uint32_t index);
const char *loader_method_name_at(const rt_type *type, uint32_t index);
uint32_t loader_method_index(const rt_method *method);
signature_reader loader_method_signature_at(rt_type *type, uint32_t index);
/* The index of the first method of `type` with this name and signature and all of `flags`; or NO_METHOD. */
int64_t loader_find_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags);
/* The index of the last such method. Several can match where generic arguments have made their signatures equal. */
int64_t loader_find_last_declared_method(rt_type *type, const char *name, signature_reader signature, uint32_t flags);
void loader_find_initializer(rt_type *type);
rt_method *loader_new_method(rt_unit *unit, rt_type *owner, const char *name, uint16_t attributes);

/* array_methods.c */

uint32_t loader_array_method_count(const rt_type *array);
rt_method *loader_new_array_method(rt_type *array, uint32_t index);

/* layout.c */

rt_layout loader_scalar_layout(const rt_world *world, rt_kind kind);
void loader_declare_fields(rt_type *type);

/* tokens.c */

/* The token of the type that a MethodDef or MemberRef belongs to. */
md_token loader_method_owner_token(const image *img, md_token method);
/* The TypeDef that a type token names. For a generic instantiation, that is its definition. */
rt_type *loader_definition_from_token(rt_assembly *assembly, md_token token);
/* For a token that has just failed to load: the generic type that it gives damaged arguments, or NULL. */
rt_type *loader_damaged_instance_of(rt_assembly *assembly, md_token token);

/* omitted_modifiers.c */

/* Binds a method while ignoring custom modifiers, if the class library is one that omits them. */
bool loader_bind_without_modifiers(rt_type *definition, const char *name, signature_reader wanted,
                                   member_binding *binding);

/* vtable.c */

/* rt_load_vtable, without the checks of validate.c. */
bool loader_vtable(rt_type *type);
/* The body or declaration of a MethodImpl row of `type`. */
rt_method *loader_method_impl_member(rt_type *type, column_id column, uint32_t row);
/* The vtable slot of the type's method at `index`; 0 until the slots of its definition are loaded. */
uint32_t loader_known_slot(const rt_type *type, uint32_t index);
/* The method that an override of the slot must match. */
rt_method *loader_slot_declaration(rt_type *type, uint32_t slot);
/* The method that `type` has in the vtable slot of `declared`, which is a class's method and not a generic
 * instantiation. */
rt_method *loader_find_class_override(rt_type *type, rt_method *declared);

/* interfaces.c */

/* Lists a type's interfaces if necessary, and returns the template that holds the list. */
const type_template *loader_interfaces(rt_type *type);
/* Whether the type implements or extends exactly this interface. */
bool loader_lists_interface(rt_type *type, const rt_type *interface);
bool loader_check_distinct_interfaces(rt_type *instance);
bool loader_is_szarray_interface(const rt_type *type);

/* dispatch.c */

/* Finds the implementation that an interface's abstract method must have for the type to load. Variance does not count
 * for a static method. */
rt_method *loader_find_required_override(rt_type *type, rt_method *declared);

/* access.c */

/* The loader's access checks: whether `user` may derive from a type, or override a method that has this access. */
bool loader_may_name(rt_type *user, rt_type *type);
bool loader_may_use(rt_type *user, rt_type *owner, enum member_access access);
/* Whether `user` is exempt from access checks on the members of `owner`. */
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
