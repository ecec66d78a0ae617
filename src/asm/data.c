/* Data in the image, and what points into it: fields, other data and v-table fix-ups (II.15.5.1 and II.16.3). */
#include "asm/grammar.h"

/* A repeat count may not make the data larger than this. */
enum { MAX_DATA_BYTES = 1 << 26 };

uint32_t parse_data_label(assembler *as)
{
    const char *at = here(as);
    symbol *name = parse_name(as, "a data label");
    if (!name->data_label) {
        VEC_PUSH(&as->arena, &as->data_labels,
                 (data_label){.name = name, .first_use = at, .is_defined = is_broken(as)});
        name->data_label = as->data_labels.count;
    }
    return name->data_label - 1;
}

static uint32_t pointer_bytes(assembler *as)
{
    return settle_machine(as) ? 8 : 4;
}

/* type ['(' value ')'] ['[' count ']'] */
static void parse_repeated_item(assembler *as, element_type type)
{
    size_t start = as->bytes.size;
    uint32_t size = element_fixed_size(type);
    if (accept(as, '(')) {
        parse_scalar(as, type, false);
        expect(as, ')');
    } else {
        buffer_add_zeros(&as->bytes, size);
    }
    size_t used = start + as->module.data[DATA_WRITABLE].size + as->module.data[DATA_READ_ONLY].size;
    uint32_t room = used < MAX_DATA_BYTES ? (uint32_t)(MAX_DATA_BYTES - used) : 0;
    const char *count_at = here(as);
    uint32_t count = is_at(as, '[') ? parse_index(as, room / size, "the count of items") : 1;
    if (!count && is_as_ilasm(as))
        asm_error(as, count_at, "the count of items cannot be 0");
    uint64_t value = 0;
    memcpy(&value, as->bytes.bytes + start, size);
    as->bytes.size = start;
    if (!value)
        buffer_add_zeros(&as->bytes, (size_t)count * size);
    for (; value && count > 0; count--)
        buffer_add_number(&as->bytes, value, size);
}

/* '&' '(' label ')' | 'bytearray' '(' bytes ')' | 'char' '*' '(' string ')' | a repeated item */
static void parse_data_item(assembler *as)
{
    if (accept(as, '&')) {
        expect(as, '(');
        data_pointer pointer = {(uint32_t)as->bytes.size, parse_data_label(as)};
        VEC_PUSH(&as->module.arena, &as->module.pointers, pointer);
        buffer_add_zeros(&as->bytes, pointer_bytes(as));
        expect(as, ')');
        return;
    }
    if (accept_word(as, KW_BYTEARRAY)) {
        parse_hex_bytes(as, '(', ')');
        return;
    }
    element_type type = accept_element(as);
    if (type == ELEMENT_CHAR && accept(as, '*')) {
        expect(as, '(');
        add_utf16(as, parse_string(as));
        buffer_add_u16(&as->bytes, 0);
        expect(as, ')');
    } else if (element_fixed_size(type)) {
        parse_repeated_item(as, type);
    } else {
        expected(as, "data, such as int32(1), bytearray (01 02) or char*(\"text\")");
    }
}

static bool accept_section_word(assembler *as, keyword word)
{
    return is_at_word(as, word) && peek(as)->kind != '=' && accept_word(as, word);
}

/* A field's data must be aligned at least to the .pack of its type, by Microsoft's addendum to ECMA-335. */
static uint32_t least_alignment(const assembler *as, md_token field)
{
    const module *m = &as->module;
    cursor c = cursor_at(heap_blob(&m->signatures, field ? *module_cell(m, COLUMN_FIELD_SIGNATURE, field) : 0), 1);
    signature_skip_modifiers(&c);
    md_token type = cursor_u8(&c) == ELEMENT_VALUETYPE ? cursor_type_token(&c) : 0;
    md_token layout = token_table(type) == TABLE_TYPE_DEF ? class_of(as, type)->layout : 0;
    return layout ? module_packing(m, layout) : 1;
}

/* Data is aligned for the widest items that could fill it. A label with no data marks a position inside other data. */
static uint32_t data_alignment(const assembler *as, size_t size_bytes, md_token field)
{
    uint32_t natural = 1U << __builtin_ctzll(size_bytes | 8), least = least_alignment(as, field);
    return !size_bytes ? 1 : natural > least ? natural : least;
}

/* ['tls' | 'cil'] [label '='] (item | '{' item {',' item} '}') */
void parse_data(assembler *as)
{
    module *m = &as->module;
    const char *at = here(as);
    if (accept_section_word(as, KW_TLS))
        asm_report_divergence(
            as, at,
            "ilk does not implement '.data tls', so all threads would share this data; use ThreadStaticAttribute");
    data_section section = accept_section_word(as, KW_CIL) ? DATA_READ_ONLY : DATA_WRITABLE;
    at = here(as);
    bool has_label = is_at(as, TOKEN_NAME) && peek(as)->kind == '=';
    uint32_t label_index = has_label ? parse_data_label(as) : 0;
    accept(as, '=');

    uint32_t first_pointer = m->pointers.count;
    bool is_list = accept(as, '{');
    do
        parse_data_item(as);
    while (is_list && accept(as, ','));
    if (is_list)
        expect(as, '}');

    /* Data without a label follows on without a gap. */
    buffer *out = &m->data[section];
    if (has_label) {
        data_label *defined = &as->data_labels.items[label_index];
        if (defined->is_defined)
            asm_error(as, at, "the data label '%s' is defined a second time", defined->name->text);
        buffer_align(out, data_alignment(as, as->bytes.size, defined->field));
        defined->is_defined = true;
        defined->address = data_address_make(section, out->size);
    }
    for (uint32_t i = first_pointer; i < m->pointers.count; i++)
        m->pointers.items[i].at = data_address_make(section, out->size + m->pointers.items[i].at);
    buffer_add(out, as->bytes.bytes, as->bytes.size);
    as->bytes.size = 0;
}

