/* The assembler: ILAsm text to a PE/CLI image in memory, and from there to files.
 *
 *     const char *path = "hello.il";
 *     ilk_asm_options options = {.paths = &path, .path_count = 1, .reporter = ilk_stream_reporter(stderr)};
 *     ilk_assembly assembly;
 *     if (ilk_assemble(&options, &assembly) == ILK_OK) {
 *         use(assembly.image, assembly.image_size);
 *         ilk_assembly_free(&assembly);
 *     }
 */
#ifndef ILK_ASM_H
#define ILK_ASM_H

#include "ilk/common.h"

typedef enum ilk_asm_kind {
    ILK_ASM_AUTO, /* an executable if there is an entry point, and otherwise a library */
    ILK_ASM_EXECUTABLE,
    ILK_ASM_LIBRARY,
} ilk_asm_kind;

/* What becomes of IL that can be encoded but not run, such as code that pops an empty stack: see ilk/verify.h. */
typedef enum ilk_asm_checks {
    ILK_CHECKS_ERROR,
    ILK_CHECKS_WARN,
    ILK_CHECKS_OFF,
    ILK_CHECKS_AS_ILASM, /* an error for what Microsoft's assembler fails on, and a warning for the rest */
} ilk_asm_checks;

/* A PDB holds the positions that `.line` gives or, in a source without any, those of the instructions themselves. */
typedef enum ilk_asm_pdb {
    ILK_PDB_AUTO, /* only if the source has `.line` */
    ILK_PDB_ALWAYS,
    ILK_PDB_NEVER,
} ilk_asm_pdb;

/* Each but the first adds a DebuggableAttribute, and is named for what that tells a runtime. */
typedef enum ilk_asm_debug {
    ILK_DEBUG_NONE,
    ILK_DEBUG_UNOPTIMISED,
    ILK_DEBUG_UNOPTIMISED_IMPLICIT_POINTS,
    ILK_DEBUG_OPTIMISED_IMPLICIT_POINTS,
} ilk_asm_debug;

typedef enum ilk_machine { ILK_MACHINE_ANY, ILK_MACHINE_X64, ILK_MACHINE_ARM, ILK_MACHINE_ARM64 } ilk_machine;

/* Fields of the file's headers. Each that is not 0 overrides the source's directive. */
typedef struct ilk_asm_headers {
    ilk_machine machine;
    uint16_t subsystem, subsystem_major, subsystem_minor;
    bool has_cli_flags;
    uint32_t cli_flags, file_alignment;
    uint64_t image_base, stack_reserve;
    const char *runtime_version;
    uint8_t tables_major, tables_minor;
    bool prefers_32_bit, high_entropy_addresses, app_container, no_startup_stub, no_relocations;
} ilk_asm_headers;

/* Zero is the default of every field but the paths. */
typedef struct ilk_asm_options {
    const char *const *paths; /* they make one module */
    size_t path_count;
    const char *text;                /* UTF-8 to read in place of the first file, whose path then only names it */
    const char *encoding;            /* as iconv names it, for files with no byte order mark; NULL means UTF-8 */
    const char *include_path;        /* folders, separated by ':' or ';', searched after that of the including file */
    const char *win32_resource_path; /* a .res file */
    const char *output_path;         /* where the image will be saved, if it will: the image names its PDB after it */
    const char *class_library, *reference_path; /* for the checks: as in ilk_verify_options */
    ilk_asm_kind kind;
    ilk_asm_checks checks;
    ilk_asm_pdb pdb;
    ilk_asm_debug debug;
    bool shortens_instructions; /* uses short forms wherever they fit */
    bool folds_bodies;          /* methods with identical bodies share one */
    bool no_implied_base;       /* a class without `extends` has no base */
    ilk_asm_headers headers;
    ilk_reporter reporter;
    /* A .snk file, whose public key replaces the source's. A key pair signs the strong name, and a public key alone
     * leaves room for a signature. */
    const char *key_path;
} ilk_asm_options;

typedef struct ilk_assembly {
    uint8_t *image;
    size_t image_size;
    uint8_t *pdb; /* a portable PDB, or NULL */
    size_t pdb_size;
} ilk_assembly;

/* The same input always gives the same bytes. On failure there is nothing to free. */
ILK_API ilk_status ilk_assemble(const ilk_asm_options *options, ilk_assembly *out);

/* Writes the image to `path`, its PDB beside it, and on request the runtimeconfig.json that `dotnet` needs, unless
 * there is one. The PDB never replaces that of another assembly. */
ILK_API ilk_status ilk_assembly_save(const ilk_assembly *assembly, const char *path, bool with_runtime_config,
                                     ilk_reporter reporter);

ILK_API void ilk_assembly_free(ilk_assembly *assembly);

#endif
