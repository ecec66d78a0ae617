/* Assemblies by their display names: "mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089". */
#ifndef ILK_MONO_REFLECTION_ASSEMBLIES_H
#define ILK_MONO_REFLECTION_ASSEMBLIES_H

#include "jit/objects.h"
#include "types/world.h"

enum { PUBLIC_KEY_TOKEN_BYTES = 8 };

rt_array *sha1_of(rt_array *bytes);
/* A public key's token: the last eight bytes of its SHA-1, reversed. */
void compute_key_token(uint8_t *token, const uint8_t *key, int32_t key_bytes);
/* Parses two to four numbers separated by dots. */
bool parse_version(const char *text, rt_version *version);

rt_string *assembly_full_name(rt_assembly *assembly);
/* A file: URL, or null for an assembly that has no file. */
rt_string *assembly_code_base(const rt_assembly *assembly);

rt_string *reference_full_name(const rt_assembly *assembly, uint32_t reference);

/* A parsed display name. Its strings lie in the managed heap. */
typedef struct wanted_assembly {
    const char *name, *culture;
    rt_version version;
} wanted_assembly;

bool parse_display_name(const rt_string *display_name, wanted_assembly *out);

const char *path_in_url(const rt_string *path_or_url);
/* Loads an image from an array; `symbols` may be null. The assembly takes `manifest`, `is_emitted` and
 * `is_reflection_only` from `traits`. */
rt_assembly *load_from_memory(const rt_array *bytes, const rt_array *symbols, const char *label, rt_assembly traits);

#endif
