/* Which programs can stop a thread in the middle of its work. */
#ifndef ILK_MONO_THREADING_ABORTS_H
#define ILK_MONO_THREADING_ABORTS_H

#include "types/world.h"

/* Whether it refers to Thread.Abort or Thread.Suspend. */
bool names_abort_or_suspend(const rt_assembly *assembly);

#endif
