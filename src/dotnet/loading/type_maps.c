/* TypeMapping: gathering the attributes of one group, from the entry assembly and the assemblies that it names. */
#include "binding/attributes.h"
#include "binding/type_names.h"
#include "dotnet/loading/binder.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"

#define TYPE_MAPS "System.Runtime.InteropServices.TypeMapLazyDictionary"

/* CoreLib's ProcessAttributesCallbackArg: an attribute's first two arguments, in UTF-8. */
typedef struct map_entry {
    const uint8_t *texts[2];
    int32_t sizes_bytes[2];
} map_entry;

typedef struct gathering {
    rt_type *group;
    rt_type *entry_attribute; /* a generic definition */
    rt_method *add_entry;
    void *callback_context;
    rt_assembly **assemblies; /* those found so far, in the managed heap */
    uint32_t assembly_count;
} gathering;

/* An attribute's blob after its prolog, if the attribute is `definition` instantiated for the group. */
static bool open_attribute(const gathering *g, rt_assembly *assembly, uint32_t row, rt_type *definition, cursor *value)
{
    const rt_method *constructor = attribute_constructor(assembly, row, CORE_TYPE("System.Attribute"));
    *value = cursor_at(attribute_blob(assembly, row), sizeof(uint16_t));
    return constructor && constructor->owner->definition == definition && constructor->owner->arguments[0] == g->group;
}

static byte_span read_text(cursor *value)
{
    enum { NULL_STRING = 0xFF };
    byte_span text = cursor_peek(value) == NULL_STRING ? (byte_span){0} : cursor_counted(value);
    if (!text.bytes || value->failed)
        vm_throw_default("System.Reflection.CustomAttributeFormatException");
    return text;
}

static void add_assembly(gathering *g, rt_assembly *assembly)
{
    for (uint32_t i = 0; i < g->assembly_count; i++)
        if (g->assemblies[i] == assembly)
            return;
    rt_assembly **grown = new_scratch((g->assembly_count + 1) * sizeof(rt_assembly *));
    for (uint32_t i = 0; i < g->assembly_count; i++)
        grown[i] = g->assemblies[i];
    grown[g->assembly_count++] = assembly;
    g->assemblies = grown;
}

/* Returns false if CoreLib refuses an entry; it has then kept the exception. */
static bool gather(gathering *g, rt_assembly *assembly)
{
    rt_type *target_attribute = CORE_TYPE("System.Runtime.InteropServices.TypeMapAssemblyTargetAttribute`1");
    rt_type *context_type = require_signature(g->add_entry)->parameters[0]->element;
    require(rt_load_layout(context_type));
    *(gc_object **)struct_field(context_type, g->callback_context, "_currAssembly") = dotnet_assembly_object(assembly);
    row_range rows = attributes_on(assembly, token_make(TABLE_ASSEMBLY, 1)).rows;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        cursor value;
        if (open_attribute(g, assembly, row, target_attribute, &value)) {
            byte_span name = read_text(&value);
            rt_assembly *target =
                dotnet_load_assembly_named(vm_string_from_utf8((const char *)name.bytes, name.size), assembly);
            if (!target)
                vm_throw_load_error();
            add_assembly(g, target);
        } else if (open_attribute(g, assembly, row, g->entry_attribute, &value)) {
            byte_span first = read_text(&value), second = read_text(&value);
            map_entry entry = {{first.bytes, second.bytes}, {(int32_t)first.size, (int32_t)second.size}};
            qcall_bool is_added;
            vm_invoke(g->add_entry, NULL, (void *[]){&g->callback_context, &(map_entry *){&entry}}, &is_added);
            if (!is_added)
                return false;
        }
    }
    return true;
}

/* Exactly one of the callbacks is given. They are made for foreign code, so their methods are called instead. */
static void process_attributes(rt_assembly *assembly, rt_type *group, jit_c_function external_callback,
                               UNUSED jit_c_function proxy_callback, void *callback_context)
{
    gathering g = {.group = group, .callback_context = callback_context};
    if (external_callback) {
        g.entry_attribute = CORE_TYPE("System.Runtime.InteropServices.TypeMapAttribute`1");
        g.add_entry = CORE_METHOD(TYPE_MAPS, "NewExternalTypeEntry");
    } else {
        g.entry_attribute = CORE_TYPE("System.Runtime.InteropServices.TypeMapAssociationAttribute`1");
        g.add_entry = CORE_METHOD(TYPE_MAPS, "NewProxyTypeEntry");
    }
    add_assembly(&g, assembly);
    for (uint32_t i = 0; i < g.assembly_count && gather(&g, g.assemblies[i]); i++)
        continue;
}

/* A type is looked up by the hash of the name that an attribute gave for it. */
static int32_t hash_type(rt_type *type)
{
    if (!has_full_name(type) || type->signature)
        return 0;
    rt_string *name = format_type_name(type, TYPE_NAME_FULL);
    struct {
        const uint16_t *chars;
        int32_t length;
    } span = {name->chars, name->length};
    gc_object *parsed = NULL;
    vm_invoke(CORE_METHOD("System.Reflection.Metadata.TypeName", "Parse"), NULL,
              (void *[]){&span, &(gc_object *){NULL}}, &parsed);
    return CORE_FUNCTION("Internal.VersionResilientHashCode", "TypeHashCode(TypeName)", int32_t, gc_object *)(parsed);
}

const native dotnet_type_map_natives[] = {
    QCALL("TypeMapLazyDictionary_ProcessAttributes", process_attributes),
    QCALL("VersionResilientHashCode_TypeHashCode", hash_type),
    END_OF_NATIVES,
};
