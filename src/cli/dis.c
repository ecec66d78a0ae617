/* `ilk dis` */
#include "ilk/dis.h"
#include "base/file.h"
#include "cli/arguments.h"
#include "launch/file_kinds.h"
#include "launch/library_names.h"

static bool is_source(const char *path)
{
    return is_csharp(path) || strcasecmp(path_extension(path), ".il") == 0 ||
           (strcmp(path, STANDARD_INPUT_PATH) == 0 && is_ilasm(path));
}

static int disassemble(arguments *given)
{
    if (!has_one_file(given))
        return EXIT_BAD_USAGE;
    const char *path = given->operands[0];
    ilk_reporter reporter = ilk_stream_reporter(stderr);
    ilk_assembly built = {0};
    if (is_source(path) && ilk_build(&(ilk_run_options){.path = path, .reporter = reporter}, &built) != ILK_OK)
        return EXIT_BAD_INPUT;
    ilk_status status = ilk_disassemble(&(ilk_dis_options){
        .path = path,
        .image = built.image,
        .image_size = built.image_size,
        .output_path = value_of(given, OPTION_OUTPUT),
        .stream = stdout,
        .methods = methods_of(given),
        .omits_lines = is_given(given, OPTION_NO_LINES),
        .has_raw_clauses = is_given(given, OPTION_RAW_CLAUSES),
        .spells_attributes = is_given(given, OPTION_WORDS),
        .shows_bytes = is_given(given, OPTION_BYTES),
        .shows_tokens = is_given(given, OPTION_TOKENS),
        .reporter = reporter,
    });
    ilk_assembly_free(&built);
    return exit_status_of(status);
}

static const command_option options[] = {
    LISTING_OUTPUT_OPTION,
    METHOD_OPTIONS,
    {OPTION_NO_LINES, "leave out the source lines and local names of its PDB", NULL},
    {OPTION_RAW_CLAUSES, "exception clauses as ranges of labels, and not as blocks", NULL},
    {OPTION_WORDS, "attributes in words, and not in hexadecimal", NULL},
    {OPTION_BYTES, "show each instruction's encoding", NULL},
    {OPTION_TOKENS, "show metadata tokens", NULL},
    HELP_OPTION,
};

const command dis_command = {
    .name = "dis",
    .summary = "disassemble an assembly",
    .synopsis = "FILE [OPTION...]\n",
    .description = "Prints a .NET assembly as ILAsm that assembles back to the same thing.\n"
                   "A FILE that ends in .cs or .il is built first.\n",
    .examples = "ilk dis hello.exe -o copy.il\n"
                "ilk dis " DEFAULT_CORE_LIBRARY " -m System.String::IsNullOrEmpty\n",
    WITH_OPTIONS(options),
    .run = disassemble,
};
