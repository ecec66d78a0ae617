/* Where the rewriter gets its input: a file of any kind, or an assembly that a program is about to load. */
#include "launch/rewriting.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "format/pattern.h"
#include "launch/patch_files.h"
#include "launch/program.h"
#include "types/library.h"
#include "types/search.h"
#include "weave/opening.h"

static rewriter_input load_from_file(arena *memory, const void *context)
{
    const ilk_rewriter_options *options = context;
    library_request request = {options->path, options->class_library, .allows_own_folder = true};
    class_library library = choose_class_library(memory, request);
    ilk_run_options loading = {.path = options->path,
                               .class_library = options->class_library ? options->class_library : library.folder,
                               .reporter = options->reporter};
    rt_assembly *loaded = open_program(&loading, NULL).assembly;
    debug_info symbols = {0};
    if (loaded && loaded->path)
        debug_info_find(&symbols, loaded->image, options->path);
    return (rewriter_input){.img = loaded ? loaded->image : NULL,
                            .symbols = symbols,
                            .library = loaded ? rt_library_of(loaded->world) : library.loading,
                            .library_folder = library.folder,
                            .loaded = loaded};
}

ilk_rewriter *ilk_rewriter_open(const ilk_rewriter_options *options)
{
    return rewriter_open(options, load_from_file, options);
}

typedef struct loading_image {
    const image *img;
    debug_info symbols;
    const ilk_run_options *program;
    const rt_library *library;
} loading_image;

static rewriter_input load_from_image(arena *memory, const void *context)
{
    const loading_image *loading = context;
    return (rewriter_input){
        .img = loading->img,
        .symbols = loading->symbols,
        .library = loading->library,
        .library_folder =
            choose_class_library(memory, (library_request){.named = loading->program->class_library}).folder,
        .program_path = loading->program->path};
}

static const char *assembly_name_of(const image *img)
{
    return image_string(img, image_row_count(img, TABLE_ASSEMBLY) ? COLUMN_ASSEMBLY_NAME : COLUMN_MODULE_NAME, 1);
}

/* Those of the one program that a process runs. They last, since any assembly that it loads may need them. */
static struct {
    patch_set set;
    image program; /* as it was before them */
} patches;

/* What is to be done to an assembly. */
typedef struct changes {
    bool has_edits, has_patches;
    bool is_program;
} changes;

static bool is_edited(const ilk_load_edits *edits, const image *img, bool is_program)
{
    return edits && (edits->assemblies ? pattern_matches(edits->assemblies, assembly_name_of(img)) : is_program);
}

/* Takes over `symbols`. On failure, `out` is empty. */
static ilk_status rewrite(const ilk_run_options *options, const rt_library *library, const image *img, const char *path,
                          debug_info symbols, changes wanted, ilk_assembly *out)
{
    /* The verifier would look for the patches' classes in the program's file, which does not have them. */
    ilk_rewriter_options settings = {.path = path,
                                     .class_library = options->class_library,
                                     .verification = wanted.has_patches ? ILK_VERIFY_NONE : ILK_VERIFY_NEW_CODE,
                                     .reporter = options->reporter};
    ilk_rewriter *rewriter =
        rewriter_open(&settings, load_from_image, &(loading_image){img, symbols, options, library});
    if (wanted.has_edits)
        options->edits->edit(rewriter, assembly_name_of(img), options->edits->data);
    if (wanted.has_patches)
        apply_patches(rewriter, &patches.set, wanted.is_program ? NULL : &patches.program);
    ilk_status status = ilk_rewriter_write(rewriter, path, out);
    ilk_rewriter_close(rewriter);
    return status;
}

static void move_to_buffers(ilk_assembly *assembly, buffer *file, buffer *symbols)
{
    file->size = symbols->size = 0;
    buffer_add(file, assembly->image, assembly->image_size);
    buffer_add(symbols, assembly->pdb, assembly->pdb_size);
    ilk_assembly_free(assembly);
}

static bool rewrite_file(const void *context, const rt_library *library, const image *original, const char *path,
                         buffer *file, buffer *symbols)
{
    const ilk_run_options *options = context;
    bool is_program = is_same_file(path, options->path);
    changes wanted = {is_edited(options->edits, original, is_program),
                      options->patch_count && (is_program || patches_reach(&patches.set, original)), is_program};
    if (!wanted.has_edits && !wanted.has_patches)
        return true;
    debug_info old_symbols;
    debug_info_find(&old_symbols, original, path);
    ilk_assembly rewritten;
    ilk_status status = rewrite(options, library, original, path, old_symbols, wanted, &rewritten);
    move_to_buffers(&rewritten, file, symbols);
    if (status != ILK_OK)
        rt_fail(RT_BAD_IMAGE, "cannot load %s: its edits have failed", path);
    return status == ILK_OK;
}

static bool has_patched(const image *img, md_token method)
{
    VEC_EACH (patched, &patches.set.patched)
        if (patched->token == method && strcmp(patched->module, image_string(img, COLUMN_MODULE_NAME, 1)) == 0)
            return true;
    return false;
}

rt_image_filter rewriting_filter(const ilk_run_options *options)
{
    return (rt_image_filter){options->edits || options->patch_count ? rewrite_file : NULL, has_patched, options};
}

ilk_status rewrite_built_program(const ilk_run_options *options, buffer *file, buffer *symbols)
{
    image img;
    const char *problem = image_open_memory(&img, file->bytes, file->size);
    if (problem)
        return report_file_error(options->reporter, options->path, "%s", problem);
    changes wanted = {is_edited(options->edits, &img, true), options->patch_count > 0, true};
    if (!wanted.has_edits && !wanted.has_patches)
        return ILK_OK;
    debug_info old_symbols;
    debug_info_adopt(&old_symbols, &img, *symbols);
    *symbols = (buffer){0};
    ilk_assembly rewritten;
    library_request request = {.named = options->class_library, .built = img.file};
    ilk_status status = rewrite(options, choose_class_library(NULL, request).loading, &img, options->path, old_symbols,
                                wanted, &rewritten);
    move_to_buffers(&rewritten, file, symbols);
    return status;
}

ilk_status prepare_patches(const ilk_run_options *options, byte_span built)
{
    if (patches.program.file.size)
        return report_file_error(options->reporter, options->path, "this process has already patched a program");
    const char *problem = built.size ? image_open_copy(&patches.program, built.bytes, built.size)
                                     : image_open_file(&patches.program, options->path);
    if (problem)
        return report_file_error(options->reporter, options->path, "%s", problem);
    library_request request = {options->path, options->class_library, .built = built};
    patches.set.reporter = options->reporter;
    read_patch_files(&patches.set, options, &patches.program, choose_class_library(NULL, request).loading);
    return patches.set.has_failed ? ILK_BAD_INPUT : ILK_OK;
}

bool have_patches_failed(void)
{
    return patches.set.has_failed;
}

bool find_patched_methods(rt_assembly *program)
{
    rt_assembly_walk walk = {.program = program};
    while (!have_all_matched(&patches.set) && !patches.set.has_failed && rt_next_assembly(&walk))
        continue;
    require_matches(&patches.set, &patches.program);
    return !patches.set.has_failed;
}

bool is_class_library_patched(rt_world *world)
{
    const rt_assembly *assembly;
    for (uint32_t i = 0; (assembly = rt_assembly_at(world, i)); i++)
        if (rt_is_in_class_library(assembly) && patches_reach(&patches.set, assembly->image))
            return true;
    return false;
}
