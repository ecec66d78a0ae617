#include "base/source_cache.h"

#include "base/file.h"
#include "base/source.h"

static bool read_lines(arena *a, const char *path, source_text *text)
{
    if (is_special_file(path))
        return false;
    source_file file;
    bool is_read = source_open(&file, path, NULL);
    for (const char *at = file.text; is_read && *at;) {
        size_t length = strcspn(at, "\r\n");
        VEC_PUSH(a, &text->lines, arena_copy_text(a, at, length));
        at += length;
        at += *at == '\r';
        at += *at == '\n';
    }
    source_close(&file);
    return is_read;
}

static const source_text *find_file(source_cache *cache, const char *path)
{
    uint32_t hash = hash_text(0, path);
    HASH_EACH_MATCH (probe, &cache->index, hash)
        if (strcmp(cache->files.items[probe.index].path, path) == 0)
            return &cache->files.items[probe.index];

    arena *a = &cache->memory;
    source_text text = {.path = arena_copy_text(a, path, strlen(path))};
    if (!read_lines(a, path, &text))
        read_lines(a, path_beside(a, cache->program_path, recorded_path_name(path)), &text);
    hash_insert(a, &cache->index, hash, cache->files.count);
    VEC_PUSH(a, &cache->files, text);
    return &VEC_LAST(&cache->files);
}

const char *source_line_text(source_cache *cache, const char *path, uint32_t number)
{
    const source_text *text = find_file(cache, path);
    return number - 1 < text->lines.count ? text->lines.items[number - 1] : NULL;
}
