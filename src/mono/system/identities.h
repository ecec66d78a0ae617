/* The system's users. */
#ifndef ILK_MONO_SYSTEM_IDENTITIES_H
#define ILK_MONO_SYSTEM_IDENTITIES_H

#include <pwd.h>
#include <stdbool.h>

typedef struct account {
    struct passwd entry;
    char text[4096]; /* what the entry points at */
} account;

bool find_account(uid_t id, account *user);

#endif
