/* The one program that this process has loaded with ilk_load or ilk_open, and that can therefore be hooked. */
#ifndef ILK_LAUNCH_SESSION_H
#define ILK_LAUNCH_SESSION_H

#include "ilk/hooks.h"
#include "types/world.h"
#include "vm/execute.h"

/* NULL until the program is loaded. */
extern const ilk_run_options *session_options;
extern rt_assembly *session_program, *session_library;

/* Implements ilk_load. With `needs_symbols`, C# source is compiled with symbols. */
ilk_status session_load(const ilk_run_options *options, bool needs_symbols);

/* The loading that ilk_open does. */
ilk_status session_load_guest(const ilk_run_options *options);

/* Until this is called, no method has probes. */
void session_set_probe_chooser(vm_probe_chooser *choose);

/* Reports an error about the program's file, and returns ILK_BAD_INPUT. */
ilk_status session_fail(const char *format, ...) PRINTF_LIKE(1, 2);
/* Whether a program is loaded. Until one is, there is no reporter, so errors cannot be reported. */
bool session_is_open(void);

#endif
