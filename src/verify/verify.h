/* Verifies loaded methods and assemblies, without running any code. `ilk verify`, the assembler and the JIT all use
 * it. */
#ifndef ILK_VERIFY_VERIFY_H
#define ILK_VERIFY_VERIFY_H

#include "flow/blocks.h"
#include "ilk/common.h"
#include "types/world.h"

/* These phrases in a finding's message identify the set of rules that it comes from. */
#define VERIFY_UNSAFE_OPENING "not type-safe: "
#define VERIFY_NOT_CLS_PHRASE "' is not CLS-compliant: "

/* A definition, or an instruction of a method. */
typedef struct verify_place {
    uint32_t token;  /* 0 for the assembly as a whole */
    uint32_t offset; /* FLOW_NONE for the definition itself */
} verify_place;

typedef struct verify_finding {
    ilk_severity severity;
    verify_place place;
    const char *owner; /* the name of the definition; "" for the assembly */
    const char *message;
} verify_finding;

typedef struct verify_listener {
    void (*report)(void *context, const verify_finding *finding);
    uint32_t (*line_of)(void *context, verify_place place); /* NULL if there is no source */
    void *context;
} verify_listener;

typedef struct verify_options {
    bool checks_safety, checks_cls;
    bool checks_portability; /* what only .NET refuses is an error, rather than a warning */
    bool omits_warnings;
    const rt_library *library;
    const char *class_library;  /* its folder, as in rt_world_options */
    const char *reference_path; /* folders with ':' between them, or NULL */
    const bool *chosen_methods; /* by MethodDef row, those to judge; NULL for all */
} verify_options;

/* Verifies an assembly. This and verify_image return true if there was no error. */
bool verify_assembly(rt_assembly *assembly, const verify_options *options, verify_listener listener);
/* Loads the image into a world of its own. References are looked for beside `path`, which need not exist. */
bool verify_image(byte_span file, const char *path, const verify_options *options, verify_listener listener);

/* The JIT's check of one method. Returns false if its IL is invalid, with the first finding in rt_last_error. An
 * unresolved reference does not make it invalid, since that throws an exception of its own. */
bool verify_is_valid(arena *scratch, rt_method *method);
/* Checks one method as verify_is_valid does, but gives the listener every error, including those that the JIT
 * tolerates. */
void verify_method(arena *scratch, rt_method *method, verify_listener listener);

#endif
