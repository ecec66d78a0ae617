/* What first-tier code counts for the optimising tier. Threads may lose each other's counts, which does no harm. */
#include "jit/import/importer.h"

static void increment(ir_function *fn, const uint32_t *counter)
{
    ir_append(fn, ir_new_node(fn, IR_COUNT, IR_VOID, 0))->bits = (intptr_t)counter;
}

void import_count_entry(importer *imp)
{
    ir_function *fn = imp->fn;
    jit_record *record = imp->record = fn->runtime->record(imp->method);
    record->block_counts = fn->runtime->allocate_low(imp->graph.block_count * sizeof *record->block_counts);
    increment(fn, &record->calls);
    ir_unary(fn, IR_HEAT, IR_VOID, ir_pointer(fn, imp->method))->bits = (intptr_t)&record->heat;
}

void import_count_block(importer *imp, uint32_t block_index)
{
    increment(imp->fn, &imp->record->block_counts[block_index]);
}

jit_samples *import_samples(importer *imp)
{
    if (!imp->record)
        return NULL;
    jit_samples *samples = imp->record->samples;
    if (imp->counts) {
        samples = imp->fn->runtime->allocate_low(sizeof *samples);
        samples->il_offset = imp->instruction.offset;
        samples->next = imp->record->samples;
        return imp->record->samples = samples;
    }
    while (samples && samples->il_offset != imp->instruction.offset)
        samples = samples->next;
    return samples;
}

void import_take_sample(ir_function *fn, jit_samples *samples, ir_node *value)
{
    ir_unary(fn, IR_SAMPLE, IR_VOID, value)->bits = (intptr_t)samples;
}
