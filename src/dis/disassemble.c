/* The disassembler's public interface, and its reports. */
#include "dis/disassembler.h"

#include "base/attempt.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "base/output_file.h"
#include "format/pattern.h"

#include <errno.h>

static void add_place(const disassembler *d, buffer *out)
{
    uint32_t row = token_row(d->subject);
    if (token_table(d->subject) == TABLE_METHOD_DEF)
        add_method_full_name(out, &d->img, row);
    else if (token_table(d->subject) == TABLE_TYPE_DEF)
        add_class_full_name(out, &d->img, row);
    else if (d->subject)
        buffer_printf(out, "%s 0x%08X", table_name(token_table(d->subject)), d->subject);
    if (d->il_offset != NO_IL_OFFSET)
        buffer_printf(out, " at IL_%04x", d->il_offset);
    buffer_add_text(out, d->subject ? ": " : "");
}

static void report(disassembler *d, ilk_severity severity, const char *text)
{
    if (d->has_failed)
        return;
    buffer message = {0};
    add_place(d, &message);
    buffer_add_text(&message, text);
    report_on_file(d->options->reporter, severity, d->options->path, buffer_text(&message));
    buffer_free(&message);
    d->has_failed = severity == ILK_ERROR;
}

void report_damage(disassembler *d, const char *format, ...)
{
    if (d->has_failed)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(d, ILK_ERROR, arena_vprintf(&d->arena, format, arguments));
    va_end(arguments);
}

void report_omission(disassembler *d, const char *what)
{
    report(d, ILK_WARNING, arena_printf(&d->arena, "ILAsm has no way to say %s, so that is left out", what));
}

static void put_everything(disassembler *d)
{
    put_manifest(d);
    put_classes(d);
    d->subject = 0;
    if (!d->is_excerpt) {
        put_stray_attributes(d);
        put_data(d);
        put_win32_resources(d);
    }
    if (column_of(d))
        break_line(d, 0);
    flush_text(d);
}

static void write_text(disassembler *d)
{
    const ilk_dis_options *options = d->options;
    const char *path = options->output_path;
    output_file file = {.stream = options->stream};
    bool is_written = !path || output_open(&file, path);
    if (is_written) {
        d->stream = file.stream;
        put_everything(d);
        is_written = fflush(d->stream) == 0 && !ferror(d->stream);
        if (path && d->has_failed)
            output_abandon(&file);
        else if (path)
            is_written = output_commit(&file);
    }
    if (!is_written) {
        report_file_error(options->reporter, path ? path : options->path, "cannot write the text: %s", strerror(errno));
        d->has_failed = true;
    }
}

static void prepare(disassembler *d)
{
    const ilk_dis_options *options = d->options;
    if (!d->img.section_headers.size || !d->img.row_counts[TABLE_MODULE])
        report_damage(d, "not a .NET assembly: it has no module%s",
                      d->img.pdb_stream.size ? ", and looks like a PDB" : "");
    if (options->output_path && is_same_file(options->path, options->output_path))
        report_damage(d, "the output would overwrite this input");
    md_token disorder = image_find_disorder(&d->img);
    if (disorder)
        report_damage(d, "row %u of the %s table is out of order", token_row(disorder),
                      table_name(token_table(disorder)));
    if (d->has_failed)
        return;
    if (!options->omits_lines)
        pdb_open(&d->pdb, &d->arena, &d->img, options->path);
    if (!d->is_excerpt && options->output_path && d->img.directories[PE_DIRECTORY_CERTIFICATES].size)
        report_omission(d, "an Authenticode signature");
    index_names(d);
    index_classes(d);
    index_data(d);
}

static ilk_status disassemble(const ilk_dis_options *options)
{
    disassembler d = {.options = options, .il_offset = NO_IL_OFFSET};
    d.is_excerpt = options->methods.include_count || options->class_name;
    const char *problem = options->image ? image_open_memory(&d.img, options->image, options->image_size)
                                         : image_open_file(&d.img, options->path);
    if (problem)
        return report_file_error(options->reporter, options->path, "%s", problem);
    prepare(&d);
    if (!d.has_failed)
        write_text(&d);
    image_close(&d.pdb);
    image_close(&d.img);
    buffer_free(&d.out);
    arena_free(&d.scratch);
    arena_free(&d.arena);
    return d.has_failed ? ILK_BAD_INPUT : ILK_OK;
}

ilk_status ilk_disassemble(const ilk_dis_options *options)
{
    attempt a;
    if (ATTEMPT_FAILS(&a))
        return attempt_give_up(&a, options->reporter, options->path);
    return attempt_end(&a, disassemble(options));
}
