/* Emits the profiling code that jit/profile.h describes, and estimates from the counts how often each block has run. */
#include "jit/import/importer.h"

void import_count_entry(importer *imp)
{
    ir_function *fn = imp->fn;
    jit_record *record = imp->record = fn->runtime->record(imp->method);
    if (!record->block_counts) {
        record->heat = record->first_heat = -JIT_HOT_CALLS;
        record->block_count = imp->graph.block_count;
        record->block_counts =
            record->block_count <= COUNT_OF(record->few_counts)
                ? record->few_counts
                : fn->runtime->allocate_low(imp->method->unit, record->block_count * sizeof *record->block_counts);
    }
    fn->counted_record = record;
}

void import_count_block(importer *imp, uint32_t block_index)
{
    imp->fn->current->counter = &imp->record->block_counts[block_index];
}

static uint32_t loop_entries(const jit_record *record, uint32_t block_index)
{
    return block_index > 0 ? record->block_counts[block_index - 1] : jit_call_count(record);
}

void import_note_hot_loop(importer *imp, uint32_t block_index)
{
    jit_record *record = imp->record;
    if (!record)
        return;
    record->has_unseen_loop = false;
    for (uint32_t i = 0; i < imp->graph.block_count; i++)
        record->has_unseen_loop |= imp->graph.blocks[i].loop_end && record->block_counts[i] == 0;
    if (!record->entries_when_hot)
        record->entries_when_hot = imp->fn->runtime->allocate_low(
            imp->method->unit, imp->graph.block_count * sizeof *record->entries_when_hot);
    if (!record->entries_when_hot[block_index])
        record->entries_when_hot[block_index] = loop_entries(record, block_index);
}

/* An optimised loop is assumed to keep the trip count that it had while it was being counted. */
float import_estimated_count(const importer *imp, uint32_t block_index)
{
    const jit_record *record = imp->record;
    const flow_block *blocks = imp->graph.blocks;
    float count = (float)record->block_counts[block_index];
    uint32_t loops_left = record->entries_when_hot ? blocks[block_index].loop_depth : 0;
    for (uint32_t i = block_index; loops_left > 0; i--) {
        if (blocks[i].loop_end <= blocks[block_index].start)
            continue;
        loops_left--;
        if (record->entries_when_hot[i])
            count *= (float)loop_entries(record, i) / (float)record->entries_when_hot[i];
    }
    return count;
}

/* Bodies that are inlined through the same chain of methods share a counter. */
static jit_miss_counter *miss_counter_for(ir_function *fn, const ir_origin *origin)
{
    jit_miss_counter *caller = origin->caller ? miss_counter_for(fn, origin->caller) : NULL;
    for (jit_miss_counter *known = fn->miss_counters; known; known = known->next)
        if (known->method == origin->method && known->caller == caller)
            return known;
    jit_miss_counter *added = fn->runtime->allocate_low(fn->request->method->unit, sizeof *added);
    *added = (jit_miss_counter){.method = origin->method, .caller = caller, .next = fn->miss_counters};
    return fn->miss_counters = added;
}

void import_count_guard_miss(ir_function *fn)
{
    if (fn->request->counts_misses)
        fn->current->counter = &miss_counter_for(fn, fn->origin)->count;
}

void import_count_if_unseen(importer *imp, uint32_t block_index)
{
    const flow_block *block = &imp->graph.blocks[block_index];
    ir_block *current = imp->fn->current;
    if (imp->record->block_counts[block_index] > 0 || current->frequency == 0 || block->handler_clause != FLOW_NONE)
        return;
    bool starts_path = false;
    VEC_EACH (from, &current->predecessors)
        starts_path |= (*from)->frequency > 100 * current->frequency;
    if (starts_path)
        import_count_guard_miss(imp->fn);
}

jit_samples *import_samples(importer *imp)
{
    if (!imp->record)
        return NULL;
    jit_samples *samples = imp->record->samples;
    if (imp->counts) {
        samples = imp->fn->runtime->allocate_low(imp->method->unit, sizeof *samples);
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
