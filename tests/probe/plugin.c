/* A plug-in that the programs of plugin/ drive, through the class Control. It is built without frame pointers. */
#include <ilk/hooks.h>

#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

enum { TEXT_BYTES = 200, ATTACHMENT_LIMIT = 4096 };

typedef struct text {
    char bytes[TEXT_BYTES];
} text;

static ilk_attachment *attachments[ATTACHMENT_LIMIT];
static atomic_int attachment_count, enter_count, leave_count;

static void say(const char *format, ...) __attribute__((format(printf, 1, 2)));

static void say(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vprintf(format, arguments);
    va_end(arguments);
    (void)fflush(stdout);
}

static text value_text(const ilk_type *type, const void *value)
{
    text printed;
    ilk_print_value(printed.bytes, TEXT_BYTES, type, value);
    return printed;
}

static text string_argument(ilk_frame *frame, uint32_t index)
{
    text printed;
    ilk_print_string(printed.bytes, TEXT_BYTES, *(ilk_object **)ilk_frame_argument(frame, index));
    return printed;
}

static int32_t *int_at(void *address)
{
    return address;
}

/* The hooks. Their data is the attachment's place in the list. */

static long number_of(void *data)
{
    return (ilk_attachment **)data - attachments;
}

static void count(ilk_frame *frame, void *data)
{
    (void)frame;
    (void)data;
    enter_count++;
}

static void count_leave(ilk_frame *frame, void *data)
{
    (void)frame;
    (void)data;
    leave_count++;
}

static void log_enter(ilk_frame *frame, void *data)
{
    const ilk_method *method = ilk_frame_method(frame);
    say("%ld enters %s", number_of(data), ilk_method_signature(method));
    for (uint32_t i = 0; ilk_frame_argument(frame, i); i++)
        say(" %s=%s", ilk_method_parameter_name(method, i),
            value_text(ilk_method_parameter_type(method, i), ilk_frame_argument(frame, i)).bytes);
    say("\n");
}

static void log_leave(ilk_frame *frame, void *data)
{
    static const char *const outcomes[] = {"returned", "skipped", "tail-called", "unwound"};
    const ilk_method *method = ilk_frame_method(frame);
    ilk_object *exception = ilk_frame_exception(frame);
    text value = exception ? value_text(ilk_object_type(exception), &exception)
                           : value_text(ilk_method_result_type(method), ilk_frame_result(frame));
    say("%ld leaves %s %s%s%s\n", number_of(data), ilk_method_name(method), outcomes[ilk_frame_outcome(frame)],
        *value.bytes ? " " : "", value.bytes);
}

static void change(const ilk_type *type, void *value)
{
    switch (ilk_type_kind(type)) {
    case ILK_INT32:
        *int_at(value) += 1000;
        break;
    case ILK_INT64:
        *(int64_t *)value <<= 32;
        break;
    case ILK_FLOAT64:
        *(double *)value /= 2;
        break;
    case ILK_STRUCT:
        *int_at(ilk_field(type, value, "x")) += 1000;
        break;
    case ILK_OBJECT:
        *(ilk_object **)value = ilk_new_string("changed");
        break;
    default:
        **(int32_t **)value += 1000;
    }
}

static void change_arguments(ilk_frame *frame, void *data)
{
    (void)data;
    for (uint32_t i = 0; ilk_frame_argument(frame, i); i++)
        change(ilk_method_parameter_type(ilk_frame_method(frame), i), ilk_frame_argument(frame, i));
}

static void change_result(ilk_frame *frame, void *data)
{
    (void)data;
    change(ilk_method_result_type(ilk_frame_method(frame)), ilk_frame_result(frame));
}

static void skip(ilk_frame *frame, void *data)
{
    if (ilk_frame_skip(frame))
        change_result(frame, data);
    else
        say("cannot skip\n");
}

/* Renames the object, and has the call go to its successor instead. */
static void redirect(ilk_frame *frame, void *data)
{
    (void)data;
    ilk_object **self = ilk_frame_this(frame);
    ilk_store_object(ilk_field(ilk_object_type(*self), *self, "name"), ilk_new_string("passed over"));
    *self = *(ilk_object **)ilk_field(ilk_object_type(*self), *self, "next");
}

static void show_callers(ilk_frame *frame, void *data)
{
    (void)data;
    const uintptr_t *frame_pointer = ilk_frame_pointer(frame);
    bool is_plausible = (void *)frame_pointer > (void *)frame && *frame_pointer > (uintptr_t)frame_pointer;
    say("%s", is_plausible ? "called by" : "lost");
    const ilk_method *caller;
    for (uint32_t depth = 0; (caller = ilk_frame_caller(frame, depth, NULL)); depth++)
        say(" %s", ilk_method_name(caller));
    say("\n");
}

