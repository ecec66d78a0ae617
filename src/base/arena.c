#include "base/arena.h"

#include "base/buffer.h"
#include "base/huge_pages.h"

struct arena_chunk {
    arena_chunk *older;
    arena_chunk *spares; /* in the newest chunk, those that arena_reset has set aside, linked by `older` */
    size_t size_bytes;
    _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

/* Chunks double in size up to LARGEST_SMALL_CHUNK_BYTES, so that a small arena stays small. Beyond that, an arena grows
 * by a huge page at a time. */
enum { FIRST_CHUNK_BYTES = 16 * 1024, LARGEST_SMALL_CHUNK_BYTES = 512 * 1024 };

static bool is_on_huge_pages(size_t chunk_bytes)
{
    return chunk_bytes > LARGEST_SMALL_CHUNK_BYTES;
}

/* There may be millions of arenas with a source, so theirs start very small. */
static arena_chunk *take_from_source(arena *a, size_t needed_bytes)
{
    enum { FIRST_BYTES = 256, LARGEST_BYTES = 16 * 1024 };
    size_t size_bytes = a->chunks ? 2 * (sizeof(arena_chunk) + a->chunks->size_bytes) : FIRST_BYTES;
    size_bytes = size_bytes < LARGEST_BYTES ? size_bytes : LARGEST_BYTES;
    if (size_bytes < sizeof(arena_chunk) + needed_bytes)
        size_bytes = sizeof(arena_chunk) + needed_bytes;
    arena_chunk *chunk = a->source->take(a->source, &size_bytes);
    chunk->size_bytes = size_bytes - sizeof *chunk;
    return chunk;
}

static arena_chunk *allocate_chunk(const arena *a, size_t needed_bytes)
{
    size_t size_bytes = a->chunks ? a->chunks->size_bytes * 2 : FIRST_CHUNK_BYTES;
    if (size_bytes < needed_bytes)
        size_bytes = needed_bytes;
    arena_chunk *chunk;
    if (is_on_huge_pages(size_bytes)) {
        size_bytes = align_up(sizeof *chunk + needed_bytes, HUGE_PAGE_BYTES) - sizeof *chunk;
        chunk = huge_pages_allocate(sizeof *chunk + size_bytes);
    } else {
        chunk = memory_resize(NULL, 1, sizeof *chunk + size_bytes);
    }
    chunk->size_bytes = size_bytes;
    return chunk;
}

void arena_add_chunk(arena *a, size_t needed_bytes)
{
    arena_chunk *spares = a->chunks ? a->chunks->spares : NULL, *chunk = spares;
    if (chunk && chunk->size_bytes >= needed_bytes)
        spares = chunk->older;
    else
        chunk = a->source ? take_from_source(a, needed_bytes) : allocate_chunk(a, needed_bytes);
    chunk->spares = spares;
    chunk->older = a->chunks;
    *a = (arena){.cursor = chunk->bytes, .left_bytes = chunk->size_bytes, .chunks = chunk, .source = a->source};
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

static void free_chunks(const arena *a, arena_chunk *chunk)
{
    while (chunk) {
        arena_chunk *older = chunk->older;
        if (a->source)
            a->source->give_back(chunk);
        else if (is_on_huge_pages(chunk->size_bytes))
            huge_pages_free(chunk, sizeof *chunk + chunk->size_bytes);
        else
            memory_free(chunk);
        chunk = older;
    }
}

/* The kernel clears each new huge page, which can take longer than the work that fills it. So an arena that is used
 * again and again keeps a few. */
static void set_aside_or_free(const arena *a, arena_chunk *chunk)
{
    enum { MOST_SPARES = 3 };
    arena_chunk **spares = &a->chunks->spares;
    size_t spare_count = 0;
    for (const arena_chunk *spare = *spares; spare; spare = spare->older)
        spare_count++;
    if (!a->source && sizeof *chunk + chunk->size_bytes == HUGE_PAGE_BYTES && spare_count < MOST_SPARES) {
        chunk->older = *spares;
        *spares = chunk;
    } else {
        chunk->older = NULL;
        free_chunks(a, chunk);
    }
}

void arena_reset(arena *a)
{
    arena_chunk *kept = a->chunks;
    if (!kept)
        return;
    while (kept->older) {
        arena_chunk *chunk = kept->older;
        kept->older = chunk->older;
        set_aside_or_free(a, chunk);
    }
    a->cursor = kept->bytes;
    a->left_bytes = kept->size_bytes;
    ASAN_POISON_MEMORY_REGION(a->cursor, a->left_bytes);
}

void arena_free(arena *a)
{
    free_chunks(a, a->chunks ? a->chunks->spares : NULL);
    free_chunks(a, a->chunks);
    *a = (arena){0};
}
