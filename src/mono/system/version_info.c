/* FileVersionInfo, from the RT_VERSION resource of any PE file.
 *
 * Resources form a tree of three levels: type, name and language. The version resource is a tree of blocks:
 *
 *     VS_VERSION_INFO (value: VS_FIXEDFILEINFO)
 *         StringFileInfo > "040904b0" (language, code page) > CompanyName (value: text), ...
 *         VarFileInfo > Translation (value: language, code page) */
#include "mono/system/version_info.h"

#include "mono/natives.h"
#include "mono/reflection/reflection.h"

#include <strings.h>

/* Resources. */

/* Where the first entry with that id, or with any if it is 0, of the directory at `offset` leads; else UINT32_MAX. */
static uint32_t follow_entry(byte_span resources, uint32_t offset, uint32_t wanted_id)
{
    enum { DIRECTORY_HEADER_BYTES = 12 };
    cursor c = cursor_at(resources, (uint64_t)offset + DIRECTORY_HEADER_BYTES);
    uint32_t count = cursor_u16(&c);
    for (count += cursor_u16(&c); count && !c.failed; count--) {
        uint32_t id = cursor_u32(&c), target = cursor_u32(&c);
        if (!c.failed && (!wanted_id || id == wanted_id))
            return target & INT32_MAX; /* the top bit marks a directory */
    }
    return UINT32_MAX;
}

static byte_span find_version_resource(const image *img)
{
    enum { RT_VERSION = 16 };
    uint32_t rva = img->directories[PE_DIRECTORY_RESOURCES].rva;
    byte_span resources = image_at_rva(img, rva);
    uint32_t leaf = follow_entry(resources, follow_entry(resources, follow_entry(resources, 0, RT_VERSION), 0), 0);
    cursor c = cursor_at(resources, leaf);
    uint32_t data_rva = cursor_u32(&c);
    return image_range(img, (pe_range){data_rva, cursor_u32(&c)});
}

/* Blocks. Each part starts at a multiple of four bytes. */

typedef struct block {
    char key[32];
    byte_span value; /* of text, up to the end of the block: writers disagree on the unit of its length */
    cursor children;
} block;

static void skip_padding(cursor *c, uint32_t used_bytes)
{
    uint32_t padding = -used_bytes & 3;
    cursor_take(c, padding < c->left ? padding : c->left);
}

static bool read_block(cursor *siblings, block *b)
{
    enum { HEADER_BYTES = 6 };
    uint32_t size_bytes = cursor_u16(siblings), value_bytes = cursor_u16(siblings);
    cursor_u16(siblings);
    if (size_bytes < HEADER_BYTES)
        return false;
    cursor c = cursor_over(cursor_take(siblings, size_bytes - HEADER_BYTES));
    skip_padding(siblings, size_bytes);

    *b = (block){0};
    size_t length = 0;
    for (uint16_t unit; (unit = cursor_u16(&c));)
        if (length + 1 < sizeof b->key)
            b->key[length++] = (char)unit;
    bool is_whole = !c.failed;
    skip_padding(&c, size_bytes - c.left);
    b->value = value_bytes ? cursor_rest(&c) : (byte_span){0};
    cursor_take(&c, value_bytes);
    skip_padding(&c, value_bytes);
    b->children = c;
    return is_whole;
}

/* A NULL key takes the first. */
static bool find_child(const block *parent, const char *key, block *child)
{
    for (cursor children = parent->children; read_block(&children, child);)
        if (!key || strcmp(child->key, key) == 0)
            return true;
    return false;
}

/* Filling in the object. */

static void *field_of(gc_object *info, const char *name)
{
    return struct_field(rt_type_of(info), info, name);
}

static void set_version(gc_object *info, const char *const names[4], cursor *c)
{
    /* Two little-endian words, the major number above the minor. */
    for (int i = 0; i < 4; i++)
        *(int32_t *)field_of(info, names[i ^ 1]) = cursor_u16(c);
}

