#include "cache/key.h"

#include "base/file.h"

#include <errno.h>
#include <link.h>
#include <sys/stat.h>

void cache_key_add_bytes(cache_key *key, const void *bytes, size_t size_bytes)
{
    buffer_add_u64(&key->parts, size_bytes);
    buffer_add(&key->parts, bytes, size_bytes);
}

static bool holds_this_code(const struct dl_phdr_info *object)
{
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_LOAD &&
            (uintptr_t)holds_this_code - (object->dlpi_addr + segment->p_vaddr) < segment->p_memsz)
            return true;
    return false;
}

static bool add_build_id_among(cache_key *key, const uint8_t *notes, size_t size_bytes, size_t alignment)
{
    for (size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= size_bytes;) {
        const ElfW(Nhdr) *note = (const void *)(notes + offset);
        size_t contents = align_up(offset + sizeof *note + note->n_namesz, alignment);
        if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
            memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
            cache_key_add_bytes(key, notes + contents, note->n_descsz);
            return true;
        }
        offset = align_up(contents + note->n_descsz, alignment);
    }
    return false;
}

/* The linker's digest of the program or library that ilk is in. */
static int add_build_id(struct dl_phdr_info *object, size_t object_bytes, void *key)
{
    (void)object_bytes;
    if (!holds_this_code(object))
        return false;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++)
        if (segment->p_type == PT_NOTE && add_build_id_among(key, (const void *)(object->dlpi_addr + segment->p_vaddr),
                                                             segment->p_memsz, segment->p_align == 8 ? 8 : 4))
            return true;
    return false;
}

cache_key cache_key_start(const char *kind)
{
    cache_key key = {0};
    key.is_unusable = !dl_iterate_phdr(add_build_id, &key);
    cache_key_add_text(&key, kind);
    return key;
}

void cache_key_free(cache_key *key)
{
    buffer_free(&key->parts);
}

bool cache_keys_match(const cache_key *a, const cache_key *b)
{
    return !a->is_unusable && !b->is_unusable && a->parts.size == b->parts.size &&
           memcmp(a->parts.bytes, b->parts.bytes, a->parts.size) == 0;
}

void cache_key_add_number(cache_key *key, uint64_t number)
{
    cache_key_add_bytes(key, &number, sizeof number);
}

void cache_key_add_text(cache_key *key, const char *text)
{
    cache_key_add_bytes(key, text, text ? strlen(text) + 1 : 0);
}

void cache_key_add_contents(cache_key *key, const char *path)
{
    buffer contents = {0};
    key->is_unusable |= is_special_file(path) || !file_read(path, &contents);
    cache_key_add_bytes(key, contents.bytes, contents.size);
    buffer_free(&contents);
}

void cache_key_add_stamp(cache_key *key, const char *path)
{
    struct stat file;
    if (stat(path, &file) != 0) {
        key->is_unusable |= errno != ENOENT;
        cache_key_add_bytes(key, NULL, 0);
        return;
    }
    const int64_t stamp[] = {(int64_t)file.st_ino, file.st_size,        file.st_mtim.tv_sec,
                             file.st_mtim.tv_nsec, file.st_ctim.tv_sec, file.st_ctim.tv_nsec};
    cache_key_add_bytes(key, stamp, sizeof stamp);
}
