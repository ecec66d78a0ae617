#include "base/arena.h"

#include "base/buffer.h"

struct arena_chunk {
    arena_chunk *older;
    size_t size_bytes;
    uint8_t bytes[];
};

/* Chunks double between these sizes, so a small arena stays small and a large one rarely calls malloc. */
enum { FIRST_CHUNK_BYTES = 16 * 1024, LARGEST_CHUNK_BYTES = 4 * 1024 * 1024 };

void arena_add_chunk(arena *a, size_t needed_bytes)
{
    size_t size_bytes = a->chunks ? a->chunks->size_bytes * 2 : FIRST_CHUNK_BYTES;
    if (size_bytes > LARGEST_CHUNK_BYTES)
        size_bytes = LARGEST_CHUNK_BYTES;
    if (size_bytes < needed_bytes)
        size_bytes = needed_bytes;

    arena_chunk *chunk = memory_resize(NULL, 1, sizeof *chunk + size_bytes);
    chunk->older = a->chunks;
    chunk->size_bytes = size_bytes;
    *a = (arena){.cursor = chunk->bytes, .left_bytes = size_bytes, .chunks = chunk};
    ASAN_POISON_MEMORY_REGION(a->cursor, a->left_bytes);
}

void *arena_copy(arena *a, const void *bytes, size_t size_bytes)
{
    void *copy = arena_allocate_raw(a, size_bytes, 1);
    return size_bytes ? memcpy(copy, bytes, size_bytes) : copy;
}

char *arena_copy_text(arena *a, const char *text, size_t length)
{
    char *copy = arena_allocate_raw(a, length + 1, 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vprintf(arena *a, const char *format, va_list arguments)
{
    buffer text = {0};
    buffer_vprintf(&text, format, arguments);
    return take_text(a, &text);
}

char *arena_printf(arena *a, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(a, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks(arena_chunk *chunk)
{
    while (chunk) {
        arena_chunk *older = chunk->older;
        memory_free(chunk);
        chunk = older;
    }
}

void arena_reset(arena *a)
{
    arena_chunk *kept = a->chunks;
    if (!kept)
        return;
    free_chunks(kept->older);
    kept->older = NULL;
    a->cursor = kept->bytes;
    a->left_bytes = kept->size_bytes;
    ASAN_POISON_MEMORY_REGION(a->cursor, a->left_bytes);
}

void arena_free(arena *a)
{
    free_chunks(a->chunks);
    *a = (arena){0};
}
