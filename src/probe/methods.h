/* What hooks are told of a method, and finding methods by name. */
#ifndef ILK_PROBE_METHODS_H
#define ILK_PROBE_METHODS_H

#include "ilk/hooks.h"
#include "jit/objects.h"
#include "types/search.h"

/* A method as hooks see it. It lies below 2 GB, so compiled code can increment a count in one instruction. */
struct ilk_method {
    /* An atomic add costs as much as several calls. So code that was compiled while there was only one thread, and that
     * no other thread will run, counts in early_calls without one. */
    uint64_t early_calls, shared_calls;
    rt_method *method;
    const rt_signature *signature;
    const char *name;
    const char *printable_name, *json_name; /* json_name includes its quotes */
    const char **parameter_names;
    const char *signature_text;     /* made on demand */
    rt_string *_Atomic name_string; /* made on demand */
    rt_method *host_entry;          /* the stub behind ilk_function_of, made on demand */
    struct ilk_method *older;
};

/* A method's description, made on first use. NULL, with rt_last_error set, if its signature does not load. */
ilk_method *probe_describe(rt_method *method);
/* The head of the list, linked by `older`, of all the methods that have been described. */
const ilk_method *probe_newest_method(void);

/* Prints what ilk_method_signature gives. The signature must load. */
void probe_print_signature(buffer *out, rt_method *method);

#endif
