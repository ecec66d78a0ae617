/* The assembler's public interface: runs the parser over each source, applies the options, and writes the result. */
#include "asm/grammar.h"

#include "asm/saving.h"
#include "asm/signing.h"
#include "base/file.h"

static void add_debuggable_attribute(assembler *as)
{
    enum { TRACK_JIT = 0x1, IMPLICIT_POINTS = 0x2, UNOPTIMISED = 0x100 };
    symbol *full_name = intern_text(as, "System.Diagnostics.DebuggableAttribute");
    if (full_name->type_name) /* the source mentions the attribute itself */
        return;
    module *m = &as->module;
    md_token type = external_class(as, core_library(as), split_type_name(as, full_name));
    buffer_add(&as->bytes, (const uint8_t[]){SIGNATURE_HAS_THIS, 1, ELEMENT_VOID, ELEMENT_VALUETYPE}, 4);
    buffer_add_type_token(&as->bytes, external_class(as, type, split_type_name(as, intern_text(as, "DebuggingModes"))));
    md_token constructor = member_ref(as, type, intern_text(as, ".ctor"), take_signature(as, 0), NULL);

    ilk_asm_debug debug = as->options->debug;
    buffer_add_u16(&as->bytes, 1);
    buffer_add_u32(&as->bytes, TRACK_JIT | (debug == ILK_DEBUG_UNOPTIMISED ? 0 : IMPLICIT_POINTS) |
                                   (debug == ILK_DEBUG_OPTIMISED_IMPLICIT_POINTS ? 0 : UNOPTIMISED));
    buffer_add_u16(&as->bytes, 0);
    uint32_t value = take_blob(as, 0);
    module_add(m, TABLE_CUSTOM_ATTRIBUTE, 0,
               CELLS(as->assembly_name ? token_make(TABLE_ASSEMBLY, 1) : MODULE_TOKEN, constructor, value));
}

static void add_win32_resources(assembler *as, const char *path)
{
    module *m = &as->module;
    if (read_named_file(as, path, NULL) &&
        !win32_resources_of_res_file(&m->arena, take_bytes(as, &m->arena, 0), &m->win32_resources))
        asm_error(as, NULL, "'%s' is not a Win32 .res file", path);
}

#define OVERRIDE(field, value) ((field) = (value) ? (value) : (field))

bool settle_machine(assembler *as)
{
    static const uint16_t machines[] = {0, PE_MACHINE_X64, PE_MACHINE_ARM, PE_MACHINE_ARM64};
    pe_settings *settings = &as->module.settings;
    OVERRIDE(settings->machine, machines[as->options->headers.machine]);
    OVERRIDE(settings->image_base, as->options->headers.image_base);
    if (settings->machine == PE_MACHINE_X86 && settings->image_base > UINT32_MAX)
        settings->machine = PE_MACHINE_X64;
    return settings->is_64_bit = settings->machine != PE_MACHINE_X86 && settings->machine != PE_MACHINE_ARM;
}

static void apply_header_options(module *m, const ilk_asm_headers *headers)
{

    pe_settings *settings = &m->settings;
    OVERRIDE(settings->subsystem, headers->subsystem);
    OVERRIDE(settings->subsystem_major, headers->subsystem_major);
    OVERRIDE(settings->subsystem_minor, headers->subsystem_minor);
    OVERRIDE(settings->file_alignment, headers->file_alignment);

    OVERRIDE(settings->stack_reserve, headers->stack_reserve);
    OVERRIDE(m->format.runtime_version, headers->runtime_version);
    OVERRIDE(m->format.tables_major, headers->tables_major);
    OVERRIDE(m->format.tables_minor, headers->tables_minor);

    if (headers->has_cli_flags)
        settings->cli_flags = headers->cli_flags;
    settings->cli_flags |= headers->prefers_32_bit ? CLI_32BIT_REQUIRED | CLI_32BIT_PREFERRED : 0;
    settings->dll_characteristics |=
        (headers->high_entropy_addresses ? PE_HIGH_ENTROPY_VA : 0) | (headers->app_container ? PE_APP_CONTAINER : 0);
    settings->characteristics |= headers->no_relocations ? PE_RELOCS_STRIPPED : 0;
    m->has_startup_stub = !headers->no_startup_stub;
}

static void check_limits(assembler *as)
{
    enum { LARGEST_ALIGNMENT = 0x10000, BASE_ALIGNMENT = 0x10000 };
    const pe_settings *settings = &as->module.settings;
    uint32_t alignment = settings->file_alignment;
    if (alignment < PE_DEFAULT_FILE_ALIGNMENT || alignment > LARGEST_ALIGNMENT || alignment & (alignment - 1))
        asm_error(as, NULL, "the file alignment must be a power of two from 0x200 to 0x10000, not 0x%X", alignment);
    if (settings->image_base % BASE_ALIGNMENT)
        asm_error(as, NULL, "the image base must be a multiple of 0x10000");
    if (!settings->is_64_bit && (settings->image_base | settings->stack_reserve) > UINT32_MAX)
        asm_error(as, NULL, "the image base and the stack's size must fit in 32 bits on this machine");
    if (strlen(as->module.format.runtime_version) >= UINT8_MAX)
        asm_error(as, NULL, "the runtime's version cannot take more than %d bytes", UINT8_MAX - 1);
    for (table_id table = 0; table < TABLE_COUNT; table++)
        if (as->module.md.row_counts[table] > TOKEN_MAX_ROW)
            asm_error(as, NULL, "the %s table has more rows than a token can count", table_name(table));
}