static void describe(ilk_frame *frame, void *data)
{
    (void)data;
    const ilk_method *method = ilk_frame_method(frame);
    text of_type, of_method;
    ilk_print_type(of_type.bytes, TEXT_BYTES, ilk_type_generic_argument(ilk_method_owner(method), 0));
    ilk_print_type(of_method.bytes, TEXT_BYTES, ilk_method_generic_argument(method, 0));
    size_t size_bytes;
    const uint8_t *il = ilk_method_il(method, &size_bytes);
    say("%s of %s and %s, %s this, %zu bytes from %02x\n", ilk_method_name(method), of_type.bytes, of_method.bytes,
        ilk_method_has_this(method) ? "with" : "without", size_bytes, il[0]);
}

/* Calls the hooked method itself, with its argument negated. */
static void call_again(ilk_frame *frame, void *data)
{
    (void)data;
    int32_t argument = -*int_at(ilk_frame_argument(frame, 0)), result = 0;
    ilk_object *exception = ilk_invoke(ilk_frame_method(frame), NULL, (void *[]){&argument}, &result);
    say("again: %d, %s\n", result, exception ? "threw" : "returned");
}

static void detach_self(ilk_frame *frame, void *data)
{
    log_enter(frame, data);
    ilk_detach(*(ilk_attachment **)data);
}

static const struct kind {
    const char *name;
    ilk_hook hook;
} kinds[] = {
    {"reserve", {0}},
    {"count", {count, count_leave, NULL, 0}},
    {"glance", {log_enter, log_leave, NULL, 0}},
    {"log", {log_enter, log_leave, NULL, ILK_READS_ARGUMENTS | ILK_READS_RESULT}},
    {"await", {NULL, log_leave, NULL, ILK_READS_RESULT | ILK_AWAITS_TAIL_CALLS}},
    {"arguments", {change_arguments, NULL, NULL, ILK_CHANGES_ARGUMENTS}},
    {"result", {NULL, change_result, NULL, ILK_CHANGES_RESULT}},
    {"skip", {skip, NULL, NULL, ILK_SKIPS_BODY}},
    {"skip unasked", {skip, NULL, NULL, 0}},
    {"redirect", {redirect, NULL, NULL, ILK_CHANGES_ARGUMENTS}},
    {"callers", {show_callers, show_callers, NULL, 0}},
    {"describe", {describe, NULL, NULL, 0}},
    {"again", {call_again, NULL, NULL, ILK_READS_ARGUMENTS | ILK_CALLS_MANAGED_CODE}},
    {"once", {detach_self, log_leave, NULL, 0}},
};

/* Control's methods. */

static void attach(ilk_frame *frame, void *data)
{
    (void)data;
    text kind = string_argument(frame, 0), pattern = string_argument(frame, 1);
    int32_t parameter_count = *int_at(ilk_frame_argument(frame, 2)), number = attachment_count++;
    const struct kind *found = kinds;
    while (strcmp(found->name, kind.bytes) != 0)
        found++;
    ilk_hook hook = found->hook;
    hook.data = &attachments[number];
    attachments[number] = parameter_count < 0
                              ? ilk_attach(pattern.bytes, &hook)
                              : ilk_attach_method(ilk_find_method(pattern.bytes, parameter_count), &hook);
    *int_at(ilk_frame_result(frame)) = attachments[number] ? number : -1;
}

static void detach(ilk_frame *frame, void *data)
{
    (void)data;
    ilk_detach(attachments[*int_at(ilk_frame_argument(frame, 0))]);
}

static void take_count(ilk_frame *frame, void *counter)
{
    *int_at(ilk_frame_result(frame)) = atomic_exchange((atomic_int *)counter, 0);
}

ilk_status ilk_plugin_start(const char *argument)
{
    const uint32_t needs = ILK_READS_ARGUMENTS | ILK_CHANGES_RESULT;
    bool is_ready = !*argument && ilk_attach("Control::Attach", &(ilk_hook){NULL, attach, NULL, needs}) &&
                    ilk_attach("Control::Detach", &(ilk_hook){NULL, detach, NULL, needs}) &&
                    ilk_attach("Control::Enters", &(ilk_hook){NULL, take_count, &enter_count, needs}) &&
                    ilk_attach("Control::Leaves", &(ilk_hook){NULL, take_count, &leave_count, needs});
    return is_ready ? ILK_OK : ILK_BAD_INPUT;
}
