/* The stepper: it stops the program before instructions, and takes commands there. */
#ifndef ILK_PROBE_STEPPER_H
#define ILK_PROBE_STEPPER_H

#include "ilk/tools.h"
#include "probe/recording.h"

/* Writes the replay page. On failure, reports it and returns false. */
typedef bool probe_page_writer(const probe_recording *recording, const char *path);

/* Implements ilk_load_for_stepping, which is defined in src/explain because that supplies `write_page`. */
ilk_status probe_load_for_stepping(const ilk_run_options *program, const ilk_step_options *options,
                                   probe_page_writer *write_page);

#endif
