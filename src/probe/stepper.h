/* The stepper: it stops the program before instructions, and takes commands there. */
#ifndef ILK_PROBE_STEPPER_H
#define ILK_PROBE_STEPPER_H

#include "ilk/tools.h"
#include "probe/recording.h"

/* Gives false once it has reported a failure. */
typedef bool probe_page_writer(const probe_recording *recording, const char *path);

/* ilk_load_for_stepping, which lies with the code that writes pages. */
ilk_status probe_load_for_stepping(const ilk_run_options *program, const ilk_step_options *options,
                                   probe_page_writer *write_page);

#endif
