/* Reading patches from their attributes: ilk's [Patch("pattern")], and those of the library Harmony. */
#include "weave/patching.h"

#include "format/pattern.h"

enum { NORMAL_PRIORITY = 400 };

/* Harmony's enums of these names. */
typedef enum method_type {
    METHOD_NORMAL,
    METHOD_GETTER,
    METHOD_SETTER,
    METHOD_CONSTRUCTOR,
    METHOD_STATIC_CONSTRUCTOR
} method_type;
typedef enum argument_type { ARGUMENT_NORMAL, ARGUMENT_REF, ARGUMENT_OUT, ARGUMENT_POINTER } argument_type;

/* What the attributes of a class say, and then those of one of its methods on top. */
typedef struct description {
    VEC(const char *) patterns;
    bool is_harmony;
    const char *type, *method, *overload;
    method_type method_type;
    int32_t priority;
    const char *role;        /* "Prefix" for [HarmonyPrefix], and so on */
    const char *unsupported; /* the name of an attribute */
} description;

static const char *const roles[] = {
    [PATCH_PREFIX] = "Prefix", [PATCH_POSTFIX] = "Postfix", [PATCH_FINALIZER] = "Finalizer"};
static const char *const refused_roles[] = {"Transpiler",   "Completed",    "Prepare",
                                            "Cleanup",      "TargetMethod", "TargetMethods",
                                            "ReversePatch", "InnerPrefix",  "InnerPostfix"};

static size_t index_among(const char *const *names, size_t count, const char *name)
{
    size_t index = 0;
    while (index < count && strcmp(names[index], name) != 0)
        index++;
    return index;
}

static bool is_refused_role(const char *name)
{
    return index_among(refused_roles, COUNT_OF(refused_roles), name) < COUNT_OF(refused_roles);
}

typedef struct attribute {
    const char *name, *name_space;
    cursor parameters, values; /* each at its first */
    uint32_t parameter_count;
} attribute;

static attribute attribute_at(const image *img, uint32_t row)
{
    md_token constructor = image_token(img, COLUMN_CUSTOM_ATTRIBUTE_CONSTRUCTOR, row);
    bool is_defined = token_table(constructor) == TABLE_METHOD_DEF;
    md_token type =
        is_defined ? token_make(TABLE_TYPE_DEF, image_list_owner(img, COLUMN_TYPE_DEF_METHODS, token_row(constructor)))
                   : image_token(img, COLUMN_MEMBER_REF_PARENT, token_row(constructor));
    column_id name = token_table(type) == TABLE_TYPE_DEF ? COLUMN_TYPE_DEF_NAME : COLUMN_TYPE_REF_NAME;
    uint32_t type_row = token_table(type) == TABLE_TYPE_SPEC ? 0 : token_row(type);
    attribute found = {
        image_string(img, name, type_row), image_string(img, name + 1, type_row),
        cursor_over(image_blob(img, is_defined ? COLUMN_METHOD_DEF_SIGNATURE : COLUMN_MEMBER_REF_SIGNATURE,
                               token_row(constructor))),
        cursor_at(image_blob(img, COLUMN_CUSTOM_ATTRIBUTE_VALUE, row), sizeof(uint16_t)), 0};
    found.parameter_count = signature_read_head(&found.parameters).param_count;
    signature_skip_type(&found.parameters);
    return found;
}

bool is_harmony_attribute(const image *img, uint32_t row)
{
    return strcmp(attribute_at(img, row).name_space, "HarmonyLib") == 0;
}

/* A null string reads as an empty one (II.23.3). */
static char *read_text(arena *a, cursor *values)
{
    enum { NULL_STRING = 0xFF };
    byte_span text = cursor_peek(values) == NULL_STRING ? (cursor_u8(values), (byte_span){0}) : cursor_counted(values);
    return arena_printf(a, "%.*s", (int)text.size, text.size ? (const char *)text.bytes : "");
}

/* Respells reflection's name of a type, in place, as reflected_name would have it. */
static const char *without_assemblies(char *name)
{
    char *out = name;
    uint64_t qualified = 1; /* a bit for each open bracket, innermost lowest: whether an assembly may end it */
    for (const char *at = name; *at; at++) {
        if (*at == ',' && qualified & 1) {
            at += strcspn(at, "]") - 1;
        } else if (*at == '[') {
            bool wraps_argument = !(qualified & 1) && (at[-1] == '[' || at[-1] == ',');
            qualified = qualified << 1 | wraps_argument;
            out += wraps_argument ? 0 : (*out = *at, 1);
        } else if (*at == ']') {
            out += qualified & 1 ? 0 : (*out = *at, 1);
            qualified >>= 1;
        } else {
            *out++ = *at == '+' ? '/' : *at;
        }
    }
    *out = 0;
    return name;
}

