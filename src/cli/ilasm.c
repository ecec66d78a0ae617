/* `ilasm`: the assembler behind the command lines of Microsoft's and Mono's. */
#include "base/file.h"
#include "cli/help.h"
#include "cli/peer_options.h"
#include "ilk/asm.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define ILASM_OPTIONS(X)                                                                                             \
    X(EXE, NO_VALUE, "write an executable (the default)")                                                            \
    X(DLL, NO_VALUE, "write a library")                                                                              \
    X(OUTPUT, VALUE, "the file to write; by default, the first source with .exe or .dll")                            \
    X(NOLOGO, NO_VALUE, "print no banner")                                                                           \
    X(QUIET, NO_VALUE, "print no banner or progress")                                                                \
    X(CLOCK, NO_VALUE, "print the time taken")                                                                       \
    X(DEBUG, OPTIONAL_VALUE, "write a PDB and turn the JIT's optimiser off; IMPL: implicit points; OPT: keep it on") \
    X(PDB, NO_VALUE, "write a portable PDB")                                                                         \
    X(OPTIMIZE, NO_VALUE, "use short instruction forms wherever they fit")                                           \
    X(FOLD, NO_VALUE, "let identical method bodies share their bytes")                                               \
    X(INCLUDE, VALUE, "where #include looks; by default, $ILASM_INCLUDE")                                            \
    X(ENCODING, VALUE, "of sources with no byte order mark, if not UTF-8")                                           \
    X(KEY, VALUE, "sign the strong name with the key pair in this .snk file")                                        \
    X(RESOURCES, VALUE, "add the Win32 resources of a .res file")                                                    \
    X(RUNTIMECONFIG, NO_VALUE, "write the runtimeconfig.json that 'dotnet' needs")                                   \
    X(NOAUTOINHERIT, NO_VALUE, "do not make System.Object the base of a class that names none")                      \
    X(ERROR, NO_VALUE, "write the file despite any error that can be encoded")                                       \
    X(DET, NO_VALUE, "give the same bytes for the same input, as is done anyway")                                    \
    X(PE64, NO_VALUE, "write a 64-bit file, for x64 unless -ARM64 is given")                                         \
    X(X64, NO_VALUE, "the machine")                                                                                  \
    X(ARM, NO_VALUE, "the machine")                                                                                  \
    X(ARM64, NO_VALUE, "the machine")                                                                                \
    X(32BITPREFERRED, NO_VALUE, "run as a 32-bit process where that is possible")                                    \
    X(SUBSYSTEM, VALUE, "overrides .subsystem")                                                                      \
    X(SSVER, VALUE, "the subsystem's version, MAJOR.MINOR")                                                          \
    X(FLAGS, VALUE, "overrides .corflags")                                                                           \
    X(ALIGNMENT, VALUE, "overrides .file alignment")                                                                 \
    X(BASE, VALUE, "overrides .imagebase")                                                                           \
    X(STACK, VALUE, "overrides .stackreserve")                                                                       \
    X(MDV, VALUE, "the metadata's version string")                                                                   \
    X(MSV, VALUE, "the table stream's version, MAJOR.MINOR")                                                         \
    X(HIGHENTROPYVA, NO_VALUE, "allow 64-bit address randomisation")                                                 \
    X(APPCONTAINER, NO_VALUE, "mark the file for an app container")                                                  \
    X(NOCORSTUB, NO_VALUE, "write no start-up stub")                                                                 \
    X(STRIPRELOC, NO_VALUE, "write no relocations")                                                                  \
    X(VERSION, NO_VALUE, "print the version")                                                                        \
    X(LISTING, OPTIONAL_VALUE, NULL)                                                                                 \
    X(ABOUT, NO_VALUE, NULL)                                                                                         \
    X(HELP, NO_VALUE, NULL)

#define AS_ID(name, ...) FLAG_##name,
#define AS_OPTION(name, value, help) {#name, PEER_##value, help, false},
typedef enum flag_id { ILASM_OPTIONS(AS_ID) FLAG_QUESTION_MARK } flag_id;
static const peer_option table[] = {
    ILASM_OPTIONS(AS_OPTION){"?", PEER_NO_VALUE, NULL, false},
    {"ENC", PEER_VALUE, "ilk writes no edit-and-continue deltas", true},
    {"ITANIUM", PEER_NO_VALUE, "no runtime exists for that machine", true},
    {0},
};

