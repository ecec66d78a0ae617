/* Type.GUID: the one in the type's GuidAttribute, or else one made from its name and its assembly's (RFC 4122, 4.3).
 *
 * For an interface, .NET digests the signatures of its COM methods in place of the assembly's name. ilk has no COM, and
 * treats an interface as it does a class. */
#include "base/digest.h"
#include "binding/attributes.h"
#include "binding/type_names.h"
#include "dotnet/reflection/reflection.h"

#include <ctype.h>

static const uint8_t runtime_name_space[GUID_BYTES] = {0x69, 0xF9, 0xCB, 0xC9, 0xDA, 0x05, 0x11, 0xD1,
                                                       0x94, 0x08, 0x00, 0x00, 0xF8, 0x08, 0x34, 0x60};

static void add_assembly(buffer *out, const rt_assembly *assembly, const rt_string *name)
{
    for (int32_t i = 0; i < name->length; i++) {
        uint16_t c = name->chars[i];
        buffer_add_u16(out, c == '.' || c == ' ' ? '_' : c >= 'A' && c <= 'Z' ? (uint16_t)tolower(c) : c);
    }
    buffer_add_text(out, "TypeLib");
    /* .NET gives the major version twice, and the minor one last, unless it is zero. */
    rt_version version = assembly->version;
    const uint16_t parts[] = {version.major, version.major, version.build, version.revision, version.minor};
    buffer_add(out, parts, sizeof parts - (version.minor ? 0 : sizeof version.minor));
    byte_span key = image_blob(assembly->image, COLUMN_ASSEMBLY_PUBLIC_KEY, 1);
    buffer_add(out, key.bytes, key.size);
    if (out->size % 2)
        buffer_add_u8(out, 0);
}

static void generate_guid(rt_type *type, uint8_t guid[GUID_BYTES])
{
    const rt_assembly *assembly = type->assembly->manifest;
    const rt_string *name = format_type_name(rt_definition_of(type), TYPE_NAME_FULL);
    const rt_string *assembly_name = vm_string_from_text(assembly->name);
    buffer text = {0};
    buffer_add(&text, runtime_name_space, GUID_BYTES);
    buffer_add(&text, name->chars, (size_t)name->length * sizeof *name->chars);
    add_assembly(&text, assembly, assembly_name);
    uint8_t digest[DIGEST_CONTENT_BYTES];
    digest_content(text.bytes, text.size, digest);
    buffer_free(&text);

    digest[6] = (digest[6] & 0x0F) | 0x30; /* version 3 */
    digest[8] = (digest[8] & 0x3F) | 0x80; /* the RFC's variant */
    /* System.Guid has its first three numbers little-endian. */
    static const uint8_t sources[GUID_BYTES] = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < GUID_BYTES; i++)
        guid[i] = digest[sources[i]];
}

static void get_guid(const rt_descriptor *descriptor, uint8_t guid[GUID_BYTES])
{
    rt_type *type = descriptor->type;
    uint32_t row = rt_find_attribute(type->assembly, type->token, "System.Runtime.InteropServices", "GuidAttribute");
    if (!row) {
        generate_guid(type, guid);
        return;
    }
    attribute_decoder d = start_attribute(type->assembly, attribute_blob(type->assembly, row));
    rt_string *text = read_attribute_string(&d);
    vm_invoke(CORE_METHOD("System.Guid", ".ctor(String)"), guid, (void *[]){&text}, NULL);
}

const native dotnet_guid_natives[] = {
    QCALL("ReflectionInvocation_GetGuid", get_guid),
    END_OF_NATIVES,
};
