/* Starts the stepper, and gives it the function that writes the replay page. */
#include "explain/replay.h"
#include "launch/session.h"
#include "probe/stepper.h"

static bool write_page(const probe_recording *recording, const char *path)
{
    return explain_write_replay(recording, path, session_options->reporter) == ILK_OK;
}

ilk_status ilk_load_for_stepping(const ilk_run_options *program, const ilk_step_options *options)
{
    return probe_load_for_stepping(program, options, write_page);
}
