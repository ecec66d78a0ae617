/* What hooks are told of a method, and finding methods by name. */
#ifndef ILK_PROBE_METHODS_H
#define ILK_PROBE_METHODS_H

#include "ilk/hooks.h"
#include "jit/objects.h"
#include "types/search.h"

/* It lies below 2 GB, where compiled code reaches a count in one instruction. */
struct ilk_method {
    /* A locked addition costs several calls. So code that was compiled while there was only one thread, and that no
     * other will ever run, has a count of its own. */
    uint64_t early_calls, shared_calls;
    rt_method *method;
    const rt_signature *signature;
    const char *name;
    const char *printable_name, *json_name; /* the second in quotes */
    const char **parameter_names;
    const char *signature_text;     /* once asked for */
    rt_string *_Atomic name_string; /* likewise */
    rt_method *host_entry;          /* likewise: the stub behind ilk_function_of */
    struct ilk_method *older;
};

/* NULL, with rt_last_error set, if its signature does not load. */
ilk_method *probe_describe(rt_method *method);
/* With `older`, all that have been described. */
const ilk_method *probe_newest_method(void);

#endif
