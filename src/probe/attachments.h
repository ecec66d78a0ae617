/* Which probes are attached to what. The JIT asks as it comes to each method, so a pattern also covers assemblies and
 * instantiations that come later. */
#ifndef ILK_PROBE_ATTACHMENTS_H
#define ILK_PROBE_ATTACHMENTS_H

#include "jit/probes.h"

typedef struct probe_request {
    ilk_method_filter filter;
    rt_method *method; /* in place of the filter */
    /* In place of either. It is asked under the world's lock, and the context must last. */
    bool (*chooses)(rt_method *method, const void *context);
    const void *context;
    ilk_hook hook;
    bool counts; /* in each method's early_calls and shared_calls */
    jit_step_function *step;
} probe_request;

/* Copies the request. NULL, having reported why, if a pattern matches nothing. */
ilk_attachment *probe_attach(const probe_request *request);

/* For listings: an enter and a leave hook that do nothing, and have these ilk_need bits. The runtime must have been
 * started. NULL, with rt_last_error set, if the method's signature does not load. */
const jit_probes *probe_example_hooks(rt_method *method, uint32_t needs);

#endif
