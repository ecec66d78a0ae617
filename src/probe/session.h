/* The one program that this process has loaded for probing. */
#ifndef ILK_PROBE_SESSION_H
#define ILK_PROBE_SESSION_H

#include "ilk/hooks.h"
#include "types/world.h"

/* NULL until the program is loaded. */
extern const ilk_run_options *probe_options;
extern rt_assembly *probe_program, *probe_library;

/* ilk_load. With `needs_symbols`, C# source is compiled with them. */
ilk_status probe_load(const ilk_run_options *options, bool needs_symbols);

/* The loading that ilk_open does. */
ilk_status probe_load_guest(const ilk_run_options *options);

/* Reports an error about the program's file, and returns ILK_BAD_INPUT. */
ilk_status probe_fail(const char *format, ...) PRINTF_LIKE(1, 2);
/* Whether a program is loaded. If not there is no reporter, so it says so on standard error. */
bool probe_require_program(void);

#endif