/* Reads a Type[], and the ArgumentType[] that follows it if `has_variations`. */
static const char *read_overload(arena *a, cursor *values, bool has_variations)
{
    VEC(const char *) types = {0};
    for (uint32_t left = cursor_u32(values); left > 0 && left != UINT32_MAX && !values->failed; left--)
        VEC_PUSH(a, &types, without_assemblies(read_text(a, values)));
    uint32_t variation_count = has_variations ? cursor_u32(values) : 0;
    const char *text = "";
    for (uint32_t i = 0; i < types.count; i++) {
        argument_type how = i < variation_count ? cursor_u32(values) : ARGUMENT_NORMAL;
        const char *suffix = how == ARGUMENT_NORMAL ? "" : how == ARGUMENT_POINTER ? "*" : "&";
        text = arena_printf(a, "%s%s%s%s", text, i ? "," : "", types.items[i], suffix);
    }
    return text;
}

/* Each of the attribute's many constructors is told by its parameters' types alone. */
static void read_harmony_patch(arena *a, attribute *given, description *d)
{
    d->is_harmony = true;
    char *first_text = NULL;
    for (uint32_t left = given->parameter_count; left > 0 && !given->parameters.failed; left--) {
        uint8_t element = cursor_peek(&given->parameters);
        signature_skip_type(&given->parameters);
        if (element == ELEMENT_SZARRAY) {
            d->overload = read_overload(a, &given->values, left > 1);
            return;
        }
        if (element == ELEMENT_CLASS) {
            d->type = without_assemblies(read_text(a, &given->values));
        } else if (element == ELEMENT_STRING) {
            d->type = first_text ? without_assemblies(first_text) : d->type;
            d->method = first_text = read_text(a, &given->values);
        } else {
            d->method_type = cursor_u32(&given->values);
        }
    }
}

static void describe(arena *a, const image *img, md_token owner, description *d)
{
    row_range rows = image_find_all(img, COLUMN_CUSTOM_ATTRIBUTE_PARENT, owner);
    for (uint32_t row = rows.first; row < rows.end; row++) {
        attribute given = attribute_at(img, row);
        if (strcmp(given.name, "PatchAttribute") == 0 && token_table(owner) == TABLE_TYPE_DEF)
            VEC_PUSH(a, &d->patterns, read_text(a, &given.values));
        if (!is_harmony_attribute(img, row) || strncmp(given.name, "Harmony", strlen("Harmony")) != 0)
            continue;
        const char *name = given.name + strlen("Harmony");
        if (strcmp(name, "Patch") == 0)
            read_harmony_patch(a, &given, d);
        else if (strcmp(name, "Priority") == 0)
            d->priority = (int32_t)cursor_u32(&given.values);
        else if (index_among(roles, COUNT_OF(roles), name) < COUNT_OF(roles) || is_refused_role(name))
            d->role = name;
        else if (strcmp(name, "Debug") != 0 && strcmp(name, "PatchCategory") != 0)
            d->unsupported = given.name;
    }
}

static void add_harmony_patch(patch_set *set, patch p, const description *d)
{
    static const char *const prefixes[] = {[METHOD_NORMAL] = "",
                                           [METHOD_GETTER] = "get_",
                                           [METHOD_SETTER] = "set_",
                                           [METHOD_CONSTRUCTOR] = ".ctor",
                                           [METHOD_STATIC_CONSTRUCTOR] = ".cctor"};
    bool is_constructor = d->method_type >= METHOD_CONSTRUCTOR;
    if (d->method_type >= COUNT_OF(prefixes))
        patch_error(set, &p, NULL,
                    "of MethodType, only Normal, Getter, Setter, Constructor and StaticConstructor are supported");
    else if (!d->type || (!d->method && !is_constructor))
        patch_error(set, &p, NULL, "its [HarmonyPatch] attributes name no %s", d->type ? "method" : "class");
    else if (strchr(d->type, '['))
        patch_error(set, &p, NULL, "patching one instantiation, %s, is not supported; name the generic class", d->type);
    if (set->has_failed)
        return;
    p.pattern =
        arena_printf(&set->memory, "%s::%s%s", d->type, prefixes[d->method_type], is_constructor ? "" : d->method);
    p.overload = is_constructor && !d->overload ? "" : d->overload;
    p.is_for_one = true;
    VEC_PUSH(&set->memory, &set->patches, p);
}

