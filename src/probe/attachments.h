/* Which probes are attached to which methods. The JIT asks as it compiles each method, so a pattern also covers
 * assemblies and instantiations that are loaded later. */
#ifndef ILK_PROBE_ATTACHMENTS_H
#define ILK_PROBE_ATTACHMENTS_H

#include "jit/probes.h"

typedef struct probe_request {
    ilk_method_filter filter;
    rt_method *method; /* if set, replaces the filter */
    /* If set, replaces both `filter` and `method`. It is called under the world's lock, and `context` must stay
     * valid. */
    bool (*chooses)(rt_method *method, const void *context);
    const void *context;
    ilk_hook hook;
    bool counts; /* count calls, in each method's early_calls and shared_calls */
    jit_step_function *step;
} probe_request;

/* Attaches a copy of the request. If a pattern matches nothing, reports that and returns NULL. */
ilk_attachment *probe_attach(const probe_request *request);

/* For listings: an enter and a leave hook that do nothing, and have these ilk_need bits. The runtime must have been
 * started. NULL, with rt_last_error set, if the method's signature does not load. */
const jit_probes *probe_example_hooks(rt_method *method, uint32_t needs);

#endif
