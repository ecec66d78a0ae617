/* Splits the copying of a large struct into loads and stores of its pieces, where that lets a slot be promoted.
 * The pieces are the fields that are used anywhere along a chain of copies, and larger pieces to fill the gaps. */
#include "jit/passes/passes.h"

enum { WORD_LIMIT = 16, BYTE_LIMIT = WORD_LIMIT * sizeof(void *), PIECE_LIMIT = 24 };

typedef struct layout {
    uint8_t piece_bytes[BYTE_LIMIT]; /* by offset: the size of the piece that starts there, or 0 */
    ir_storage storages[BYTE_LIMIT]; /* by offset: how that piece is stored */
    bool is_covered[BYTE_LIMIT];
    uint32_t piece_count;
    bool stays; /* the slot cannot be split, and stays in memory */
} layout;

typedef struct splitter {
    ir_function *fn;
    layout **layouts; /* by slot; NULL for one that is not copied */
    ir_node_list copies;
    bool has_grown;
} splitter;

/* The source or the destination of a copy. */
typedef struct side {
    layout *layout; /* NULL unless it is in a slot that may be promoted */
    uint32_t offset;
} side;

static const ir_slot *slot_under(const ir_node *address)
{
    if (address->op == IR_ADD && ir_is_constant(address->in[1]))
        address = address->in[0];
    return address->op == IR_SLOT ? address->slot : NULL;
}

static side side_of(const splitter *s, const ir_node *address)
{
    const ir_slot *slot = slot_under(address);
    layout *found = slot ? s->layouts[slot->index] : NULL;
    return found && !found->stays ? (side){found, address->op == IR_ADD ? (uint32_t)address->in[1]->bits : 0}
                                  : (side){0};
}

static void add_piece(splitter *s, layout *to, uint32_t offset, ir_storage storage)
{
    uint32_t size = ir_storage_bytes(s->fn, storage);
    if (to->stays || to->piece_bytes[offset] == size)
        return;
    for (uint32_t i = offset; i < offset + size; i++) {
        to->stays |= to->is_covered[i];
        to->is_covered[i] = true;
    }
    to->piece_bytes[offset] = (uint8_t)size;
    to->storages[offset] = storage;
    to->stays |= ++to->piece_count > PIECE_LIMIT;
    s->has_grown = true;
}

static void note_use(splitter *s, const ir_node *user, uint32_t input)
{
    const ir_node *address = user->in[input];
    side used = side_of(s, address);
    if (!used.layout || (address->op == IR_SLOT && slot_under(user)))
        return;
    uint64_t slot_bytes = slot_under(address)->size_bytes;
    bool is_direct = input == 0 && address->op == IR_SLOT && !user->is_volatile;
    if (user->op == IR_COPY)
        used.layout->stays = (address->op == IR_ADD && (uint64_t)address->in[1]->bits > slot_bytes) ||
                             (uint64_t)used.offset + user->size_bytes > slot_bytes;
    else if (is_direct && (user->op == IR_LOAD || user->op == IR_STORE) &&
             (uint64_t)(uint32_t)user->access.offset + ir_storage_bytes(s->fn, user->storage) <= slot_bytes)
        add_piece(s, used.layout, (uint32_t)user->access.offset, user->storage);
    else
        used.layout->stays = !is_direct || user->op != IR_ZERO || user->size_bytes != slot_bytes;
}

static void share_pieces(splitter *s, const ir_node *copy, uint32_t direction)
{
    side from = side_of(s, copy->in[direction]);
    side to = side_of(s, copy->in[!direction]);
    if (from.layout && from.layout->is_covered[from.offset] && !from.layout->piece_bytes[from.offset])
        from.layout->stays = true;
    for (uint32_t i = 0; from.layout && i < copy->size_bytes; i++) {
        uint32_t size = from.layout->piece_bytes[from.offset + i];
        from.layout->stays |= i + size > copy->size_bytes;
        if (size && to.layout && !from.layout->stays)
            add_piece(s, to.layout, to.offset + i, from.layout->storages[from.offset + i]);
    }
}

