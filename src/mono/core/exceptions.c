/* Exceptions and stack traces. */
#include "mono/core/exceptions.h"

#include "binding/callers.h"
#include "binding/exceptions.h"
#include "binding/program.h"
#include "binding/source_lines.h"
#include "binding/type_names.h"
#include "mono/core/domain.h"
#include "mono/natives.h"
#include "mono/reflection/reflection.h"

gc_object *new_initializer_exception(rt_type *type, gc_object *inner)
{
    inner = as_exception(inner);
    rt_string *name = format_type_name(rt_definition_of(type), TYPE_NAME_FULL);
    return vm_construct(CORE_METHOD("System.TypeInitializationException", ".ctor(String,Exception)"),
                        (void *[]){&name, &inner});
}

typedef struct description {
    gc_object *exception;
    const char *text;
} description;

static void describe(void *context)
{
    description *d = context;
    d->text = vm_string_to_text((rt_string *)call_getter(d->exception, CORE_METHOD("System.Object", "ToString")));
}

static void announce(void *exception)
{
    raise_unhandled_exception_event(exception);
}

void end_with_unhandled_exception(gc_object *exception)
{
    (void)vm_try(announce, exception);

    buffer report = {0};
    buffer_add_text(&report, "unhandled exception: ");
    description d = {.exception = exception};
    if (vm_try(describe, &d) || !d.text)
        rt_print_type(&report, rt_type_of(exception));
    else
        buffer_add_text(&report, d.text);
    end_with_failure(buffer_text(&report));
    buffer_free(&report);
}

static void fail_fast(const rt_string *message)
{
    end_with_failure(admit_fail_fast(message));
}

/* Traces show a generic method as it was declared. */
static gc_object *frame_method_object(const vm_frame *frame)
{
    return method_object(declaration_of(frame->method), NULL);
}

/* Returns the file, or NULL. */
static rt_string *locate_frame(const vm_frame *frame, int32_t *line)
{
    arena memory = {0};
    line_start found = line_of_frame(&memory, frame);
    rt_string *file = found.path ? vm_string_from_text(found.path) : NULL;
    *line = (int32_t)found.line;
    arena_free(&memory);
    return file;
}

/* `skip` counts this call as a frame. */
static bool get_frame_info(int32_t skip, bool needs_file, gc_object **method, int32_t *il_offset,
                           UNUSED const int32_t *native_offset, gc_object **file, int32_t *line)
{
    const vm_frame *frame = skip > 0 ? current_frame((size_t)skip - 1) : NULL;
    if (!frame)
        return false;
    gc_store(method, frame_method_object(frame));
    *il_offset = (int32_t)frame->il_offset;
    if (needs_file)
        gc_store(file, (gc_object *)locate_frame(frame, line));
    return true;
}

static rt_array *get_trace(const gc_object *exception, int32_t skip, bool needs_files)
{
    const gc_object *trace = vm_exception_trace(exception);
    size_t count = trace ? vm_trace_frames(trace, NULL, 0) : 0;
    size_t first = (size_t)skip < count ? (size_t)skip : count;
    vm_frame *frames = new_scratch(count * sizeof *frames);
    if (trace)
        vm_trace_frames(trace, frames, count);

    rt_type *frame_class = CORE_TYPE("System.Diagnostics.StackFrame");
    rt_array *objects = vm_new_szarray_of(frame_class, (intptr_t)(count - first));
    for (size_t i = first; i < count; i++) {
        gc_object *frame = vm_new(frame_class);
        SET_REFERENCE(frame, "methodBase", frame_method_object(&frames[i]));
        FIELD(int32_t, frame, "ilOffset") = (int32_t)frames[i].il_offset;
        if (needs_files)
            SET_REFERENCE(frame, "fileName", locate_frame(&frames[i], &FIELD(int32_t, frame, "lineNumber")));
        set_element(objects, i - first, frame);
    }
    return objects;
}

const native exception_natives[] = {
    CLASS("System.Diagnostics.StackFrame"),
    STACK_WALKER("get_frame_info", get_frame_info),

    CLASS("System.Diagnostics.StackTrace"),
    NATIVE("get_trace", get_trace),

    CLASS("System.Diagnostics.Debugger"),
    NATIVE("IsAttached_internal", always_false),
    NATIVE("IsLogging", always_false),
    NATIVE("Log", do_nothing),

    CLASS("System.Environment"),
    NATIVE("FailFast(String,Exception,String)", fail_fast),

    CLASS("System.CLRConfig"),
    NATIVE("CheckThrowUnobservedTaskExceptions", always_false),
    END_OF_NATIVES,
};
