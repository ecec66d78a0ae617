/* A placed call as JSON. docs/calling-conventions.md describes the members. */
#include "base/json.h"
#include "explain/calls/views.h"

#include <inttypes.h>

static void add_pieces(buffer *out, const char *key, const call_side *side, abi_c_location location)
{
    json_open_member(out, key, "[");
    if (location.route == ABI_IN_X87)
        buffer_add_text(out, "{\"register\": \"ST0\"}");
    for (const abi_c_piece *piece = location.pieces; piece < location.pieces + location.piece_count; piece++) {
        json_open_object(out);
        if (piece->location.reg == ABI_NO_REGISTER) {
            json_number_member(out, "stack_offset", piece->location.stack_offset);
            json_number_member(out, "frame_offset", frame_offset(side, piece->location));
        } else {
            json_string_member(out, "register", abi_register_name(piece->location.reg, piece->size_bytes));
        }
        json_number_member(out, "offset", piece->offset);
        json_number_member(out, "size", piece->size_bytes);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
}

static void add_item_members(arena *a, buffer *out, const call_side *side, const abi_item *item,
                             abi_c_location location)
{
    abi_c_type type = item->types[side->architecture];
    json_string_member(out, "type", item->type_text);
    json_string_member(out, "name", item->name);
    json_number_member(out, "size", type.size_bytes);
    if (type.kind == RT_STRUCT)
        json_string_member(out, "class", psabi_class(a, type, location));
    if (item->is_number)
        json_string_member(out, "bits",
                           arena_printf(a, "%016" PRIx64, item->bits) + 2 * (sizeof item->bits - type.size_bytes));
    if (item->string)
        json_string_member(out, "string", item->string);
}

static void add_printout(buffer *out, const abi_printout *printout)
{
    json_open_member(out, "conversions", "[");
    VEC_EACH (reading, &printout->readings) {
        json_open_object(out);
        json_string_member(out, "conversion", reading->conversion);
        json_string_member(out, "wants", reading->wanted);
        json_string_member(out, "looks_in", reading->location);
        json_string_member(out, "finds", reading->found);
        json_bool_member(out, "matches", reading->is_sound);
        json_string_member(out, "prints", reading->printed);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
    json_string_member(out, "prints", printout->text);
}

static void add_code(arena *a, buffer *out, const char *code)
{
    json_open_member(out, "code", "[");
    for (; *code; code = strchr(code, '\n') + 1) {
        json_next_item(out);
        json_add_string(out, arena_copy_text(a, code, strcspn(code, "\n")));
    }
    buffer_add_u8(out, ']');
}

static void add_side(arena *a, buffer *out, const abi_prototype *prototype, const call_side *side)
{
    json_open_member(out, side->architecture == ABI_IA_32 ? "x86" : "x86-64", "{");
    json_open_member(out, "arguments", "[");
    for (uint32_t i = 0; i < prototype->arguments.count; i++) {
        json_open_object(out);
        add_item_members(a, out, side, &prototype->arguments.items[i], side->locations[i]);
        add_pieces(out, "places", side, side->locations[i]);
        buffer_add_u8(out, '}');
    }
    buffer_add_u8(out, ']');
    json_open_member(out, "result", "{");
    add_item_members(a, out, side, &prototype->result, side->call.result);
    add_pieces(out, abi_c_is_in_memory(side->call.result) ? "hidden_pointer" : "places", side, side->call.result);
    buffer_add_u8(out, '}');
    if (prototype->is_variadic && side->architecture == ABI_X86_64)
        json_number_member(out, "al", side->call.placer.used[1]);
    json_number_member(out, "stack_bytes", side->call.placer.stack_bytes);
    json_number_member(out, "stack_alignment", ABI_STACK_ALIGNMENT);
    json_number_member(out, "callee_pops", abi_c_popped_bytes(&side->call, prototype->is_stdcall));
    if (side->has_format)
        add_printout(out, &side->printout);
    if (side->code)
        add_code(a, out, side->code);
    buffer_add_u8(out, '}');
}

void print_call_json(arena *a, buffer *out, const placed_call *call)
{
    json_next_item(out);
    buffer_add_text(out, "\n{");
    json_string_member(out, "name", call->prototype.name);
    json_string_member(out, "signature", call->prototype.title);
    json_string_member(out, "context", call->context);
    ABI_EACH_ARCHITECTURE (architecture)
        add_side(a, out, &call->prototype, &call->sides[architecture]);
    buffer_add_u8(out, '}');
}
