/* ilk and ilk32 lie side by side, and each asks the other for what it cannot do itself. In particular, Debian has few
 * 32-bit libraries for a 64-bit system, so ilk32 has ilk call them. The two talk through a socket. */
#ifndef ILK_BASE_SIBLING_H
#define ILK_BASE_SIBLING_H

#include "base/buffer.h"

#include <sys/types.h>

typedef struct sibling {
    const char *arguments[2]; /* those that make the other program serve; the second may be NULL */
    pid_t process;            /* 0 if it is not running */
    int socket;
} sibling;

/* A question or an answer. What `note` means is up to the service. */
typedef struct sibling_message {
    uint32_t note;
    buffer content;
} sibling_message;

char *sibling_path(arena *a);

/* Starts the other program unless it is running, and appends its answer to `answer->content`. Returns false if it is
 * missing or does not answer. It keeps running until it is dismissed. */
bool sibling_ask(sibling *other, uint32_t note, const void *question, size_t size_bytes, sibling_message *answer);
void sibling_dismiss(sibling *other);

/* The other end. Answers each question that comes on standard input, until that ends. */
void sibling_serve(void (*reply)(const void *context, const sibling_message *question, sibling_message *answer),
                   const void *context);

#endif
