/* The whole name of an assembly, and the forms in which CoreLib takes and shows it. */
#ifndef ILK_DOTNET_LOADING_NAMES_H
#define ILK_DOTNET_LOADING_NAMES_H

#include "binding/access.h"
#include "dotnet/loading/contexts.h"

typedef struct assembly_identity {
    wanted_name wanted;
    byte_span key; /* the public key if the flags say so, and else its token */
    uint32_t flags;
} assembly_identity;

/* CoreLib's NativeAssemblyNameParts. */
typedef struct name_parts {
    const uint16_t *name;
    rt_version version;
    const uint16_t *culture;
    const uint8_t *key;
    int32_t key_bytes;
    uint32_t flags;
} name_parts;

/* These point into the image. */
assembly_identity dotnet_identity_of_image(const image *img);
assembly_identity dotnet_identity_of_reference(const image *img, uint32_t row);
/* These point into the managed heap. Parsing throws if the name is ill-formed. */
assembly_identity dotnet_identity_in_parts(const name_parts *parts);
assembly_identity dotnet_parse_identity(const rt_string *display_name);

rt_string *dotnet_display_name(const assembly_identity *identity);
rt_string *dotnet_display_name_of(rt_assembly *assembly);
gc_object *dotnet_new_assembly_name(const assembly_identity *identity);

#endif
