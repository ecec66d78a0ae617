/* `ilk asm` */
#include "ilk/asm.h"
#include "base/file.h"
#include "cli/cli.h"

#include <getopt.h>

static const char help[] =
    "Usage: ilk asm FILE.il... -o OUT [OPTION...]\n"
    "Assembles the files into one module: an executable if OUT ends in .exe, a library if in .dll.\n\n"
    "  -o, --output OUT      the file to write\n"
    "  -I, --include DIR     where #include and .mresource look; may be repeated\n"
    "      --encoding NAME   of sources with no byte order mark, if not UTF-8 (see 'iconv -l')\n"
    "      --no-verify       write invalid IL too\n"
    "  -L, --references DIR  where else the checks look for referenced assemblies; may be repeated\n"
    "      --class-library DIR  what the checks take as the class library (see 'ilk verify --help')\n"
    "      --optimize        use short instruction forms wherever they fit\n"
    "      --pdb, --no-pdb   write a portable PDB or not; by default, if the source has .line\n"
    "      --runtimeconfig   write the runtimeconfig.json that 'dotnet OUT' needs\n";

enum {
    OPTION_ENCODING = 256,
    OPTION_NO_VERIFY,
    OPTION_CLASS_LIBRARY,
    OPTION_OPTIMIZE,
    OPTION_PDB,
    OPTION_NO_PDB,
    OPTION_RUNTIME_CONFIG
};

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"include", required_argument, NULL, 'I'},
    {"encoding", required_argument, NULL, OPTION_ENCODING},
    {"no-verify", no_argument, NULL, OPTION_NO_VERIFY},
    {"references", required_argument, NULL, 'L'},
    {"class-library", required_argument, NULL, OPTION_CLASS_LIBRARY},
    {"optimize", no_argument, NULL, OPTION_OPTIMIZE},
    {"pdb", no_argument, NULL, OPTION_PDB},
    {"no-pdb", no_argument, NULL, OPTION_NO_PDB},
    {"runtimeconfig", no_argument, NULL, OPTION_RUNTIME_CONFIG},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static ilk_asm_kind kind_of_output(const char *path)
{
    const char *extension = path_extension(path);
    if (strcasecmp(extension, ".exe") == 0)
        return ILK_ASM_EXECUTABLE;
    return strcasecmp(extension, ".dll") == 0 ? ILK_ASM_LIBRARY : ILK_ASM_AUTO;
}

static int assemble_and_save(ilk_asm_options *options, bool with_runtime_config)
{
    if (!options->path_count)
        return usage_error("asm", "no source file is given");
    if (!options->output_path)
        return usage_error("asm", "no output file is given: add -o OUT");
    options->kind = kind_of_output(options->output_path);

    ilk_assembly assembly;
    if (ilk_assemble(options, &assembly) != ILK_OK)
        return EXIT_BAD_INPUT;
    ilk_status status = ilk_assembly_save(&assembly, options->output_path, with_runtime_config, options->reporter);
    ilk_assembly_free(&assembly);
    return status == ILK_OK ? 0 : EXIT_BAD_INPUT;
}

static int run_with_storage(int argc, char **argv, buffer *include_path, buffer *reference_path)
{
    ilk_asm_options options = {.reporter = ilk_stream_reporter(stderr)};
    bool with_runtime_config = false;
    for (int option; (option = getopt_long(argc, argv, ":o:I:L:h", long_options, NULL)) != -1;) {
        switch (option) {
        case 'o':
            options.output_path = optarg;
            break;
        case 'I':
        case 'L':
            buffer_printf(option == 'I' ? include_path : reference_path, "%s:", optarg);
            break;
        case OPTION_CLASS_LIBRARY:
            options.class_library = optarg;
            break;
        case OPTION_ENCODING:
            options.encoding = optarg;
            break;
        case OPTION_NO_VERIFY:
            options.checks = ILK_CHECKS_OFF;
            break;
        case OPTION_OPTIMIZE:
            options.shortens_instructions = true;
            break;
        case OPTION_PDB:
        case OPTION_NO_PDB:
            options.pdb = option == OPTION_PDB ? ILK_PDB_ALWAYS : ILK_PDB_NEVER;
            break;
        case OPTION_RUNTIME_CONFIG:
            with_runtime_config = true;
            break;
        case 'h':
            (void)fputs(help, stdout);
            return 0;
        default:
            return option_error(option, argv);
        }
    }
    options.include_path = buffer_text(include_path);
    options.reference_path = buffer_text(reference_path);
    options.paths = (const char *const *)argv + optind;
    options.path_count = (size_t)(argc - optind);
    return assemble_and_save(&options, with_runtime_config);
}

int command_asm(int argc, char **argv)
{
    buffer include_path = {0}, reference_path = {0};
    int status = run_with_storage(argc, argv, &include_path, &reference_path);
    buffer_free(&reference_path);
    buffer_free(&include_path);
    return status;
}
