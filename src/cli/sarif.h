/* The verifier's findings in OASIS's Static Analysis Results Interchange Format, version 2.1.0. */
#ifndef ILK_CLI_SARIF_H
#define ILK_CLI_SARIF_H

#include "base/buffer.h"
#include "ilk/common.h"

typedef struct sarif_log {
    ilk_reporter echo; /* is given every diagnostic too */
    const char *file;  /* the one being verified */
    buffer results;
} sarif_log;

ilk_reporter sarif_reporter(sarif_log *log);

/* Writes the log and frees it. Failure leaves its cause in errno. */
bool sarif_save(sarif_log *log, const char *path);

#endif
