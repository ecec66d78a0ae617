/* Making the assembly behind an AssemblyBuilder, and loading the types that its TypeBuilders create. */
#include "binding/exceptions.h"
#include "dotnet/core/handles.h"
#include "dotnet/emit/rows.h"
#include "dotnet/loading/names.h"
#include "dotnet/loading/objects.h"
#include "dotnet/natives.h"
#include "vm/unloading.h"

#include <sys/random.h>

/* A key starts with its algorithms for signing and for hashing, and then the size of the rest. */
static void check_public_key(byte_span key)
{
    enum { INVALID_PUBLIC_KEY = (int32_t)0x8013141E };
    cursor rest = cursor_at(key, 2 * sizeof(uint32_t));
    uint32_t size_bytes = cursor_u32(&rest);
    if (!key.size || (size_bytes >= sizeof(uint32_t) && size_bytes == rest.left))
        return;
    gc_object *exception =
        new_exception("System.Security.SecurityException", "Invalid assembly public key. (0x8013141E)");
    FIELD(int32_t, exception, "_HResult") = INVALID_PUBLIC_KEY;
    vm_throw(exception);
}

static void make_random_guid(uint8_t guid[GUID_BYTES])
{
    if (getrandom(guid, GUID_BYTES, 0) != GUID_BYTES)
        vm_throw_new("System.InvalidOperationException", "the system gave no random bytes for a module's version id");
    guid[7] = (guid[7] & 0x0F) | 0x40; /* version 4, variant 1: RFC 4122 */
    guid[8] = (guid[8] & 0x3F) | 0x80;
}

static uint32_t given_or_zero(uint16_t version_part)
{
    return version_part == ANY_VERSION ? 0 : version_part;
}

static void start_image(image *img, const assembly_identity *identity, uint32_t hash_algorithm)
{
    enum { SHA1 = 0x8004 };
    uint8_t version_id[GUID_BYTES];
    make_random_guid(version_id);
    rt_version version = identity->wanted.version;
    image_open_growing(img);
    image_add_row(
        img, TABLE_MODULE,
        CELLS(0, dotnet_add_text(img, "RefEmit_InMemoryManifestModule"), image_add_guid(img, version_id), 0, 0));
    image_add_row(img, TABLE_TYPE_DEF, CELLS(0, dotnet_add_text(img, "<Module>"), 0, 0, 0, 0));
    image_add_row(img, TABLE_ASSEMBLY,
                  CELLS(hash_algorithm ? hash_algorithm : SHA1, version.major, version.minor,
                        given_or_zero(version.build), given_or_zero(version.revision),
                        identity->flags | (identity->key.size ? ASSEMBLY_ATTR_PUBLIC_KEY : 0),
                        image_add_blob(img, identity->key), dotnet_add_text(img, identity->wanted.name),
                        dotnet_add_text(img, identity->wanted.culture)));
}

static void create_assembly(gc_object **managed_context, const name_parts *name, uint32_t hash_algorithm,
                            uint32_t access, gc_object **result)
{
    enum { ACCESS_COLLECT = 8 };
    assembly_identity identity = dotnet_identity_in_parts(name);
    if (!*identity.wanted.name)
        vm_throw_new("System.ArgumentException", "AssemblyName.Name cannot be null or an empty string.");
    check_public_key(identity.key);
    load_context *context =
        *managed_context ? FIELD(load_context *, *managed_context, "_nativeAssemblyLoadContext") : NULL;
    rt_unit *unit = access & ACCESS_COLLECT ? vm_new_unit(VM_ASSEMBLY_UNIT) : dotnet_unit_of(context);
    image img;
    start_image(&img, &identity, hash_algorithm);

    rt_lock(vm_world);
    rt_assembly *assembly = rt_add_growing_assembly(vm_world, unit, &img);
    rt_keep_unit(unit, dotnet_unit_of(context));
    assembly->context = context;
    assembly->is_collectible = access & ACCESS_COLLECT;
    rt_unlock(vm_world);
    *result = dotnet_assembly_object(assembly);
    vm_initialize_new_assembly(assembly);
}

/* Raises AppDomain.TypeResolve for a type that another needs, and throws unless a handler creates it. */
static void request_type(rt_type_row needed)
{
    buffer text = {0};
    rt_print_type_row(&text, needed);
    rt_string *name = finish_string(&text);
    CORE_FUNCTION("System.Runtime.Loader.AssemblyLoadContext", "OnTypeResolve", gc_object *, gc_object *, rt_string *)
    (dotnet_assembly_object(needed.assembly), name);
    if (rt_is_type_complete(needed.assembly, needed.token))
        return;
    rt_string *assembly_name = dotnet_display_name_of(needed.assembly);
    buffer_printf(&text, "Could not load type '%s' from assembly '%s'.", vm_string_to_text(name),
                  vm_string_to_text(assembly_name));
    gc_object *exception = new_exception("System.TypeLoadException", vm_string_to_text(finish_string(&text)));
    SET_REFERENCE(exception, "_className", name);
    SET_REFERENCE(exception, "_assemblyName", assembly_name);
    vm_throw(exception);
}

static rt_type *load_fully(rt_assembly *module, md_token token)
{
    rt_type *type = rt_type_from_token(module, token, (rt_context){0});
    return type && rt_load_vtable(type) && rt_interfaces(type) && rt_load_statics(type) && vm_descriptor(type) ? type
                                                                                                               : NULL;
}

/* The global type's builder has a token with no row. */
static void create_type(rt_assembly *module, md_token token, gc_object **result)
{
    token = token_row(token) ? token : token_make(TABLE_TYPE_DEF, 1);
    rt_complete_type(module, token);
    rt_type *type;
    while (!(type = load_fully(module, token))) {
        if (rt_incomplete_type().assembly)
            request_type(rt_incomplete_type());
        else
            vm_recover_from_load_error();
    }
    *result = type_object(type);
}

const native dotnet_assembly_builder_natives[] = {
    QCALL("AppDomain_CreateDynamicAssembly", create_assembly),
    QCALL("TypeBuilder_TermCreateClass", create_type),
    END_OF_NATIVES,
};
