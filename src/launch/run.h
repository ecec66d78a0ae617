/* The two halves of ilk_run, for those that have work to do between them. */
#ifndef ILK_LAUNCH_RUN_H
#define ILK_LAUNCH_RUN_H

#include "ilk/runtime.h"
#include "types/world.h"
#include "vm/execute.h"

typedef struct prepared_run {
    rt_assembly *program, *library;
} prepared_run;

/* Loads the program and starts the runtime. Gives no program once it has reported why not. */
prepared_run prepare_run(const ilk_run_options *options, bool needs_symbols, vm_probe_chooser *choose_probes);
/* The same for a guest of the process: it needs no entry point, and neither it nor its failures end the process. */
prepared_run prepare_guest(const ilk_run_options *options, vm_probe_chooser *choose_probes);
/* Returns the exit status. */
int run_prepared(void);

#endif
