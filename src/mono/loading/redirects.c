/* The <bindingRedirect>s in the program's configuration file. */
#include "base/xml_tags.h"
#include "mono/loading/loading.h"

#include <stdlib.h>
#include <strings.h>

enum { PART_COUNT = 4, PART_BITS = 16 };

/* As a number that sorts as the version does. Leaves `*text` after it. */
static uint64_t read_packed_version(char **text)
{
    uint64_t packed = 0;
    for (int i = 0; i < PART_COUNT; i++)
        packed = packed << PART_BITS | (i && **text != '.' ? 0 : (uint16_t)strtoul(*text + (i > 0), text, 10));
    return packed;
}

static void redirect(arena *scratch, const char *tag, rt_version *version)
{
    char *from = xml_attribute(scratch, tag, "oldVersion"), *to = xml_attribute(scratch, tag, "newVersion");
    if (!from || !to)
        return;
    uint64_t lowest = read_packed_version(&from), highest = *from++ == '-' ? read_packed_version(&from) : lowest;
    uint64_t wanted = (uint64_t)version->major << 3 * PART_BITS | (uint64_t)version->minor << 2 * PART_BITS |
                      (uint64_t)version->build << PART_BITS | version->revision;
    uint64_t target = read_packed_version(&to);
    if (wanted >= lowest && wanted <= highest)
        *version = (rt_version){target >> 3 * PART_BITS, target >> 2 * PART_BITS, target >> PART_BITS, target};
}

rt_version mono_redirected(const rt_world *world, const char *name, rt_version version)
{
    const char *path = rt_configuration_file(world);
    if (!path)
        return version;
    arena scratch = {0};
    xml_tag_list tags = xml_read_tags(&scratch, path, "bindingRedirect");
    const char *subject = NULL;
    VEC_EACH (tag, &tags) {
        if (xml_is_tag(*tag, "assemblyIdentity"))
            subject = xml_attribute(&scratch, *tag, "name");
        else if (xml_is_tag(*tag, "bindingRedirect") && subject && strcasecmp(subject, name) == 0)
            redirect(&scratch, *tag, &version);
    }
    arena_free(&scratch);
    return version;
}