static void settle_kind_and_name(assembler *as)
{
    module *m = &as->module;
    ilk_asm_kind kind = as->options->kind;
    bool is_executable = kind == ILK_ASM_EXECUTABLE || (kind == ILK_ASM_AUTO && m->entry_point);
    if (is_executable)
        m->settings.characteristics &= (uint16_t)~PE_DLL;
    if (is_executable && !m->entry_point && !as->error_count)
        asm_error(as, NULL, "an executable needs a method with .entrypoint; mark one, or write a .dll");

    /* The output's name has no part in this, so that the same source always gives the same bytes. */
    const char *extension = is_executable ? ".exe" : ".dll";
    const char *name = path_with_extension(&as->arena, path_name(as->options->paths[0]), extension);
    if (as->assembly_name)
        name = arena_printf(&as->arena, "%s%s", as->assembly_name->text, extension);
    *module_cell(m, COLUMN_MODULE_NAME, MODULE_TOKEN) =
        module_add_string(m, as->module_name ? as->module_name->text : name);
}

static void finish_module(assembler *as)
{
    const ilk_asm_options *options = as->options;
    if (options->debug)
        add_debuggable_attribute(as);
    resolve_references(as);
    if (is_as_ilasm(as) && !as->error_count)
        apply_ilasm_rules(as);
    if (options->win32_resource_path)
        add_win32_resources(as, options->win32_resource_path);
    settle_machine(as);
    apply_header_options(&as->module, &options->headers);
    check_limits(as);
    settle_kind_and_name(as);
}

static ilk_assembly write_assembly(assembler *as)
{
    const ilk_asm_options *options = as->options;
    write_options how = {.folds_bodies = options->folds_bodies};
    if (options->pdb == ILK_PDB_ALWAYS || (options->pdb == ILK_PDB_AUTO && as->has_line_directives))
        how.pdb_name = options->output_path ? choose_pdb_name(&as->arena, options->output_path, NULL)
                                            : path_with_extension(&as->arena, path_name(options->paths[0]), ".pdb");
    strong_name_key key = adopt_key(as, options->key_path);
    if (as->error_count)
        return (ilk_assembly){0};
    /* The disassembly of a signed assembly has this flag, so assembling it again without the key loses the
     * signature. */
    if (options->output_path && !key.pair.size && as->module.settings.cli_flags & CLI_STRONG_NAME_SIGNED)
        asm_warning(as, NULL,
                    ".corflags says that the strong name is signed, but without a key pair it gets no signature");
    return write_signed(as, &how, &key);
}

static bool open_input(assembler *as, size_t index)
{
    const ilk_asm_options *options = as->options;
    if (index > 0 || !options->text)
        return open_source(as, options->paths[index], NULL);
    open_text(as, options->paths[0], options->text);
    return true;
}

static void read_sources(assembler *as)
{
    const ilk_asm_options *options = as->options;
    for (size_t i = 0; i < options->path_count; i++) {
        const char *path = options->paths[i];
        if (options->output_path && is_same_file(path, options->output_path))
            asm_error(as, NULL, "the output would overwrite the source '%s'", path);
        else if (open_input(as, i))
            parse_source(as);
    }
}

assembler *assembler_new(const ilk_asm_options *options)
{
    assembler *as = memory_allocate(1, sizeof *as);
    as->options = options;
    module_init(&as->module);
    symbols_init(as);
    as->object_name = intern_text(as, "System.Object");
    as->string_name = intern_text(as, "System.String");
    VEC_PUSH(&as->arena, &as->classes, (class_info){.is_defined = true});
    return as;
}

void assembler_free(assembler *as)
{
    VEC_EACH (file, &as->files)
        source_close(file);
    module_free(&as->module);
    buffer_free(&as->bytes);
    buffer_free(&as->text);
    arena_free(&as->arena);
    memory_free(as);
}

ilk_status asm_assemble(const ilk_asm_options *options, asm_reviewer reviewer, ilk_assembly *out)
{
    *out = (ilk_assembly){0};
    if (!options->path_count)
        return report_file_error(options->reporter, "ilk", "no source file is given");
    assembler *as = assembler_new(options);
    if (options->checks != ILK_CHECKS_OFF)
        as->reviewer = reviewer;
    read_sources(as);
    if (!as->is_abandoned)
        finish_module(as);
    bool is_reviewed = begin_review(as);
    if (!as->error_count)
        *out = write_assembly(as);
    if (is_reviewed && !as->error_count)
        reviewer.review(reviewer.context, as, (byte_span){out->image, (uint32_t)out->image_size});
    deliver_messages(as);
    ilk_status status = as->error_count ? ILK_BAD_INPUT : ILK_OK;
    if (status != ILK_OK)
        ilk_assembly_free(out);
    assembler_free(as);
    return status;
}

void ilk_assembly_free(ilk_assembly *assembly)
{
    memory_free(assembly->image);
    memory_free(assembly->pdb);
    *assembly = (ilk_assembly){0};
}
