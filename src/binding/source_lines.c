#include "binding/source_lines.h"
#include "vm/unloading.h"

#include <pthread.h>

typedef struct known_symbols {
    const rt_assembly *assembly;
    debug_info info;
    struct known_symbols *next;
} known_symbols;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static known_symbols *known;

static void forget(void *unloaded)
{
    pthread_mutex_lock(&lock);
    known_symbols **link = &known, *entry = unloaded;
    while (*link != entry)
        link = &(*link)->next;
    *link = entry->next;
    pthread_mutex_unlock(&lock);
    debug_info_close(&entry->info);
    memory_free(entry);
}

debug_info *symbols_of(const rt_assembly *assembly)
{
    pthread_mutex_lock(&lock);
    known_symbols *entry = known;
    while (entry && entry->assembly != assembly)
        entry = entry->next;
    bool is_new = !entry;
    if (is_new) {
        entry = memory_allocate(1, sizeof *entry);
        *entry = (known_symbols){.assembly = assembly, .next = known};
        buffer given = {0};
        buffer_add(&given, assembly->symbols, assembly->symbols_bytes);
        if (given.size)
            debug_info_adopt(&entry->info, assembly->image, given);
        else if (assembly->path)
            debug_info_find(&entry->info, assembly->image, assembly->path);
        known = entry;
    }
    pthread_mutex_unlock(&lock);
    if (is_new && assembly->unit)
        vm_when_unloaded(assembly->unit, forget, entry);
    return &entry->info;
}

void adopt_symbols(const rt_assembly *assembly, const debug_info *symbols)
{
    debug_info *info = symbols_of(assembly);
    debug_info_close(info);
    *info = *symbols;
}

line_start line_of_frame(arena *a, const vm_frame *frame)
{
    line_start found = {0};
    const rt_method *method = frame->method;
    if (!method->token)
        return found;
    method_debug_info info = debug_info_of_method(a, symbols_of(method->owner->assembly), method->token, 0);
    VEC_EACH (line, &info.lines)
        if (line->il_offset <= frame->il_offset && line->line != HIDDEN_LINE)
            found = *line;
    return found;
}