typedef struct number_reader {
    const peer_arguments *line;
    bool is_valid;
} number_reader;

/* Reads a numeric option: part 0 or 1 of MAJOR.MINOR, or the whole value for part -1. Returns 0 if it is not given. */
static uint64_t read_number(number_reader *reader, flag_id id, int part, uint64_t most)
{
    const char *text = reader->line->values[id];
    if (text && part == 1)
        text = strchr(text, '.') ? strchr(text, '.') + 1 : NULL;
    if (!text)
        return 0;
    char *end;
    errno = 0;
    uint64_t value = strtoull(text, &end, strncasecmp(text, "0x", 2) == 0 ? 16 : 10);
    if (errno || end == text || *text == '-' || value > most || (*end && (part != 0 || *end != '.')))
        reader->is_valid =
            peer_error(reader->line, "'%s' is not a valid value for -%s", reader->line->values[id], table[id].name);
    return value;
}

static bool read_headers(const peer_arguments *line, ilk_asm_headers *headers)
{
    const char *const *given = line->values;
    number_reader reader = {line, true};
    *headers = (ilk_asm_headers){
        .machine = given[FLAG_ARM64]                     ? ILK_MACHINE_ARM64
                   : given[FLAG_ARM]                     ? ILK_MACHINE_ARM
                   : given[FLAG_X64] || given[FLAG_PE64] ? ILK_MACHINE_X64
                                                         : ILK_MACHINE_ANY,
        .subsystem = (uint16_t)read_number(&reader, FLAG_SUBSYSTEM, -1, UINT16_MAX),
        .subsystem_major = (uint16_t)read_number(&reader, FLAG_SSVER, 0, UINT16_MAX),
        .subsystem_minor = (uint16_t)read_number(&reader, FLAG_SSVER, 1, UINT16_MAX),
        .has_cli_flags = given[FLAG_FLAGS],
        .cli_flags = (uint32_t)read_number(&reader, FLAG_FLAGS, -1, UINT32_MAX),
        .file_alignment = (uint32_t)read_number(&reader, FLAG_ALIGNMENT, -1, UINT32_MAX),
        .image_base = read_number(&reader, FLAG_BASE, -1, UINT64_MAX),
        .stack_reserve = read_number(&reader, FLAG_STACK, -1, UINT64_MAX),
        .runtime_version = given[FLAG_MDV],
        .tables_major = (uint8_t)read_number(&reader, FLAG_MSV, 0, UINT8_MAX),
        .tables_minor = (uint8_t)read_number(&reader, FLAG_MSV, 1, UINT8_MAX),
        .prefers_32_bit = given[FLAG_32BITPREFERRED],
        .high_entropy_addresses = given[FLAG_HIGHENTROPYVA],
        .app_container = given[FLAG_APPCONTAINER],
        .no_startup_stub = given[FLAG_NOCORSTUB],
        .no_relocations = given[FLAG_STRIPRELOC],
    };
    if (given[FLAG_ARM] && (given[FLAG_X64] || given[FLAG_ARM64] || given[FLAG_PE64]))
        return peer_error(line, "-ARM is a 32-bit machine, and cannot go with -PE64, -X64 or -ARM64");
    if (given[FLAG_X64] && given[FLAG_ARM64])
        return peer_error(line, "-X64 and -ARM64 cannot both be given");
    return reader.is_valid;
}

static bool read_debug(const peer_arguments *line, ilk_asm_options *options)
{
    const char *mode = line->values[FLAG_DEBUG];
    options->pdb = mode || line->values[FLAG_PDB] ? ILK_PDB_ALWAYS : ILK_PDB_NEVER;
    if (!mode)
        return true;
    if (strncasecmp(mode, "IMP", 3) == 0)
        options->debug = ILK_DEBUG_UNOPTIMISED_IMPLICIT_POINTS;
    else if (strncasecmp(mode, "OPT", 3) == 0)
        options->debug = ILK_DEBUG_OPTIMISED_IMPLICIT_POINTS;
    else
        options->debug = ILK_DEBUG_UNOPTIMISED;
    return !*mode || options->debug != ILK_DEBUG_UNOPTIMISED ||
           peer_error(line, "-DEBUG takes IMPL or OPT, not '%s'", mode);
}

