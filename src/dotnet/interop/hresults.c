#include "dotnet/interop/hresults.h"

#include "binding/exceptions.h"
#include "dotnet/natives.h"

#define COM_EXCEPTION "System.Runtime.InteropServices.COMException"

static const struct {
    hresult status;
    const char *class_name;
} exception_classes[] = {
    {0x80004001, "System.NotImplementedException"},
    {0x80004002, "System.InvalidCastException"},
    {0x80004003, "System.NullReferenceException"},
    {0x8002000E, "System.Reflection.TargetParameterCountException"},
    {0x80020012, "System.DivideByZeroException"},
    {0x80030003, "System.IO.DirectoryNotFoundException"},
    {0x80070002, "System.IO.FileNotFoundException"},
    {0x80070003, "System.IO.DirectoryNotFoundException"},
    {0x80070004, "System.IO.FileLoadException"},
    {0x80070005, "System.UnauthorizedAccessException"},
    {0x8007000B, "System.BadImageFormatException"},
    {0x8007000E, "System.OutOfMemoryException"},
    {0x80070015, "System.IO.FileNotFoundException"},
    {0x80070020, "System.IO.FileLoadException"},
    {0x80070021, "System.IO.FileLoadException"},
    {0x80070026, "System.IO.EndOfStreamException"},
    {0x80070035, "System.IO.FileNotFoundException"},
    {0x80070043, "System.IO.FileNotFoundException"},
    {0x80070057, "System.ArgumentException"},
    {0x8007006E, "System.IO.FileLoadException"},
    {0x8007007B, "System.IO.FileNotFoundException"},
    {0x8007007E, "System.IO.FileNotFoundException"},
    {0x800700B6, "System.BadImageFormatException"},
    {0x800700C0, "System.BadImageFormatException"},
    {0x800700C1, "System.BadImageFormatException"},
    {0x800700CE, "System.IO.PathTooLongException"},
    {0x80070216, "System.ArithmeticException"},
    {0x800703E6, "System.BadImageFormatException"},
    {0x800703E9, "System.StackOverflowException"},
    {0x800703ED, "System.IO.FileLoadException"},
    {0x800703EE, "System.IO.FileLoadException"},
    {0x80070459, "System.ArgumentOutOfRangeException"},
    {0x8007045A, "System.IO.FileLoadException"},
    {0x80070482, "System.BadImageFormatException"},
    {0x80070485, "System.IO.FileNotFoundException"},
    {0x80070570, "System.BadImageFormatException"},
    {0x80070571, "System.IO.FileLoadException"},
    {0x80070574, "System.IO.FileNotFoundException"},
    {0x80131013, "System.TypeUnloadedException"},
    {0x80131016, "System.IO.FileLoadException"},
    {0x80131018, "System.BadImageFormatException"},
    {0x8013101B, "System.BadImageFormatException"},
    {0x80131040, "System.IO.FileLoadException"},
    {0x80131047, "System.IO.FileLoadException"},
    {0x80131058, "System.BadImageFormatException"},
    {0x8013106A, "System.Runtime.AmbiguousImplementationException"},
    {0x80131107, "System.BadImageFormatException"},
    {0x8013110E, "System.BadImageFormatException"},
    {0x80131124, "System.BadImageFormatException"},
    {0x80131192, "System.BadImageFormatException"},
    {0x801311E6, "System.MethodAccessException"},
    {0x8013141A, "System.Security.SecurityException"},
    {0x8013141D, "System.BadImageFormatException"},
    {0x8013141E, "System.Security.SecurityException"},
    {0x80131420, "System.Security.SecurityException"},
    {0x80131430, "System.Security.Cryptography.CryptographicException"},
    {0x80131500, "System.Exception"},
    {0x80131501, "System.SystemException"},
    {0x80131502, "System.ArgumentOutOfRangeException"},
    {0x80131503, "System.ArrayTypeMismatchException"},
    {0x80131506, "System.ExecutionEngineException"},
    {0x80131507, "System.FieldAccessException"},
    {0x80131508, "System.IndexOutOfRangeException"},
    {0x80131509, "System.InvalidOperationException"},
    {0x8013150A, "System.Security.SecurityException"},
    {0x8013150C, "System.Runtime.Serialization.SerializationException"},
    {0x8013150D, "System.Security.VerificationException"},
    {0x80131510, "System.MethodAccessException"},
    {0x80131511, "System.MissingFieldException"},
    {0x80131512, "System.MissingMemberException"},
    {0x80131513, "System.MissingMethodException"},
    {0x80131514, "System.MulticastNotSupportedException"},
    {0x80131515, "System.NotSupportedException"},
    {0x80131516, "System.OverflowException"},
    {0x80131517, "System.RankException"},
    {0x80131518, "System.Threading.SynchronizationLockException"},
    {0x80131519, "System.Threading.ThreadInterruptedException"},
    {0x8013151A, "System.MemberAccessException"},
    {0x80131520, "System.Threading.ThreadStateException"},
    {0x80131522, "System.TypeLoadException"},
    {0x80131523, "System.EntryPointNotFoundException"},
    {0x80131524, "System.DllNotFoundException"},
    {0x80131528, "System.NotFiniteNumberException"},
    {0x80131529, "System.DuplicateWaitObjectException"},
    {0x80131531, "System.Runtime.InteropServices.InvalidOleVariantTypeException"},
    {0x80131532, "System.Resources.MissingManifestResourceException"},
    {0x80131534, "System.TypeInitializationException"},
    {0x80131535, "System.Runtime.InteropServices.MarshalDirectiveException"},
    {0x80131537, "System.FormatException"},
    {0x80131539, "System.PlatformNotSupportedException"},
    {0x8013153A, "System.InvalidProgramException"},
    {0x8013153B, "System.OperationCanceledException"},
    {0x80131541, "System.DataMisalignedException"},
    {0x80131543, "System.TypeAccessException"},
    {0x80131578, "System.InsufficientExecutionStackException"},
    {0x80131600, "System.ApplicationException"},
    {0x80131601, "System.Reflection.InvalidFilterCriteriaException"},
    {0x80131603, "System.Reflection.TargetException"},
    {0x80131605, "System.Reflection.CustomAttributeFormatException"},
    {0x80131620, "System.IO.IOException"},
    {0x80131621, "System.IO.FileLoadException"},
    {0x80131622, "System.ObjectDisposedException"},
    {0x800A0006, "System.OverflowException"},
    {0x800A0007, "System.OutOfMemoryException"},
    {0x800A0009, "System.IndexOutOfRangeException"},
    {0x800A000B, "System.DivideByZeroException"},
    {0x800A001C, "System.StackOverflowException"},
    {0x800A0035, "System.IO.FileNotFoundException"},
    {0x800A0039, "System.IO.IOException"},
    {0x800A003E, "System.IO.EndOfStreamException"},
    {0x800A0046, "System.Security.SecurityException"},
    {0x800A004B, "System.UnauthorizedAccessException"},
    {0x800A004C, "System.IO.DirectoryNotFoundException"},
};