/* Returns whether the method is a patch. `d` describes its class. */
static bool read_method(patch_set *set, patch p, description d)
{
    const image *img = &set->files.items[p.file]->img;
    d.role = image_string(img, COLUMN_METHOD_DEF_NAME, p.row);
    describe(&set->memory, img, token_make(TABLE_METHOD_DEF, p.row), &d);
    size_t kind = index_among(roles, COUNT_OF(roles), d.role);
    if (is_refused_role(d.role))
        patch_error(set, &p, NULL, "a %s is not supported; a patch is a Prefix, a Postfix or a Finalizer", d.role);
    if (kind == COUNT_OF(roles))
        return false;
    if (d.unsupported)
        patch_error(set, &p, NULL, "[%s] is not supported", d.unsupported);
    if (!(image_cell(img, COLUMN_METHOD_DEF_FLAGS, p.row) & METHOD_ATTR_STATIC))
        patch_error(set, &p, NULL, "a patch must be static");
    if (image_find(img, COLUMN_GENERIC_PARAM_OWNER, token_make(TABLE_TYPE_DEF, p.type)))
        patch_error(set, &p, NULL, "a patch's class cannot be generic, although the method can");
    p.kind = (patch_kind)kind;
    p.priority = d.priority;
    VEC_EACH (pattern, &d.patterns) {
        p.pattern = *pattern;
        VEC_PUSH(&set->memory, &set->patches, p);
    }
    if (d.is_harmony)
        add_harmony_patch(set, p, &d);
    return true;
}

static void fail_file(patch_set *set, const patch_file *file, const char *problem)
{
    if (!set->has_failed)
        report_file_error(set->reporter, file->path, "%s", problem);
    set->has_failed = true;
}

static void read_class(patch_set *set, uint32_t type)
{
    const patch_file *file = VEC_LAST(&set->files);
    description d = {.priority = NORMAL_PRIORITY};
    describe(&set->memory, &file->img, token_make(TABLE_TYPE_DEF, type), &d);
    if (!d.patterns.count && !d.is_harmony)
        return;
    bool has_patch = false;
    row_range methods = image_list(&file->img, COLUMN_TYPE_DEF_METHODS, type);
    for (uint32_t row = methods.first; row < methods.end; row++)
        has_patch |= read_method(set, (patch){.file = set->files.count - 1, .type = type, .row = row}, d);
    if (!has_patch)
        fail_file(set, file,
                  arena_printf(&set->memory, "the class %s has no method Prefix, Postfix or Finalizer",
                               image_string(&file->img, COLUMN_TYPE_DEF_NAME, type)));
}

void patch_set_add_classes(patch_set *set, patch_file given)
{
    patch_file *file = arena_copy(&set->memory, &given, sizeof given);
    VEC_PUSH(&set->memory, &set->files, file);
    row_range methods = image_list(&file->img, COLUMN_TYPE_DEF_METHODS, 1);
    row_range fields = image_list(&file->img, COLUMN_TYPE_DEF_FIELDS, 1);
    if (methods.first < methods.end || fields.first < fields.end)
        fail_file(set, file,
                  "a module initializer, or any other global member, cannot be copied into another assembly");
}

void patch_set_add(patch_set *set, patch_file given)
{
    patch_set_add_classes(set, given);
    const patch_file *file = VEC_LAST(&set->files);
    uint32_t earlier_count = set->patches.count;
    for (uint32_t type = 2; type <= image_row_count(&file->img, TABLE_TYPE_DEF) && !set->has_failed; type++)
        read_class(set, type);
    if (set->patches.count == earlier_count)
        fail_file(set, file, "it has no class that is marked [Patch(\"Type::Method\")] or [HarmonyPatch]");
}

void patch_set_free(patch_set *set)
{
    VEC_EACH (file, &set->files) {
        debug_info_close(&(*file)->symbols);
        image_close(&(*file)->img);
    }
    arena_free(&set->memory);
    *set = (patch_set){0};
}
