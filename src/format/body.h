/* Method bodies: the header, the code and the exception clauses (ECMA-335 II.25.4). */
#ifndef ILK_FORMAT_BODY_H
#define ILK_FORMAT_BODY_H

#include "base/arena.h"
#include "base/buffer.h"
#include "format/image.h"

typedef enum clause_kind { CLAUSE_CATCH = 0, CLAUSE_FILTER = 1, CLAUSE_FINALLY = 2, CLAUSE_FAULT = 4 } clause_kind;

/* Ranges are IL offsets; each end is the first offset past its range. */
typedef struct exception_clause {
    clause_kind kind;
    uint32_t try_start, try_end;
    uint32_t handler_start, handler_end;
    union {
        md_token catch_type;
        uint32_t filter_start; /* the filter ends where the handler starts */
    };
} exception_clause;

typedef struct method_body {
    byte_span code;
    uint32_t max_stack;
    bool init_locals;
    md_token locals; /* a StandAloneSig, or 0 */
    uint32_t clause_count;
    exception_clause *clauses; /* inner ones come first */
} method_body;

/* Whether a method with these flags must have a body in IL. */
static inline bool method_needs_il(uint32_t flags, uint32_t impl_flags)
{
    return !(flags & (METHOD_ATTR_ABSTRACT | METHOD_ATTR_PINVOKE)) &&
           !(impl_flags & (METHOD_IMPL_CODE_TYPE_MASK | METHOD_IMPL_INTERNAL_CALL | METHOD_IMPL_FORWARD_REF |
                           METHOD_IMPL_UNMANAGED));
}

/* Decodes the body that starts `bytes`, with its clauses in `a`. Returns NULL, or a constant phrase that says what is
 * wrong. The clauses' ranges are as the file gives them: they are not checked against the code. */
const char *method_body_decode(arena *a, byte_span bytes, method_body *out);

/* Decodes the body of a MethodDef row, whose RVA must not be 0. */
static inline const char *image_method_body(arena *a, const image *img, uint32_t method_row, method_body *out)
{
    return method_body_decode(a, image_at_rva(img, image_cell(img, COLUMN_METHOD_DEF_RVA, method_row)), out);
}

/* Appends the body in its smallest encoding, aligned as that needs, and returns where in `out` it starts. */
uint32_t method_body_encode(buffer *out, const method_body *body);

#endif
