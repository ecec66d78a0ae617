/* Each try block is an ILExceptionInfo, which has an array of ILExceptionBlock. Both are structs. */
#include "mono/emit/generator.h"

#define TRY_FIELD(type, info, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.ILExceptionInfo"), info, name))
#define HANDLER_FIELD(type, block, name) \
    (*(type *)struct_field(CORE_TYPE("System.Reflection.Emit.ILExceptionBlock"), block, name))

static const rt_array *handlers_of(const rt_array *infos, uint32_t index)
{
    return TRY_FIELD(rt_array *, vm_array_element(infos, index), "handlers");
}

uint32_t generated_clause_count(const gc_object *generator)
{
    const rt_array *infos = FIELD(rt_array *, generator, "ex_handlers");
    uint32_t count = 0;
    for (uint32_t i = 0; i < length_of(infos); i++)
        count += length_of(handlers_of(infos, i));
    return count;
}

/* A finally block guards the handlers before it as well as the try block. */
static generated_clause read_clause(void *info, void *block)
{
    exception_clause ranges = {
        .kind = HANDLER_FIELD(clause_kind, block, "type"),
        .try_start = TRY_FIELD(uint32_t, info, "start"),
        .handler_start = HANDLER_FIELD(uint32_t, block, "start"),
    };
    ranges.handler_end = ranges.handler_start + HANDLER_FIELD(uint32_t, block, "len");
    ranges.try_end =
        ranges.kind == CLAUSE_FINALLY ? ranges.handler_start : ranges.try_start + TRY_FIELD(uint32_t, info, "len");
    if (ranges.kind == CLAUSE_FILTER)
        ranges.filter_start = HANDLER_FIELD(uint32_t, block, "filter_offset");
    return (generated_clause){ranges, HANDLER_FIELD(gc_object *, block, "extype")};
}

/* Try blocks are listed as they were opened, so backwards an inner one comes before its outer one. */
generated_clause generated_clause_at(const gc_object *generator, uint32_t index)
{
    const rt_array *infos = FIELD(rt_array *, generator, "ex_handlers");
    uint32_t at = length_of(infos) - 1;
    for (; index >= length_of(handlers_of(infos, at)); at--)
        index -= length_of(handlers_of(infos, at));
    return read_clause(vm_array_element(infos, at), vm_array_element(handlers_of(infos, at), index));
}

byte_span generated_code(const gc_object *generator)
{
    return (byte_span){FIELD(rt_array *, generator, "code")->data, FIELD(uint32_t, generator, "code_len")};
}

/* The generator's own count leaves out what some instructions push. */
uint32_t generated_max_stack(const gc_object *generator)
{
    enum { MARGIN = 8 };
    uint32_t depth = FIELD(uint32_t, generator, "max_stack") + MARGIN;
    return depth < UINT16_MAX ? depth : UINT16_MAX;
}
