/* tests/mono/internal_calls.c checks this table against the class library, and that what it calls unreachable is. */
#include "mono/out_of_scope.h"

#include "mono/binding.h"
#include "mono/natives.h"
#include "vm/il_builder.h"

#define AS_NAME(id, description) description,
const char *const excluded_feature_names[] = {EXCLUDED_FEATURES(AS_NAME)};
#undef AS_NAME

const exclusion exclusions[] = {
    {EXCLUDED_REMOTING, "System.Runtime.Remoting.Activation.ActivationServices", "EnableProxyActivation"},
    {EXCLUDED_REMOTING, "System.Runtime.Remoting.Proxies.RealProxy", NULL},
    {EXCLUDED_REMOTING, "System.Runtime.Remoting.RemotingServices", "InternalExecute GetVirtualMethod"},

    {EXCLUDED_CODE_ACCESS_SECURITY, "System.Reflection.RuntimeAssembly", "LoadPermissions"},
    {EXCLUDED_CODE_ACCESS_SECURITY, "System.Security.SecurityManager", "set_SecurityEnabled"},

    {EXCLUDED_COM, "Mono.Interop.ComInteropProxy", NULL},
    {EXCLUDED_COM, "System.__ComObject", NULL},
    {EXCLUDED_COM, "System.Runtime.InteropServices.IErrorInfo", NULL},
    {EXCLUDED_COM, "System.Runtime.InteropServices.WindowsRuntime.UnsafeNativeMethods", NULL},
    {EXCLUDED_COM, "System.Runtime.InteropServices.Marshal",
     "AddRefInternal GetCCW GetComSlotForMethodInfoInternal GetHRForException_WinRT GetIDispatchForObjectInternal "
     "GetIUnknownForObjectInternal GetNativeActivationFactory GetObjectForCCW GetRawIUnknownForComObjectNoAddRef "
     "QueryInterfaceInternal ReleaseComObjectInternal ReleaseInternal"},

    {EXCLUDED_SECOND_DOMAIN, "System.AppDomain", "createDomain InternalUnload"},

    {EXCLUDED_NATIVE_TLS, "Mono.Net.Security.MonoTlsProviderFactory", "IsBtlsSupported"},
    {EXCLUDED_NATIVE_NEGOTIATION, "Interop/NetSecurityNative", NULL},
    {EXCLUDED_SERIAL_PORTS, "System.IO.Ports.SerialPortStream", NULL},
    {EXCLUDED_NETWORK_EVENTS, "System.Net.NetworkInformation.LinuxNetworkChange", NULL},

    {EXCLUDED_WINDOWS, "Microsoft.Win32.NativeMethods", "GetProcessWorkingSetSize SetProcessWorkingSetSize"},
    {EXCLUDED_WINDOWS, "Mono.Security.Cryptography.KeyPairPersistence", "_CanSecure"},
    {EXCLUDED_WINDOWS, "System.Diagnostics.DefaultTraceListener", "WriteWindowsDebugString"},
    {EXCLUDED_WINDOWS, "System.Environment", "GetWindowsFolderPath internalBroadcastSettingChange"},
    {EXCLUDED_WINDOWS, "System.Security.Principal.WindowsIdentity", "_GetRoles"},

    {EXCLUDED_OTHER_SYSTEMS, "Interop/Sys", "LChflags"},
    {EXCLUDED_OTHER_SYSTEMS, "System.IO.FAMWatcher", "InternalFAMNextEvent"},
    {EXCLUDED_OTHER_SYSTEMS, "System.IO.KqueueMonitor", "kevent_notimeout"},
    {EXCLUDED_OTHER_SYSTEMS, "System.Net.NetworkInformation.AixIPInterfaceProperties", "ParseRouteInfo_internal"},
    {EXCLUDED_OTHER_SYSTEMS, "System.Net.NetworkInformation.MacOsIPInterfaceProperties", "ParseRouteInfo_internal"},

    {EXCLUDED_SWITCHED_OFF, "System.Delegate", "GetVirtualMethod_internal"},
    {EXCLUDED_SWITCHED_OFF, "System.Globalization.CompareInfo", "internal_compare_icall internal_index_icall"},

    {EXCLUDED_UNREACHABLE, "Interop/Globalization", NULL},
    {EXCLUDED_UNREACHABLE, "Interop/Sys", "Open"},
    {EXCLUDED_UNREACHABLE, "Mono.Runtime",
     "AnnotateMicrosoftTelemetry_internal CheckCrashReportLog_internal DisableMicrosoftTelemetry "
     "DumpStateSingle_internal DumpStateTotal_internal EnableCrashReportLog_internal "
     "EnableMicrosoftTelemetry_internal ExceptionToState_internal GetNativeStackTrace mono_runtime_install_handlers "
     "RegisterReportingForAllNativeLibs_internal RegisterReportingForNativeLib_internal "
     "SendMicrosoftTelemetry_internal WriteStateToFile_internal"},
    {EXCLUDED_UNREACHABLE, "System.AppDomain", "DoUnhandledException"},
    {EXCLUDED_UNREACHABLE, "System.Environment", "internalGetEnvironmentVariable_native"},
    {EXCLUDED_UNREACHABLE, "System.Globalization.CultureData", "fill_number_data"},
    {EXCLUDED_UNREACHABLE, "System.IO.MonoIO",
     "CopyFile CreateDirectory DeleteFile FindCloseFile FindFirstFile FindNextFile GetFileStat MoveFile "
     "RemoveDirectory "
     "ReplaceFile SetFileTime"},
    {EXCLUDED_UNREACHABLE, "System.NumberFormatter", NULL},
    {EXCLUDED_UNREACHABLE, "System.Text.Normalization", NULL},
    {EXCLUDED_UNREACHABLE, "System.Threading.Thread", "GetStackTraces"},
    {EXCLUDED_UNREACHABLE, "System.Threading.ThreadPool", "PostQueuedCompletionStatus"},
    {EXCLUDED_UNREACHABLE, "System.ValueType", "InternalEquals InternalGetHashCode"},
};

const size_t exclusion_count = COUNT_OF(exclusions);

static bool has_word(const char *words, const char *word)
{
    size_t length = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at++)
        if ((at == words || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

const exclusion *find_exclusion(const rt_method *method)
{
    for (const exclusion *e = exclusions; e < exclusions + exclusion_count; e++)
        if (names_class(e->class_name, method->owner) && (!e->method_names || has_word(e->method_names, method->name)))
            return e;
    return NULL;
}

const rt_body *refusing_body(rt_method *method, const exclusion *reason)
{
    il_builder il = {0};
    il_throw_new(&il, "System.PlatformNotSupportedException",
                 arena_printf(&il.scratch, "ilk does not support %s (%s::%s).", excluded_feature_names[reason->feature],
                              reason->class_name, method->name));
    return il_finish_body(&il, method);
}

/* A constructor that was refused leaves an object with nothing to release. A second refusal, thrown by its finalizer,
 * would end a program that has caught the first. */
const native out_of_scope_natives[] = {
    CLASS("System.IO.Ports.SerialPortStream"),
    NATIVE("Finalize", do_nothing),

    CLASS("System.__ComObject"),
    NATIVE("Finalize", do_nothing),
    END_OF_NATIVES,
};
