/* Interlocked.MemoryBarrierProcessWide. */
#ifndef ILK_BINDING_FENCES_H
#define ILK_BINDING_FENCES_H

/* Returns once every running thread has passed a memory barrier. */
void fence_every_thread(void);

#endif
