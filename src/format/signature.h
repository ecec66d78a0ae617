/* Building signatures, and walking over them without giving them meaning (ECMA-335 II.23.2). */
#ifndef ILK_FORMAT_SIGNATURE_H
#define ILK_FORMAT_SIGNATURE_H

#include "base/buffer.h"
#include "format/flags.h"
#include "format/tables.h"

enum {
    COMPRESSED_MAX = 0x1FFFFFFF,
    COMPRESSED_SIGNED_MAX = 0x0FFFFFFF,
    SIGNATURE_MAX_DEPTH = 1000, /* of types within types */
};

static inline byte_span buffer_span(const buffer *b, size_t start)
{
    return b->size > start ? (byte_span){b->bytes + start, (uint32_t)(b->size - start)} : (byte_span){0};
}

void buffer_add_wide_compressed(buffer *out, uint32_t value);

static inline void buffer_add_compressed(buffer *out, uint32_t value)
{
    if (value < 0x80)
        buffer_add_u8(out, (uint8_t)value);
    else
        buffer_add_wide_compressed(out, value);
}

void buffer_add_compressed_signed(buffer *out, int32_t value);

static inline void buffer_add_counted(buffer *out, byte_span bytes)
{
    buffer_add_compressed(out, bytes.size);
    buffer_add(out, bytes.bytes, bytes.size);
}

static inline void buffer_add_type_token(buffer *out, md_token type)
{
    buffer_add_compressed(out, coded_index_encode(CODED_TYPE_DEF_OR_REF, type));
}

/* The size of a type from ELEMENT_BOOLEAN to ELEMENT_R8; 0 for any other. */
uint32_t element_fixed_size(element_type type);

/* Steps over the custom modifiers that open a type. */
void signature_skip_modifiers(cursor *c);
/* Steps over one type, and a sentinel before it. */
void signature_skip_type(cursor *c);

/* What opens the signature of a method or property. */
typedef struct signature_head {
    uint8_t header;
    uint32_t generic_count, param_count;
} signature_head;

/* Leaves the cursor at the return type. */
signature_head signature_read_head(cursor *c);

/* What a call through a method signature does to the stack; `pops` counts `this`. */
typedef struct call_effect {
    uint32_t pops;
    bool has_this, returns_value;
} call_effect;

call_effect signature_call_effect(byte_span signature);

typedef struct token_mapper {
    md_token (*map)(const void *context, md_token token);
    const void *context;
} token_mapper;

/* Appends a copy of a signature, or with `is_type` of a bare type, in which each token has been mapped. */
void signature_map_tokens(buffer *out, byte_span signature, bool is_type, token_mapper mapper);

/* The type arguments of a class and of a method. Each span holds types one after another, as a signature does. */
typedef struct generic_arguments {
    byte_span of_class, of_method;
} generic_arguments;

/* Steps over one type, and appends a copy in which each generic parameter that has an argument is replaced by it. */
void signature_substitute(buffer *out, cursor *c, generic_arguments arguments);

#endif
