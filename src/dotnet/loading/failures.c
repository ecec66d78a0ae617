#include "dotnet/loading/failures.h"

#include "dotnet/loading/names.h"
#include "dotnet/natives.h"

#define NOT_FOUND "System.IO.FileNotFoundException"
#define BAD_IMAGE "System.BadImageFormatException"

static const char *class_for(hresult status)
{
    const char *class_name = dotnet_exception_class_for(status);
    if (strcmp(class_name, "System.IO.DirectoryNotFoundException") == 0)
        return NOT_FOUND;
    return strcmp(class_name, NOT_FOUND) == 0 || strcmp(class_name, BAD_IMAGE) == 0 ? class_name
                                                                                    : "System.IO.FileLoadException";
}

gc_object *dotnet_new_load_failure(rt_string *name, hresult status, gc_object *cause)
{
    rt_method *constructor = require_method(vm_core_type_named(class_for(status)), ".ctor(String,Int32)");
    gc_object *exception = vm_construct(constructor, (void *[]){&name, &status});
    SET_REFERENCE(exception, "_innerException", cause);
    return exception;
}

gc_object *dotnet_wrap_load_failure(rt_string *name, gc_object *cause)
{
    if (!vm_is_exception(cause) || vm_is_instance(cause, CORE_TYPE("System.OutOfMemoryException")))
        return cause;
    return dotnet_new_load_failure(name, FIELD(hresult, cause, "_HResult"), cause);
}

bool dotnet_is_file_not_found(const gc_object *exception)
{
    return vm_is_instance(exception, CORE_TYPE(NOT_FOUND));
}

void dotnet_name_missing_file(gc_object *file_not_found, const rt_assembly_name *missing)
{
    rt_string *name = vm_string_from_text(missing->name);
    if (missing->requester) {
        assembly_identity identity =
            dotnet_identity_of_reference(missing->requester->image, token_row(missing->reference));
        name = dotnet_display_name(&identity);
    }
    SET_REFERENCE(file_not_found, "<FileName>k__BackingField", name);
    SET_REFERENCE(file_not_found, "_message", NULL); /* so it is made from the name */
}

static void get_file_format(UNUSED hresult status, rt_string **format)
{
    *format = vm_string_from_text("Could not load file or assembly '{0}'. {1}");
}

static void get_reason(hresult status, rt_string **reason)
{
    const hresult path_not_found = 0x80070003;
    bool is_plain = status == HRESULT_FILE_NOT_FOUND || status == path_not_found || status == HRESULT_ACCESS_DENIED ||
                    status == HRESULT_BAD_IMAGE || status == HRESULT_NO_MANIFEST;
    *reason = dotnet_describe_hresult(status, !is_plain);
}

/* The runtime gives its own TypeLoadExceptions their messages, so only a deserialised one asks. */
static void get_type_format(UNUSED int32_t resource, rt_string **format)
{
    *format = vm_string_from_text("Could not load type '{0}' from assembly '{1}'.");
}

const native dotnet_load_failure_natives[] = {
    QCALL("GetFileLoadExceptionMessage", get_file_format),
    QCALL("FileLoadException_GetMessageForHR", get_reason),
    QCALL("GetTypeLoadExceptionMessage", get_type_format),
    END_OF_NATIVES,
};
