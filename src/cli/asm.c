/* `ilk asm` */
#include "ilk/asm.h"
#include "base/file.h"
#include "cli/arguments.h"

static ilk_asm_kind kind_of_output(const char *path)
{
    const char *extension = path_extension(path);
    if (strcasecmp(extension, ".exe") == 0)
        return ILK_ASM_EXECUTABLE;
    return strcasecmp(extension, ".dll") == 0 ? ILK_ASM_LIBRARY : ILK_ASM_AUTO;
}

static int assemble(arguments *given)
{
    const char *output = value_of(given, OPTION_OUTPUT);
    if (!given->operand_count)
        return usage_error(given, "no source file is given");
    if (!output)
        return usage_error(given, "no output file is given: add -o OUT");
    if (is_given(given, OPTION_PDB) && is_given(given, OPTION_NO_PDB))
        return usage_error(given, "--pdb and --no-pdb exclude each other");
    ilk_asm_options options = {
        .paths = given->operands,
        .path_count = given->operand_count,
        .output_path = output,
        .kind = kind_of_output(output),
        .encoding = value_of(given, OPTION_ENCODING),
        .include_path = folders_of(given, OPTION_INCLUDE),
        .reference_path = folders_of(given, OPTION_REFERENCES),
        .class_library = value_of(given, OPTION_CLASS_LIBRARY),
        .checks = is_given(given, OPTION_NO_VERIFY) ? ILK_CHECKS_OFF : ILK_CHECKS_ERROR,
        .shortens_instructions = is_given(given, OPTION_OPTIMIZE),
        .reporter = ilk_stream_reporter(stderr),
        .key_path = value_of(given, OPTION_KEY),
    };
    if (is_given(given, OPTION_PDB) || is_given(given, OPTION_NO_PDB))
        options.pdb = is_given(given, OPTION_PDB) ? ILK_PDB_ALWAYS : ILK_PDB_NEVER;

    ilk_assembly assembly;
    if (ilk_assemble(&options, &assembly) != ILK_OK)
        return EXIT_BAD_INPUT;
    ilk_status status = ilk_assembly_save(&assembly, output, is_given(given, OPTION_RUNTIME_CONFIG), options.reporter);
    ilk_assembly_free(&assembly);
    return exit_status_of(status);
}

static const command_option options[] = {
    {OPTION_OUTPUT, "the file to write", NULL},
    {OPTION_INCLUDE, "where #include and .mresource look", NULL},
    {OPTION_ENCODING, "of sources with no byte order mark, if not UTF-8 (see 'iconv -l')", NULL},
    {OPTION_NO_VERIFY, "write invalid IL too", NULL},
    REFERENCES_OPTION,
    CLASS_LIBRARY_OPTION,
    {OPTION_OPTIMIZE, "use short instruction forms wherever they fit", NULL},
    {OPTION_PDB, "write a portable PDB; by default, only if the source has .line", NULL},
    {OPTION_NO_PDB, "write none", NULL},
    KEY_OPTION,
    RUNTIME_CONFIG_OPTION,
    HELP_OPTION,
};

const command asm_command = {
    .name = "asm",
    .summary = "assemble ILAsm text",
    .synopsis = "FILE.il... -o OUT [OPTION...]\n",
    .description = "Assembles the files into one module: an executable if OUT ends in .exe, a library if in .dll.\n",
    .examples = "ilk asm hello.il -o hello.exe\n"
                "ilk dis hello.exe | sed s/Hello/Goodbye/ | ilk asm - -o goodbye.exe\n",
    WITH_OPTIONS(options),
    .run = assemble,
};
