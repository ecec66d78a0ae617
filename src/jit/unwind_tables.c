#include "jit/unwind_tables.h"

uint32_t unwind_origin_number(unwind_builder *b, ir_origin *origin)
{
    if (origin && !origin->output_number) {
        jit_origin entry = {origin->method, origin->il_offset, unwind_origin_number(b, origin->caller),
                            origin->is_probe};
        VEC_PUSH(b->arena, &b->origins, entry);
        origin->output_number = b->origins.count;
    }
    return origin ? origin->output_number : 0;
}

static ir_region *first_kept(ir_region *region)
{
    while (region && region->is_removed)
        region = region->outer;
    return region;
}

static uint32_t clause_number(unwind_builder *b, ir_region *innermost)
{
    innermost = first_kept(innermost);
    for (ir_region *region = innermost; region && !region->output_number; region = region->outer) {
        region->outer = first_kept(region->outer);
        uint32_t outer_number = !region->outer                 ? 0
                                : region->outer->output_number ? region->outer->output_number
                                                               : b->clauses.count + 2;
        VEC_PUSH(b->arena, &b->clauses,
                 (jit_clause){.kind = region->kind,
                              .outer_number = outer_number,
                              .caught_type = region->caught_type,
                              .assembly = region->assembly,
                              .caller_number = unwind_origin_number(b, region->call_site)});
        VEC_PUSH(b->arena, &b->regions, region);
        region->output_number = b->clauses.count;
    }
    return innermost ? innermost->output_number : 0;
}

void unwind_note_site(unwind_builder *b, uint32_t code_offset, ir_origin *origin)
{
    jit_site site = {code_offset, unwind_origin_number(b, origin), clause_number(b, origin->region)};
    if (b->sites.count == 0 || VEC_LAST(&b->sites).origin_number != site.origin_number)
        VEC_PUSH(b->arena, &b->sites, site);
}

void unwind_finish(const unwind_builder *b, jit_unwind_info *info)
{
    for (uint32_t i = 0; i < b->regions.count; i++)
        if (b->regions.items[i]->probes)
            b->regions.items[i]->probes->frame_offset = b->clauses.items[i].landing_offset;
    *info = (jit_unwind_info){.sites = b->sites.items,
                              .origins = b->origins.items,
                              .clauses = b->clauses.items,
                              .site_count = b->sites.count,
                              .origin_count = b->origins.count,
                              .clause_count = b->clauses.count};
}
