/* Opening files as System.IO asks. */
#ifndef ILK_CORLIB_FILES_H
#define ILK_CORLIB_FILES_H

/* System.IO.FileMode. */
typedef enum file_mode {
    MODE_CREATE_NEW = 1,
    MODE_CREATE,
    MODE_OPEN,
    MODE_OPEN_OR_CREATE,
    MODE_TRUNCATE,
    MODE_APPEND
} file_mode;

/* The flags for open, but for the kind of access. */
int open_flags_for(file_mode mode);

#endif
