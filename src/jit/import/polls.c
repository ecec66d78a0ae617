/* Polls, at which compiled code lets the runtime throw a stack overflow, or abort or suspend the thread: see
 * jit_polls. */
#include "jit/import/importer.h"

void import_poll(importer *imp, jit_polls needed)
{
    ir_function *fn = imp->fn;
    if (imp->polls < needed)
        return;
    ir_node *limit = import_thread_word(fn, fn->runtime->stack_limit_cell());
    ir_node *frame = ir_new_slot(fn, fn->convention->word_bytes)->address;
    import_rare_helper(fn, ir_compare(fn, IR_ULT, frame, limit), JIT_POLL, limit, NULL);
}

/* An abort is put off while the code is in a handler, so this poll is given the IL offset of the try block's start. */
void import_poll_after_handler(importer *imp, uint32_t clause_index, ir_region *region)
{
    if (imp->polls != JIT_POLLS_THROUGHOUT)
        return;
    ir_origin *origin = imp->fn->origin;
    import_set_origin(imp, imp->body->clauses[clause_index].try_start, region);
    import_poll(imp, JIT_POLLS_THROUGHOUT);
    imp->fn->origin = origin;
}

static bool is_in_handler(const rt_clause *clause, uint32_t offset)
{
    return offset >= clause->handler_start && offset < clause->handler_end;
}

void import_poll_on_leaving(importer *imp, const flow_block *source, uint32_t target)
{
    for (uint32_t i = imp->body->clause_count; imp->polls == JIT_POLLS_THROUGHOUT && i-- > 0;) {
        const rt_clause *clause = &imp->body->clauses[i];
        if (is_in_handler(clause, source->start) && !is_in_handler(clause, target)) {
            import_poll_after_handler(imp, i, import_region_of_block(imp, source));
            return;
        }
    }
}
