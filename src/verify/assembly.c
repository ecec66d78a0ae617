/* Judges a whole assembly, and finds the class library that it is to be judged against. */
#include "base/file.h"
#include "verify/judge.h"

/* A type that does not load is only unportable, because ilk runs the program until the type is used. */
static void report_unloadable(verifier *v, arena *scratch, md_token token, const char *name)
{
    report_unresolved(v, severity_of(v, FLOW_UNPORTABLE), (verify_place){token, FLOW_NONE}, name,
                      flow_keep_failure(scratch), "");
}

/* Charges a method's size to `budget_bytes`, and reports when that runs out. Methods may share a body, so a small file
 * could otherwise demand an enormous amount of work. */
static bool can_afford(verifier *v, rt_method *method, int64_t *budget_bytes)
{
    if (*budget_bytes < 0)
        return false;
    const rt_body *body = rt_method_body(method);
    *budget_bytes -= body ? body->code_bytes + (int64_t)body->clause_count : 0;
    if (*budget_bytes < 0)
        verifier_report(v, ILK_ERROR, (verify_place){method->token, FLOW_NONE}, rt_method_name(method).text,
                        "the methods up to this one share so much code that it is out of all proportion to the file");
    return *budget_bytes >= 0;
}

static void judge_type(verifier *v, arena *scratch, md_token token, int64_t *budget_bytes)
{
    rt_type *type = rt_type_from_token(v->assembly, token, (rt_context){0});
    if (!type) {
        report_unloadable(v, scratch, token, image_string(v->assembly->image, COLUMN_TYPE_DEF_NAME, token_row(token)));
        return;
    }
    if (!v->options.omits_warnings && (!rt_load_statics(type) || !rt_load_vtable(type)))
        report_unloadable(v, scratch, token, rt_type_name(type).text);
    else if (!v->options.omits_warnings)
        check_type_definition(v, scratch, type);
    for (uint32_t i = 0, count = rt_method_count(type); i < count; i++) {
        rt_method *method = rt_method_at(type, i);
        arena_reset(scratch);
        const bool *chosen = v->options.chosen_methods;
        if (rt_method_has_body(method) && (!chosen || chosen[token_row(method->token)]) &&
            can_afford(v, method, budget_bytes))
            judge_method(v, scratch, method);
    }
}

bool verify_assembly(rt_assembly *assembly, const verify_options *options, verify_listener listener)
{
    RT_LOCK_SCOPE(assembly->world);
    verifier v = {.assembly = assembly, .options = *options, .listener = listener};
    enum { BASE_BUDGET_BYTES = 1 << 22, BUDGET_PER_BYTE = 16 };
    int64_t budget_bytes = BASE_BUDGET_BYTES + BUDGET_PER_BYTE * (int64_t)assembly->image->file.size;
    arena scratch = {0};
    for (uint32_t row = 1; row <= image_row_count(assembly->image, TABLE_TYPE_DEF); row++)
        judge_type(&v, &scratch, token_make(TABLE_TYPE_DEF, row), &budget_bytes);
    if (options->checks_cls)
        check_cls(&v);
    arena_free(&scratch);
    verifier_free(&v);
    return v.error_count == 0;
}

static void add_search_paths(arena *a, rt_world *world, const char *folders)
{
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        if (length)
            rt_add_search_path(world, arena_copy_text(a, folders, length));
    }
}

static void report_failure(verify_listener listener, ilk_severity severity, const char *message)
{
    listener.report(listener.context, &(verify_finding){severity, {0, FLOW_NONE}, "", message});
}

/* Verifies the other modules that a manifest lists. They are skipped for source text, whose findings need line
 * numbers. */
static bool verify_other_modules(rt_assembly *manifest, const verify_options *options, verify_listener listener)
{
    bool is_sound = true;
    for (uint32_t row = 1; row <= image_row_count(manifest->image, TABLE_FILE); row++) {
        if (listener.line_of || options->chosen_methods || !rt_file_is_module(manifest, row))
            continue;
        rt_assembly *module = rt_load_module(manifest, image_string(manifest->image, COLUMN_FILE_NAME, row));
        if (!module) {
            bool is_absent = rt_last_error().kind == RT_MISSING_ASSEMBLY;
            report_failure(listener, is_absent ? ILK_WARNING : ILK_ERROR, rt_last_error().message);
            is_sound &= is_absent;
        } else if (module != manifest) {
            is_sound &= verify_assembly(module, options, listener);
        }
    }
    return is_sound;
}

static bool verify_in_new_world(arena *a, const image *img, const char *path, const verify_options *options,
                                verify_listener listener)
{
    rt_world_options wanted = {
        .library = options->library, .class_library_path = options->class_library, .program_path = path};
    if (image_is_core_library(img))
        wanted.core = img->file;
    rt_world *world = rt_open_world(&wanted);
    if (!world) {
        /* Assembling needs no class library. */
        bool is_optional =
            listener.line_of && !options->class_library && !options->checks_safety && !options->checks_cls;
        report_failure(listener, is_optional ? ILK_WARNING : ILK_ERROR,
                       arena_printf(a, "the code cannot be checked, because %s", rt_last_error().message));
        return is_optional;
    }
    add_search_paths(a, world, options->reference_path);
    rt_add_search_path(world, path_beside(a, path, "."));
    rt_assembly *assembly = wanted.core.bytes ? rt_core_assembly(world)
                                              : rt_load_assembly_bytes(world, img->file.bytes, img->file.size, path);
    if (!assembly)
        report_failure(listener, ILK_ERROR, rt_last_error().message);
    bool is_sound = assembly && verify_assembly(assembly, options, listener);
    is_sound &= assembly && verify_other_modules(assembly, options, listener);
    rt_close_world(world);
    return is_sound;
}

bool verify_image(byte_span file, const char *path, const verify_options *options, verify_listener listener)
{
    image img;
    const char *problem = image_open_memory(&img, file.bytes, file.size);
    if (problem) {
        report_failure(listener, ILK_ERROR, problem);
        return false;
    }
    arena a = {0};
    md_token disorder = image_find_disorder(&img);
    if (disorder)
        report_failure(listener, ILK_ERROR,
                       arena_printf(&a, "row %u of the %s table is out of order", token_row(disorder),
                                    table_name(token_table(disorder))));
    bool is_sound = !disorder && verify_in_new_world(&a, &img, path, options, listener);
    arena_free(&a);
    image_close(&img);
    return is_sound;
}