/* ['[' count ']'] {attribute} 'at' label */
void parse_vtable_fixup(assembler *as)
{
    vtable_fixup fixup = {.slot_count =
                              (uint16_t)(is_at(as, '[') ? parse_index(as, UINT16_MAX, "the count of slots") : 1)};
    fixup.flags = (uint16_t)parse_flags(as, vtable_fixup_words);
    if (!(fixup.flags & VTABLE_FIXUP_64_BIT))
        fixup.flags |= VTABLE_FIXUP_32_BIT;
    expect_word(as, KW_AT);
    fixup.slots = parse_data_label(as);
    VEC_PUSH(&as->module.arena, &as->module.vtable_fixups, fixup);
}

/* fix-up ':' slot */
void parse_vtable_entry(assembler *as, md_token method)
{
    vtable_use use = {.at = here(as), .method = method};
    use.fixup = (uint32_t)parse_in_range(as, 1, UINT16_MAX, "the number of a .vtfixup");
    expect(as, ':');
    use.slot = (uint32_t)parse_in_range(as, 1, UINT16_MAX, "the number of a slot");
    if (!is_broken(as))
        VEC_PUSH(&as->arena, &as->vtable_uses, use);
}

static win32_id parse_win32_id(assembler *as)
{
    if (is_at(as, TOKEN_INTEGER))
        return (win32_id){.number = (uint32_t)parse_in_range(as, 0, INT32_MAX, "a resource's number")};
    if (accept_word(as, KW_BYTEARRAY))
        parse_hex_bytes(as, '(', ')');
    else
        add_utf16(as, parse_string(as));
    buffer_align(&as->bytes, 2);
    return (win32_id){.name = take_bytes(as, &as->module.arena, 0)};
}

/* type name language '=' '(' bytes ')', where each of the three is a number or a string */
void parse_win32_resource(assembler *as)
{
    win32_resource resource;
    for (size_t level = 0; level < WIN32_ID_LEVELS; level++)
        resource.ids[level] = parse_win32_id(as);
    expect(as, '=');
    parse_hex_bytes(as, '(', ')');
    resource.contents = take_bytes(as, &as->module.arena, 0);
    VEC_PUSH(&as->module.arena, &as->module.win32_resources, resource);
}

static void place_vtable_entry(assembler *as, const vtable_use *use)
{
    module *m = &as->module;
    if (use->fixup > m->vtable_fixups.count || use->slot > m->vtable_fixups.items[use->fixup - 1].slot_count) {
        asm_warning(as, use->at, "no .vtfixup has this slot, so the .vtentry is ignored");
        return;
    }
    vtable_fixup fixup = m->vtable_fixups.items[use->fixup - 1];
    data_section section = (data_section)(fixup.slots % DATA_SECTION_COUNT);
    size_t offset = fixup.slots / DATA_SECTION_COUNT + (use->slot - 1) * (fixup.flags & VTABLE_FIXUP_64_BIT ? 8 : 4);
    if (offset + sizeof(md_token) > m->data[section].size)
        asm_error(as, use->at, "the .data of this slot's .vtfixup is too small to hold it");
    VEC_PUSH(&m->arena, &m->vtable_entries, (vtable_entry){data_address_make(section, offset), use->method});
}

static void check_data_label(assembler *as, const data_label *used)
{
    if (used->is_defined) {
        uint32_t alignment = least_alignment(as, used->field);
        if (used->address / DATA_SECTION_COUNT % alignment)
            asm_warning(as, used->first_use,
                        "the data '%s' is not aligned to the .pack %u of its field's type; declare it after both",
                        used->name->text, alignment);
        /* Even a label of no data needs a section to be in. */
        buffer *section = &as->module.data[used->address % DATA_SECTION_COUNT];
        buffer_add_zeros(section, section->size == used->address / DATA_SECTION_COUNT);
        return;
    }
    spelling_guess guess = {.misspelt = used->name->text};
    for (uint32_t i = 0; wants_guesses(as) && i < as->data_labels.count; i++)
        if (as->data_labels.items[i].is_defined)
            guess_offer(&guess, as->data_labels.items[i].name->text);
    asm_error(as, used->first_use, "no .data has the label '%s'%s", used->name->text, guess_text(as, &guess));
}

void finish_data(assembler *as)
{
    module *m = &as->module;
    const data_label *labels = as->data_labels.items;
    VEC_EACH (used, &as->data_labels)
        check_data_label(as, used);
    for (uint32_t row = 1; row <= m->md.row_counts[TABLE_FIELD_RVA]; row++) {
        uint32_t *cell = module_cell(m, COLUMN_FIELD_RVA_RVA, row);
        *cell = labels[*cell].address;
    }
    VEC_EACH (pointer, &m->pointers) {
        pointer->target = labels[pointer->target].address;
        if (pointer->at / DATA_SECTION_COUNT + pointer_bytes(as) > m->data[pointer->at % DATA_SECTION_COUNT].size)
            asm_error(as, NULL, "a 64-bit .machine or .imagebase must come before any .data that holds an address");
    }
    VEC_EACH (fixup, &m->vtable_fixups)
        fixup->slots = labels[fixup->slots].address;
    VEC_EACH (use, &as->vtable_uses)
        place_vtable_entry(as, use);
}