static void share_all_pieces(splitter *s)
{
    while (s->has_grown) {
        s->has_grown = false;
        IR_EACH_IN (copy, s->copies) {
            share_pieces(s, copy, 0);
            share_pieces(s, copy, 1);
        }
    }
}

static void fill_gaps(splitter *s, side at, uint32_t size_bytes)
{
    for (uint32_t i = at.offset, end = at.offset + size_bytes; at.layout && i < end; i++) {
        uint32_t room = 0;
        while (i + room < end && !at.layout->is_covered[i + room])
            room++;
        uint32_t size = s->fn->convention->word_bytes;
        while (room > 0 && (size > room || i % size != 0))
            size /= 2;
        if (room >= IR_PACKED_BYTES && size == s->fn->convention->word_bytes)
            add_piece(s, at.layout, i, IR_PACKED_LANES);
        else if (room > 0)
            add_piece(s, at.layout, i, ir_lane_storage(IR_I32, size));
    }
}

/* Everything is loaded before anything is stored, since the two sides may overlap. */
static void split(ir_function *fn, const ir_node *copy, side at)
{
    ir_node *pieces[BYTE_LIMIT];
    const layout *shape = at.layout;
    fn->origin = copy->origin;
    for (uint32_t i = 0; i < copy->size_bytes; i += shape->piece_bytes[at.offset + i])
        pieces[i] = ir_load(fn, shape->storages[at.offset + i], copy->in[1], ir_at((int32_t)i));
    for (uint32_t i = 0; i < copy->size_bytes; i += shape->piece_bytes[at.offset + i])
        ir_store(fn, shape->storages[at.offset + i], copy->in[0], ir_at((int32_t)i), pieces[i]);
}

static void find_copies(splitter *s)
{
    enum { COPY_LIMIT = 100 };
    IR_EACH_BLOCK (block, s->fn) {
        IR_EACH_NODE (node, block) {
            for (uint32_t i = 0; node->op == IR_COPY && i < 2; i++) {
                const ir_slot *slot = slot_under(node->in[i]);
                if (!slot || slot->is_fixed || slot->is_promoted || slot->size_bytes > BYTE_LIMIT)
                    continue;
                if (!s->layouts[slot->index])
                    s->layouts[slot->index] = ARENA_NEW(s->fn->arena, layout);
                if (s->copies.count == 0 || VEC_LAST(&s->copies) != node)
                    VEC_PUSH(s->fn->arena, &s->copies, node);
            }
        }
    }
    if (s->copies.count > COPY_LIMIT)
        s->copies.count = 0;
}

bool pass_split_copies(ir_function *fn)
{
    splitter s = {.fn = fn, .layouts = ARENA_ARRAY(fn->arena, layout *, fn->slots.count)};
    find_copies(&s);
    if (s.copies.count == 0)
        return false;
    IR_EACH_BLOCK (block, fn)
        IR_EACH_IN_BLOCK (user, block)
            for (uint32_t i = 0; i < user->input_count; i++)
                note_use(&s, user, i);
    share_all_pieces(&s);
    IR_EACH_IN (copy, s.copies) {
        for (uint32_t i = 0; i < 2; i++) {
            fill_gaps(&s, side_of(&s, copy->in[i]), copy->size_bytes);
            share_all_pieces(&s);
        }
    }

    bool has_changed = false;
    IR_EACH_BLOCK (block, fn) {
        ir_node_list old = ir_reopen_block(fn, block);
        IR_EACH_IN (node, old) {
            side at = node->op == IR_COPY ? side_of(&s, node->in[0]) : (side){0};
            at = node->op == IR_COPY && !at.layout ? side_of(&s, node->in[1]) : at;
            if (at.layout)
                split(fn, node, at);
            else
                ir_append(fn, node);
            has_changed |= at.layout != NULL;
        }
    }
    return has_changed;
}
