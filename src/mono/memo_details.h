/* The details of a memo_key that only Mono's binding uses. */
#ifndef ILK_MONO_MEMO_DETAILS_H
#define ILK_MONO_MEMO_DETAILS_H

#include "binding/memo.h"

enum mono_memo_detail {
    MEMO_MODULE = MEMO_FIRST_OF_BINDING,
    MEMO_PROCESS_GUID,
    MEMO_NATIVE_NAME,
    MEMO_GENERIC_PARAMETER,
    MEMO_BUILDER,
    MEMO_PIECE_NAME,
};

#endif
