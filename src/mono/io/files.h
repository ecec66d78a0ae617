/* Opening files as System.IO asks. */
#ifndef ILK_MONO_IO_FILES_H
#define ILK_MONO_IO_FILES_H

#include <stdbool.h>
#include <stdint.h>

/* System.IO.FileMode. */
typedef enum file_mode {
    MODE_CREATE_NEW = 1,
    MODE_CREATE,
    MODE_OPEN,
    MODE_OPEN_OR_CREATE,
    MODE_TRUNCATE,
    MODE_APPEND
} file_mode;

/* System.IO.FileAccess, whose bits FileShare has too. */
typedef enum file_access { ACCESS_READ = 1, ACCESS_WRITE, ACCESS_READ_WRITE } file_access;

/* Win32's error codes. */
typedef enum io_error {
    IO_SUCCESS = 0,
    IO_FILE_NOT_FOUND = 2,
    IO_PATH_NOT_FOUND = 3,
    IO_TOO_MANY_OPEN_FILES = 4,
    IO_ACCESS_DENIED = 5,
    IO_INVALID_HANDLE = 6,
    IO_WRITE_FAULT = 29,
    IO_GENERAL_FAILURE = 31,
    IO_SHARING_VIOLATION = 32,
    IO_LOCK_VIOLATION = 33,
    IO_DISK_FULL = 39,
    IO_NOT_SUPPORTED = 50,
    IO_FILE_EXISTS = 80,
    IO_INVALID_PARAMETER = 87,
    IO_NAME_TOO_LONG = 206,
} io_error;

io_error io_error_of(int number);
/* Returns whether a system call's result is a success, and sets `error` to match. */
bool check_file_call(int64_t result, io_error *error);

/* The flags for open, without the access mode. */
int open_flags_for(file_mode mode);

/* file_sharing.c. claim_file fails if the FileShare of another stream in this process forbids the access. */
bool claim_file(int descriptor, file_access access, int32_t sharing);
void release_claim(int descriptor);

#endif
