/* The two halves of ilk_run, for callers that have work to do between them. */
#ifndef ILK_LAUNCH_RUN_H
#define ILK_LAUNCH_RUN_H

#include "ilk/runtime.h"
#include "types/world.h"
#include "vm/execute.h"

typedef struct prepared_run {
    rt_assembly *program, *library;
} prepared_run;

/* Loads the program and starts the runtime. On failure, reports why and returns no program. */
prepared_run prepare_run(const ilk_run_options *options, bool needs_symbols, vm_probe_chooser *choose_probes);
/* Like prepare_run, for a program embedded in a host: it needs no entry point, and it can never end the process. */
prepared_run prepare_guest(const ilk_run_options *options, vm_probe_chooser *choose_probes);
/* Runs the prepared program, and returns its exit status. */
int run_prepared(void);

#endif