typedef struct description {
    hresult status;
    bool replaces_default_message; /* of the exception's class */
    const char *text;
} description;

static const description descriptions[] = {
    {0x80070002, true, "The system cannot find the file specified.\n"},
    {0x80070003, true, "The system cannot find the path specified.\n"},
    {0x80070005, true, "Access is denied.\n"},
    {0x8007000B, true, "An attempt was made to load a program with an incorrect format.\n"},
    {0x80070020, true, "The process cannot access the file because it is being used by another process.\n"},
    {0x80070057, false, "The parameter is incorrect.\n"},
    {0x80131018, true, "The module was expected to contain an assembly manifest."},
    {0x80131040, true, "The located assembly's manifest definition does not match the assembly reference."},
    {0x80131047, true, "The given assembly name was invalid."},
    {0x80131058, true, "Reference assemblies cannot be loaded for execution."},
    {0x80131500, false, "General Exception"},
    {0x80131509, false, "An operation is not legal in the current state."},
    {0x80131515, false, "Operation is not supported."},
    {0x80131522, false, "Could not find or load a type."},
    {0x80131537, false, "The format of one argument does not meet the contract of the method."},
    {0x80131620, false, "Error during managed I/O."},
    {0x80131621, true, "Could not find or load a specific file."},
};

const char *dotnet_exception_class_for(hresult status)
{
    for (size_t i = 0; i < COUNT_OF(exception_classes); i++)
        if (exception_classes[i].status == status)
            return exception_classes[i].class_name;
    return COM_EXCEPTION;
}

static const description *find_description(hresult status)
{
    for (size_t i = 0; i < COUNT_OF(descriptions); i++)
        if (descriptions[i].status == status)
            return &descriptions[i];
    return NULL;
}

rt_string *dotnet_describe_hresult(hresult status, bool shows_number)
{
    buffer text = {0};
    const description *known = find_description(status);
    if (known)
        buffer_add_text(&text, known->text);
    else
        buffer_printf(&text, "Error %u", status);
    if (shows_number)
        buffer_printf(&text, " (0x%08X)", status);
    return finish_string(&text);
}

static void get_exception(hresult status, UNUSED const void *error_info, gc_object **exception)
{
    const hresult unspecified_failure = 0x80004005;
    const char *class_name = dotnet_exception_class_for(status);
    const description *known = find_description(status);
    bool is_described = known ? known->replaces_default_message
                              : strcmp(class_name, COM_EXCEPTION) == 0 && status != unspecified_failure;
    *exception =
        new_exception(class_name, is_described ? vm_string_to_text(dotnet_describe_hresult(status, true)) : NULL);
    FIELD(hresult, *exception, "_HResult") = status;
}

const native dotnet_hresult_natives[] = {
    QCALL("MarshalNative_GetExceptionForHR", get_exception),
    END_OF_NATIVES,
};
