/* A bump allocator whose blocks are all released together. A zeroed `arena` is empty and ready. Not thread-safe. */
#ifndef ILK_BASE_ARENA_H
#define ILK_BASE_ARENA_H

#include "base/memory.h"

#include <stdarg.h>
#include <string.h>

typedef struct arena_chunk arena_chunk;

/* Supplies an arena's chunks, in place of the C heap. */
typedef struct arena_source {
    /* Returns at least `*size_bytes`, aligned to 16, and sets that to how many there are. */
    void *(*take)(struct arena_source *source, size_t *size_bytes);
    void (*give_back)(void *chunk);
} arena_source;

typedef struct arena {
    uint8_t *cursor;
    size_t left_bytes;
    arena_chunk *chunks;  /* newest first */
    arena_source *source; /* or NULL */
} arena;

enum { ARENA_ALIGNMENT = 8 };

/* Under AddressSanitizer only the blocks of a chunk may be touched, and they lie apart, so that overruns are caught. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
enum { ARENA_GAP_BYTES = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size_bytes) (void)0
#define ASAN_UNPOISON_MEMORY_REGION(start, size_bytes) (void)0
enum { ARENA_GAP_BYTES = 0 };
#endif

void arena_add_chunk(arena *a, size_t needed_bytes);

/* Returns a block that is not zeroed. */
static inline __attribute__((returns_nonnull)) void *arena_allocate_raw(arena *a, size_t count, size_t item_bytes)
{
    size_t size_bytes;
    if (__builtin_mul_overflow(count, item_bytes, &size_bytes) || size_bytes > PTRDIFF_MAX)
        memory_exhausted();
    size_bytes = align_up(size_bytes, ARENA_ALIGNMENT) + ARENA_GAP_BYTES;
    if (size_bytes >= a->left_bytes)
        arena_add_chunk(a, size_bytes);
    void *block = a->cursor;
    a->cursor += size_bytes;
    a->left_bytes -= size_bytes;
    ASAN_UNPOISON_MEMORY_REGION(block, count * item_bytes);
    return block;
}

/* Returns a zeroed block. */
static inline __attribute__((returns_nonnull)) void *arena_allocate(arena *a, size_t count, size_t item_bytes)
{
    return memset(arena_allocate_raw(a, count, item_bytes), 0, count * item_bytes);
}

#define ARENA_NEW(a, type) ((type *)arena_allocate(a, 1, sizeof(type)))
#define ARENA_ARRAY(a, type, count) ((type *)arena_allocate(a, count, sizeof(type)))

void *arena_copy(arena *a, const void *bytes, size_t size_bytes);
/* Copies `length` characters and adds a NUL. */
char *arena_copy_text(arena *a, const char *text, size_t length);
char *arena_printf(arena *a, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(arena *a, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/* Releases every block but keeps the newest chunk for reuse. */
void arena_reset(arena *a);
void arena_free(arena *a);

#endif
