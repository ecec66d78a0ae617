/* What first-tier code counts for the optimising tier. Threads may lose each other's counts, which does no harm. */
#include "jit/import/importer.h"

static ir_node *increment(ir_function *fn, uint32_t *counter)
{
    const ir_access access = {0, IR_ALIAS_ANY};
    ir_node *address = ir_pointer(fn, counter);
    ir_node *count = ir_binary_with(fn, IR_ADD, ir_load(fn, IR_INT32, address, access), 1);
    ir_store(fn, IR_INT32, address, access, count);
    return count;
}

void import_count_entry(importer *imp)
{
    ir_function *fn = imp->fn;
    jit_record *record = imp->record = fn->runtime->record(imp->method);
    record->block_counts = fn->runtime->allocate_low(imp->graph.block_count * sizeof *record->block_counts);
    ir_node *is_hot = ir_compare_with(fn, IR_EQ, increment(fn, &record->heat), JIT_HOT_CALLS);
    import_rare_helper(fn, is_hot, JIT_OPTIMIZE, ir_pointer(fn, imp->method), NULL);
    increment(fn, &record->calls);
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
    ir_node *turn = ir_binary_with(fn, IR_ADD, increment(fn, &samples->taken), -1);
    ir_node *index = ir_resize(fn, fn->word, true, ir_binary_with(fn, IR_AND, turn, JIT_SAMPLE_COUNT - 1));
    ir_node *place = ir_binary(fn, IR_ADD, ir_pointer(fn, samples->values),
                               ir_binary_with(fn, IR_MUL, index, sizeof *samples->values));
    ir_store(fn, IR_INT32, place, (ir_access){0, IR_ALIAS_ANY}, value);
}
