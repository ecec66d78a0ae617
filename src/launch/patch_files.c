#include "launch/patch_files.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "launch/csharp.h"
#include "launch/file_kinds.h"

#include <unistd.h>

static const char patch_attribute[] =
    "[System.AttributeUsage(System.AttributeTargets.Class, AllowMultiple = true)]\n"
    "sealed class PatchAttribute : System.Attribute { public PatchAttribute(string methods) { } }\n";

/* The low byte of a cell of flags, in an image that has its own copy of the file. */
static uint8_t *flags_at(const image *img, column_id column, uint32_t row)
{
    return (uint8_t *)img->columns[column].first_cell + (size_t)(row - 1) * img->columns[column].row_bytes;
}

static void expose_members(const image *img, column_id flags)
{
    for (uint32_t row = 1; row <= img->columns[flags].row_count; row++) {
        uint32_t access = image_cell(img, flags, row) & ACCESS_MASK;
        if (access == ACCESS_ASSEMBLY || access == ACCESS_FAM_OR_ASSEM)
            *flags_at(img, flags, row) ^= access ^ ACCESS_PUBLIC;
    }
}

/* A patch ends up inside the program, so the compiler is shown as public whatever is internal there. The exceptions are
 * the program's own copies of the class library's classes, which would make those ambiguous. */
static void expose_internals(const image *img)
{
    for (uint32_t row = 2; row <= image_row_count(img, TABLE_TYPE_DEF); row++) {
        const char *space = image_string(img, COLUMN_TYPE_DEF_NAMESPACE, row);
        uint32_t visibility = image_cell(img, COLUMN_TYPE_DEF_FLAGS, row) & TYPE_ATTR_VISIBILITY_MASK;
        uint8_t *flags = flags_at(img, COLUMN_TYPE_DEF_FLAGS, row);
        if (visibility == TYPE_ATTR_NOT_PUBLIC && strncmp(space, "System", strlen("System")) != 0)
            *flags |= TYPE_ATTR_PUBLIC;
        else if (visibility == TYPE_ATTR_NESTED_ASSEMBLY || visibility == TYPE_ATTR_NESTED_FAM_OR_ASSEM)
            *flags ^= visibility ^ TYPE_ATTR_NESTED_PUBLIC;
    }
    expose_members(img, COLUMN_FIELD_FLAGS);
    expose_members(img, COLUMN_METHOD_DEF_FLAGS);
}

typedef VEC(image) reference_list;

/* The program, and the libraries beside it that it refers to, unless those are the class library's. */
static reference_list open_references(arena *a, const char *path, const image *program)
{
    reference_list references = {0};
    image img;
    if (!image_open_copy(&img, program->file.bytes, program->file.size)) {
        expose_internals(&img);
        VEC_PUSH(a, &references, img);
    }
    if (access(path_beside(a, path, "System.Private.CoreLib.dll"), F_OK) == 0)
        return references;
    for (uint32_t row = 1; row <= image_row_count(program, TABLE_ASSEMBLY_REF); row++) {
        const char *name = arena_printf(a, "%s.dll", image_string(program, COLUMN_ASSEMBLY_REF_NAME, row));
        if (!image_open_file(&img, path_beside(a, path, name)))
            VEC_PUSH(a, &references, img);
    }
    return references;
}

static ilk_status compile_file(patch_file *file, const ilk_run_options *options, const image *program,
                               const rt_library *library)
{
    arena memory = {0};
    reference_list references = open_references(&memory, options->path, program);
    ilk_run_options source = *options;
    source.path = file->path;
    buffer output = {0}, symbols = {0};
    csharp_surroundings around = {references.items, references.count, patch_attribute};
    ilk_status status = compile_csharp_against(&source, library, &around, &output, &symbols);
    const char *problem = status == ILK_OK ? image_open_copy(&file->img, output.bytes, output.size) : NULL;
    if (problem)
        status = report_file_error(options->reporter, file->path, "%s", problem);
    if (status == ILK_OK)
        debug_info_adopt(&file->symbols, &file->img, symbols);
    else
        buffer_free(&symbols);
    buffer_free(&output);
    VEC_EACH (reference, &references)
        image_close(reference);
    arena_free(&memory);
    return status;
}

static ilk_status open_file(patch_file *file, ilk_reporter reporter)
{
    const char *problem = image_open_file(&file->img, file->path);
    if (problem)
        return report_file_error(reporter, file->path, "%s", problem);
    debug_info_find(&file->symbols, &file->img, file->path);
    return ILK_OK;
}

static void add_files(patch_set *set, const ilk_run_options *options, const image *program, const rt_library *library,
                      void (*add)(patch_set *set, patch_file file))
{
    for (size_t i = 0; i < options->patch_count && !set->has_failed; i++) {
        patch_file file = {.path = options->patch_paths[i], .is_source = is_csharp(options->patch_paths[i])};
        if ((file.is_source ? compile_file(&file, options, program, library) : open_file(&file, options->reporter)) ==
            ILK_OK)
            add(set, file);
        else
            set->has_failed = true;
    }
}

void read_patch_files(patch_set *set, const ilk_run_options *options, const image *program, const rt_library *library)
{
    add_files(set, options, program, library, patch_set_add);
}

typedef struct file_request {
    const char *const *paths;
    size_t count;
    void (*add)(patch_set *set, patch_file file);
} file_request;

static void find_files(patch_set *set, const ilk_rewriter_options *rewriting, const image *img,
                       const rt_library *library, const void *context)
{
    const file_request *request = context;
    ilk_run_options options = {.path = rewriting->path,
                               .class_library = rewriting->class_library,
                               .reporter = rewriting->reporter,
                               .patch_paths = request->paths,
                               .patch_count = request->count};
    add_files(set, &options, img, library, request->add);
}

ilk_status ilk_apply_patches(ilk_rewriter *rewriter, const char *const *paths, size_t path_count)
{
    return find_and_apply_patches(rewriter, find_files, &(file_request){paths, path_count, patch_set_add});
}

ilk_status ilk_add_classes(ilk_rewriter *rewriter, const char *path)
{
    return find_and_apply_patches(rewriter, find_files, &(file_request){&path, 1, patch_set_add_classes});
}
