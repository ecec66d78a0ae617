/* StackTrace and StackFrame. CoreLib would load System.Reflection.Metadata to read a portable PDB; ilk reads it
 * itself. */
#include "binding/source_lines.h"
#include "dotnet/qcalls.h"
#include "vm/frames.h"
#include "vm/unloading.h"

static size_t list_frames(const gc_object *exception, vm_frame *frames, size_t capacity)
{
    if (!exception)
        return vm_current_frames(frames, capacity);
    const gc_object *trace = vm_exception_trace(exception);
    return trace ? vm_trace_frames(trace, frames, capacity) : 0;
}

/* Gives one of a StackFrameHelper's fields an array, and returns its elements. */
static void *new_column(gc_object *helper, const char *name, size_t count)
{
    const rt_field *field = require_field(rt_type_of(helper), name);
    rt_array *column = vm_new_szarray_of(field->type->element, (intptr_t)count);
    STORE_REFERENCE((uint8_t *)helper + field->offset, column);
    return column->data;
}

static void add_source_lines(gc_object *helper, const vm_frame *frames, size_t count)
{
    gc_object **files = new_column(helper, "rgFilename", count);
    uint32_t *lines = new_column(helper, "rgiLineNumber", count),
             *columns = new_column(helper, "rgiColumnNumber", count);
    for (size_t i = 0; i < count; i++) {
        arena memory = {0};
        line_start found = line_of_frame(&memory, &frames[i]);
        STORE_REFERENCE(&files[i], vm_string_from_text(found.path));
        lines[i] = found.line;
        columns[i] = found.column;
        arena_free(&memory);
    }
}

/* The frames are those of the exception's trace or, if that is null, of this thread. */
static void fill_helper(gc_object *helper, bool needs_files, const gc_object *exception)
{
    size_t count = list_frames(exception, NULL, 0);
    if (!count)
        return;
    vm_frame *frames = new_scratch(count * sizeof *frames);
    list_frames(exception, frames, count);
    rt_method **methods = new_column(helper, "rgMethodHandle", count);
    uint32_t *code_offsets = new_column(helper, "rgiOffset", count),
             *il_offsets = new_column(helper, "rgiILOffset", count);
    bool *ends_a_throw = new_column(helper, "rgiLastFrameFromForeignExceptionStackTrace", count);
    for (size_t i = 0; i < count; i++) {
        methods[i] = frames[i].method;
        if (exception)
            vm_tie_to_unit(helper, methods[i]->unit);
        code_offsets[i] = frames[i].code_offset;
        il_offsets[i] = frames[i].il_offset;
        ends_a_throw[i] = frames[i].ends_a_throw;
    }
    if (needs_files)
        add_source_lines(helper, frames, count);
    FIELD(int32_t, helper, "iFrameCount") = (int32_t)count;
}

static rt_method *method_at(const uint8_t *instruction)
{
    vm_frame frame;
    return vm_add_frames(instruction, &frame, 1, 0) ? frame.method : NULL;
}

const native dotnet_stack_trace_natives[] = {
    QCALL("StackFrame_GetMethodDescFromNativeIP", method_at),

    CLASS("System.Diagnostics.StackFrameHelper"),
    STACK_WALKER("InitializeSourceInfo", fill_helper),
    END_OF_NATIVES,
};
