/* `ilk dis` */
#include "ilk/dis.h"
#include "base/file.h"
#include "cli/cli.h"
#include "ilk/runtime.h"

#include <getopt.h>
#include <stdlib.h>

static const char help[] = "Usage: ilk dis FILE [OPTION...]\n"
                           "Prints a .NET assembly as ILAsm that assembles back to the same thing.\n"
                           "A FILE that ends in .cs or .il is built first.\n\n"
                           "  -o, --output OUT    the file to write; by default, standard output\n"
                           "  -m, --method P      only the methods that match P, a glob over Namespace.Type::Method\n"
                           "  -x, --exclude P     not those that match P; both may be repeated\n"
                           "      --no-lines      leave out the source lines and local names of its PDB\n"
                           "      --raw-clauses   exception clauses as ranges of labels, and not as blocks\n"
                           "      --words         attributes in words, and not in hexadecimal\n"
                           "      --bytes         show each instruction's encoding\n"
                           "      --tokens        show metadata tokens\n";

enum { OPTION_NO_LINES = 256, OPTION_RAW_CLAUSES, OPTION_WORDS, OPTION_BYTES, OPTION_TOKENS };

static const struct option long_options[] = {
    {"output", required_argument, NULL, 'o'},
    {"method", required_argument, NULL, 'm'},
    {"exclude", required_argument, NULL, 'x'},
    {"no-lines", no_argument, NULL, OPTION_NO_LINES},
    {"raw-clauses", no_argument, NULL, OPTION_RAW_CLAUSES},
    {"words", no_argument, NULL, OPTION_WORDS},
    {"bytes", no_argument, NULL, OPTION_BYTES},
    {"tokens", no_argument, NULL, OPTION_TOKENS},
    {"help", no_argument, NULL, 'h'},
    {0},
};

static ilk_status build_and_disassemble(ilk_dis_options *options)
{
    const char *extension = path_extension(options->path);
    bool is_source = strcasecmp(extension, ".il") == 0 || strcasecmp(extension, ".cs") == 0;
    ilk_assembly built = {0};
    if (is_source &&
        ilk_build(&(ilk_run_options){.path = options->path, .reporter = options->reporter}, &built) != ILK_OK)
        return ILK_BAD_INPUT;
    options->image = built.image;
    options->image_size = built.image_size;
    ilk_status status = ilk_disassemble(options);
    ilk_assembly_free(&built);
    return status;
}

static int run_with_storage(int argc, char **argv, const char **includes, const char **excludes)
{
    ilk_dis_options options = {.stream = stdout,
                               .methods = {.includes = includes, .excludes = excludes},
                               .reporter = ilk_stream_reporter(stderr)};
    for (int option; (option = getopt_long(argc, argv, ":o:m:x:h", long_options, NULL)) != -1;) {
        if (option == '?' || option == ':')
            return option_error(option, argv);
        if (option == 'h')
            return fputs(help, stdout) < 0;
        if (option == 'o')
            options.output_path = optarg;
        if (option == 'm')
            includes[options.methods.include_count++] = optarg;
        if (option == 'x')
            excludes[options.methods.exclude_count++] = optarg;
        options.omits_lines |= option == OPTION_NO_LINES;
        options.has_raw_clauses |= option == OPTION_RAW_CLAUSES;
        options.spells_attributes |= option == OPTION_WORDS;
        options.shows_bytes |= option == OPTION_BYTES;
        options.shows_tokens |= option == OPTION_TOKENS;
    }
    if (argc - optind != 1)
        return usage_error("dis", "%s", optind == argc ? "no file is given" : "only one file can be given");
    options.path = argv[optind];
    return build_and_disassemble(&options) == ILK_OK ? 0 : EXIT_BAD_INPUT;
}

int command_dis(int argc, char **argv)
{
    const char **patterns = memory_allocate(2 * (size_t)argc, sizeof *patterns);
    int status = run_with_storage(argc, argv, patterns, patterns + argc);
    free(patterns);
    return status;
}
