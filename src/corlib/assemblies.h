/* Assemblies by their display names: "mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089". */
#ifndef ILK_CORLIB_ASSEMBLIES_H
#define ILK_CORLIB_ASSEMBLIES_H

#include "jit/objects.h"
#include "types/world.h"

enum { PUBLIC_KEY_TOKEN_BYTES = 8 };

/* The last eight bytes of the key's SHA-1, reversed. */
void compute_key_token(uint8_t *token, const uint8_t *key, int32_t key_bytes);
/* Two to four numbers with dots between. */
bool parse_version(const char *text, rt_version *version);

rt_string *assembly_full_name(rt_assembly *assembly);
/* A file: URL, or null for an assembly that has no file. */
rt_string *assembly_code_base(const rt_assembly *assembly);

/* Asks the program's AssemblyResolve handlers last. NULL, with rt_last_error set, if there is none. */
rt_assembly *load_assembly_named(const rt_string *display_name, rt_assembly *requester);
/* Throws if the file is missing or is no assembly. */
rt_assembly *load_assembly_from(const rt_string *path_or_url);

#endif