static bool read_options(const peer_arguments *line, arena *a, ilk_asm_options *options)
{
    const char *const *given = line->values;
    for (size_t i = 0; i < line->file_count; i++)
        if (!*path_extension(line->files[i]) &&
            (access(line->files[i], F_OK) != 0 || access(path_with_extension(a, line->files[i], ".il"), F_OK) == 0))
            line->files[i] = path_with_extension(a, line->files[i], ".il");
    if (!given[FLAG_OUTPUT] && strcmp(line->files[0], STANDARD_INPUT_PATH) == 0)
        return peer_error(line, "standard input has no name to give the output: add -OUTPUT=FILE");
    if (given[FLAG_KEY] && *given[FLAG_KEY] == '@')
        return peer_error(line, "-KEY=@NAME is not supported: ilk reads no key containers, so name a .snk file");
    bool is_library = line->positions[FLAG_DLL] > line->positions[FLAG_EXE];
    *options = (ilk_asm_options){
        .paths = line->files,
        .path_count = line->file_count,
        .encoding = given[FLAG_ENCODING],
        .include_path = given[FLAG_INCLUDE] ? given[FLAG_INCLUDE] : getenv("ILASM_INCLUDE"),
        .win32_resource_path = given[FLAG_RESOURCES],
        .output_path = given[FLAG_OUTPUT] ? given[FLAG_OUTPUT]
                                          : path_with_extension(a, line->files[0], is_library ? ".dll" : ".exe"),
        .kind = is_library ? ILK_ASM_LIBRARY : ILK_ASM_EXECUTABLE,
        .checks = given[FLAG_ERROR] ? ILK_CHECKS_WARN : ILK_CHECKS_AS_ILASM,
        .shortens_instructions = given[FLAG_OPTIMIZE],
        .folds_bodies = given[FLAG_FOLD],
        .no_implied_base = given[FLAG_NOAUTOINHERIT],
        .reporter = peer_reporter(),
        .key_path = given[FLAG_KEY],
    };
    return read_headers(line, &options->headers) && read_debug(line, options);
}

static bool assemble(const peer_arguments *line, const ilk_asm_options *options)
{
    const char *const *given = line->values;
    if (!given[FLAG_QUIET] && !given[FLAG_NOLOGO])
        puts("ilk " ILK_VERSION " IL assembler");
    for (size_t i = 0; i < options->path_count && !given[FLAG_QUIET]; i++)
        printf("Assembling '%s' to %s --> '%s'\n", options->paths[i], options->kind == ILK_ASM_LIBRARY ? "DLL" : "EXE",
               options->output_path);

    ilk_assembly assembly;
    bool is_done =
        ilk_assemble(options, &assembly) == ILK_OK &&
        ilk_assembly_save(&assembly, options->output_path, given[FLAG_RUNTIMECONFIG], options->reporter) == ILK_OK;
    ilk_assembly_free(&assembly);
    if (given[FLAG_CLOCK])
        printf("Total run: %.0f ms\n", 1000.0 * (double)clock() / CLOCKS_PER_SEC);
    if (!is_done)
        puts("\n***** FAILURE *****");
    else if (!given[FLAG_QUIET])
        puts("Operation completed successfully");
    return is_done;
}

static bool run(const peer_arguments *line)
{
    const char *const *given = line->values;
    if (given[FLAG_VERSION] || given[FLAG_ABOUT])
        return puts("ilk " ILK_VERSION " IL assembler") >= 0;
    bool wants_help = given[FLAG_HELP] || given[FLAG_QUESTION_MARK];
    if (wants_help || !line->file_count)
        return print_help(line->command) == 0 && wants_help;
    arena a = {0};
    ilk_asm_options options = {0};
    bool is_done = read_options(line, &a, &options) && assemble(line, &options);
    arena_free(&a);
    return is_done;
}

const command ilasm_command = {
    .name = "ilasm",
    .summary = "assemble, with the options of Microsoft's and Mono's ilasm",
    .synopsis = "[OPTION...] FILE...\n",
    .description = "Assembles ILAsm text. What Microsoft's assembler fails on is a failure, and other\n"
                   "invalid IL is written with a warning.\n" PEER_OPTIONS_NOTE,
    .examples = "ilk ilasm /dll /output:hello.dll hello.il\n",
    .peer = &(const peer_tool){table, run},
};
