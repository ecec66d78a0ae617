/* Remembers where each definition and instruction stands in the sources. */
#include "asm/review.h"

#include "asm/assembler.h"

void note_definition(assembler *as, md_token token, const char *at)
{
    if (as->reviewer.review)
        VEC_PUSH(&as->arena, &as->places, (source_place){.token = token, .at = at});
}

void note_instructions(assembler *as)
{
    const method_code *code = &as->code;
    if (!as->reviewer.review)
        return;
    source_place *place = &VEC_LAST(&as->places);
    place->instruction_count = code->instructions.count;
    place->offsets = arena_allocate_raw(&as->arena, code->instructions.count, sizeof *place->offsets);
    place->instructions = arena_allocate_raw(&as->arena, code->instructions.count, sizeof *place->instructions);
    for (uint32_t i = 0; i < code->instructions.count; i++) {
        place->offsets[i] = code->instructions.items[i].offset;
        place->instructions[i] = code->instructions.items[i].at;
    }
}

static md_token written_token(const assembler *as, const source_place *place)
{
    return token_make(token_table(place->token), module_links(&as->module, place->token)->written_row);
}

static const char *locate_instruction(const source_place *place, uint32_t il_offset)
{
    uint32_t first = 0;
    for (uint32_t end = place->instruction_count; end - first > 1;) {
        uint32_t middle = first + (end - first) / 2;
        *(place->offsets[middle] <= il_offset ? &first : &end) = middle;
    }
    return place->instructions[first];
}

/* Most sources have nothing to report, so the index is built only when it is first needed. */
static const char *locate(assembler *as, md_token token, uint32_t il_offset)
{
    for (uint32_t i = as->place_index.count; i < as->places.count; i++)
        hash_insert(&as->arena, &as->place_index, hash_mix(0, written_token(as, &as->places.items[i])), i);
    HASH_EACH_MATCH (probe, &as->place_index, hash_mix(0, token)) {
        const source_place *place = &as->places.items[probe.index];
        if (written_token(as, place) == token)
            return il_offset == UINT32_MAX || !place->instruction_count ? place->at
                                                                        : locate_instruction(place, il_offset);
    }
    return NULL;
}

uint32_t asm_line_in_source(assembler *as, uint32_t token, uint32_t il_offset)
{
    const char *at = locate(as, token, il_offset);
    return file_of(as, at) ? line_of(as, at) : 0;
}

void asm_report_finding(assembler *as, ilk_severity severity, uint32_t token, uint32_t il_offset, const char *text)
{
    const char *at = locate(as, token, il_offset);
    if (severity == ILK_ERROR)
        asm_invalid(as, at, "%s", text);
    else
        asm_report(as, severity, at, "%s", text);
}

bool begin_review(assembler *as)
{
    uint32_t estimated_errors = 0;
    VEC_EACH (m, &as->messages)
        estimated_errors += m->is_estimate && m->severity == ILK_ERROR;
    if (!as->reviewer.review || as->error_count > estimated_errors)
        return false;
    uint32_t kept = 0;
    VEC_EACH (m, &as->messages)
        if (!m->is_estimate)
            as->messages.items[kept++] = *m;
    as->messages.count = kept;
    as->error_count = 0;
    return true;
}
