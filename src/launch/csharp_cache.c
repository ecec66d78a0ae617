/* The result is the assembly's size in 4 bytes, the assembly, and its symbols. */
#include "launch/csharp_cache.h"

#include "base/file.h"
#include "cache/cache.h"
#include "format/image.h"
#include "launch/library_names.h"
#include "types/world.h"

#include <stdlib.h>
#include <unistd.h>

/* mcs looks for a reference in the current folder too, and with no extension first. */
static void add_mcs(arena *a, cache_key *key, const char *mcs)
{
    static const char *const references[] = {"mscorlib.dll",        "System.dll",          "System.Core.dll",
                                             "System.Xml.dll",      "System.Numerics.dll", "System.Numerics",
                                             "Microsoft.CSharp.dll"};
    cache_key_add_stamp(key, mcs);
    cache_key_add_stamp(key, arena_printf(a, "%s.config", mcs));
    cache_key_add_text(key, getenv(SEARCH_PATH_VARIABLE));
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        cache_key_add_stamp(key, references[i]);
        cache_key_add_stamp(key, path_beside(a, mcs, references[i]));
    }
}

static void add_assemblies(arena *a, cache_key *key, const char *folder)
{
    dotnet_path_list paths = dotnet_assemblies_in(a, folder);
    cache_key_add_text(key, folder);
    cache_key_add_number(key, paths.count);
    VEC_EACH (path, &paths)
        cache_key_add_stamp(key, *path);
}

static void add_sdk(arena *a, cache_key *key, const dotnet_sdk *sdk)
{
    add_assemblies(a, key, path_beside(a, sdk->compiler, "."));
    add_assemblies(a, key, sdk->references);
    add_assemblies(a, key, sdk->generators);
}

/* The source's path counts both as it is given and with the current folder, since [CallerFilePath], #line and the
 * symbols show it. A compiler takes a path with a wildcard to mean other files too. */
static csharp_inputs inputs_of(const csharp_job *job)
{
    arena memory = {0};
    csharp_inputs inputs = {cache_key_start("C#"), cache_key_start("source")};
    cache_key_add_stamp(&inputs.source_stamp, job->path);
    cache_key *key = &inputs.key;
    char *current_folder = getcwd(NULL, 0);
    key->is_unusable |= !current_folder || strpbrk(job->path, "*?");
    cache_key_add_text(key, current_folder);
    free(current_folder);
    cache_key_add_text(key, job->path);
    cache_key_add_contents(key, job->path);
    cache_key_add_number(key, job->is_library);
    cache_key_add_number(key, job->symbols != NULL);
    cache_key_add_text(key, job->around.declarations);
    cache_key_add_number(key, job->around.reference_count);
    for (size_t i = 0; i < job->around.reference_count; i++)
        cache_key_add_bytes(key, job->around.references[i].file.bytes, job->around.references[i].file.size);
    cache_key_add_text(key, job->mcs);
    if (job->mcs)
        add_mcs(&memory, key, job->mcs);
    if (job->sdk)
        add_sdk(&memory, key, job->sdk);
    arena_free(&memory);
    return inputs;
}

void csharp_inputs_free(csharp_inputs *inputs)
{
    cache_key_free(&inputs->key);
    cache_key_free(&inputs->source_stamp);
}

bool csharp_recall(const csharp_job *job, csharp_inputs *inputs)
{
    *inputs = job->cache_folder ? inputs_of(job) : (csharp_inputs){0};
    buffer result = {0};
    if (!job->cache_folder || !cache_read(job->cache_folder, &inputs->key, &result))
        return false;
    cursor stored = cursor_over((byte_span){result.bytes, (uint32_t)result.size});
    byte_span assembly = cursor_take(&stored, cursor_u32(&stored)), symbols = cursor_rest(&stored);
    if (!stored.failed) {
        buffer_add(job->output, assembly.bytes, assembly.size);
        if (job->symbols)
            buffer_add(job->symbols, symbols.bytes, symbols.size);
    }
    buffer_free(&result);
    return !stored.failed;
}

/* A public key comes from a file that the source names, and a version such as "1.0.*" from the clock. */
static bool may_depend_on_more(const buffer *assembly)
{
    image img;
    if (image_open_memory(&img, assembly->bytes, assembly->size))
        return true;
    rt_version version = rt_version_of_image(&img);
    bool may = version.build || version.revision || image_blob(&img, COLUMN_ASSEMBLY_PUBLIC_KEY, 1).size;
    image_close(&img);
    return may;
}

void csharp_remember(const csharp_job *job, const csharp_inputs *inputs)
{
    if (!job->cache_folder || may_depend_on_more(job->output) || (job->symbols && !job->symbols->size))
        return;
    csharp_inputs now = inputs_of(job);
    if (cache_keys_match(&now.key, &inputs->key) && cache_keys_match(&now.source_stamp, &inputs->source_stamp)) {
        buffer result = {0};
        buffer_add_u32(&result, (uint32_t)job->output->size);
        buffer_add(&result, job->output->bytes, job->output->size);
        if (job->symbols)
            buffer_add(&result, job->symbols->bytes, job->symbols->size);
        cache_write(job->cache_folder, &now.key, &result);
        buffer_free(&result);
    }
    csharp_inputs_free(&now);
}