/* VS_FIXEDFILEINFO. */
static void set_numbers(gc_object *info, byte_span value)
{
    static const struct {
        uint32_t bit;
        const char *name;
    } flags[] = {
        {0x1, "isdebug"}, {0x2, "isprerelease"}, {0x4, "ispatched"}, {0x8, "isprivatebuild"}, {0x20, "isspecialbuild"}};
    cursor c = cursor_over(value);
    if (cursor_u32(&c) != 0xFEEF04BD)
        return;
    cursor_u32(&c);
    set_version(info, (const char *[]){"filemajorpart", "fileminorpart", "filebuildpart", "fileprivatepart"}, &c);
    set_version(info,
                (const char *[]){"productmajorpart", "productminorpart", "productbuildpart", "productprivatepart"}, &c);
    uint32_t valid_bits = cursor_u32(&c), bits = cursor_u32(&c);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        *(bool *)field_of(info, flags[i].name) = bits & valid_bits & flags[i].bit;
}

static rt_string *text_in(byte_span value)
{
    uint16_t *units = new_scratch(value.size + sizeof *units);
    if (value.size)
        memcpy(units, value.bytes, value.size);
    return vm_string_from_utf16(units, (size_t)length_of_utf16(units));
}

/* Each field is its key in small letters. */
static void set_texts(gc_object *info, const block *table)
{
    static const char *const names[] = {"comments",     "companyname",    "filedescription", "fileversion",
                                        "internalname", "legalcopyright", "legaltrademarks", "originalfilename",
                                        "privatebuild", "productname",    "productversion",  "specialbuild"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        byte_span value = {0};
        block text;
        for (cursor children = table->children; read_block(&children, &text);)
            if (strcasecmp(text.key, names[i]) == 0)
                value = text.value;
        STORE_REFERENCE(field_of(info, names[i]), text_in(value));
    }
}

typedef struct language {
    int32_t id;
    gc_object *name;
} language;

static void name_language(void *context)
{
    language *wanted = context;
    gc_object *culture =
        vm_construct(CORE_METHOD("System.Globalization.CultureInfo", ".ctor(Int32)"), (void *[]){&wanted->id});
    wanted->name = call_getter(culture, CORE_METHOD("System.Globalization.CultureInfo", "get_EnglishName"));
}

static void set_language(gc_object *info, const block *root)
{
    block variables, translation;
    language wanted = {0};
    if (find_child(root, "VarFileInfo", &variables) && find_child(&variables, "Translation", &translation)) {
        cursor c = cursor_over(translation.value);
        wanted.id = cursor_u16(&c);
    }
    if (!wanted.id || vm_try(name_language, &wanted))
        wanted.name = (gc_object *)vm_string_from_text("Language Neutral");
    SET_REFERENCE(info, "language", wanted.name);
}

void read_version_info(gc_object *info, const uint16_t *path, int32_t path_length)
{
    SET_REFERENCE(info, "filename", vm_string_from_utf16(path, (size_t)path_length));
    image img;
    if (image_open_container(&img, text_of_counted_utf16(path, path_length)))
        return;
    cursor resource = cursor_over(find_version_resource(&img));
    block root, strings, table;
    if (read_block(&resource, &root)) {
        set_numbers(info, root.value);
        if (!find_child(&root, "StringFileInfo", &strings) || !find_child(&strings, NULL, &table))
            table = (block){0};
        set_texts(info, &table);
        set_language(info, &root);
    }
    image_close(&img);
}

/* Whether an assembly's file carries a publisher's signature. */
static bool has_certificate(const gc_object *assembly)
{
    enum { CERTIFICATE_DIRECTORY = 4 };
    return assembly_of(assembly)->image->directories[CERTIFICATE_DIRECTORY].size > 0;
}

const native version_info_natives[] = {
    CLASS("System.Diagnostics.FileVersionInfo"), NATIVE("GetVersionInfo_icall", read_version_info),

    CLASS("System.Security.Policy.Evidence"),    NATIVE("IsAuthenticodePresent", has_certificate),  END_OF_NATIVES,
};
