/* DriveInfo: the mounted file systems. */
#include "mono/natives.h"

#include <limits.h>
#include <mntent.h>
#include <stdio.h>
#include <sys/statvfs.h>

/* As on Mono, the kernel's own file systems and those in memory are no drives. */
static bool is_drive(const struct mntent *mount)
{
    return strchr(mount->mnt_fsname, '/') || strcmp(mount->mnt_dir, "/") == 0 ||
           strncmp(mount->mnt_type, "fuse.", strlen("fuse.")) == 0;
}

/* The mount point and the type of each drive, in turn. */
static rt_array *read_mounts(void)
{
    buffer list = {0};
    intptr_t count = 0;
    bool has_root = false;
    FILE *table = setmntent("/proc/self/mounts", "re");
    struct mntent mount;
    char line[2 * PATH_MAX];
    while (table && getmntent_r(table, &mount, line, sizeof line)) {
        if (is_drive(&mount)) {
            buffer_printf(&list, "%s%c%s%c", mount.mnt_dir, '\0', mount.mnt_type, '\0');
            count += 2;
            has_root |= strcmp(mount.mnt_dir, "/") == 0;
        }
    }
    if (table)
        endmntent(table);
    if (!has_root) { /* in a chroot, it need not be a mount point */
        buffer_add(&list, "/\0unknown", sizeof "/\0unknown");
        count += 2;
    }

    rt_array *texts = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), count);
    const char *text = buffer_text(&list);
    for (intptr_t i = 0; i < count; i++, text += strlen(text) + 1)
        set_element(texts, (size_t)i, (gc_object *)vm_string_from_text(text));
    buffer_free(&list);
    return texts;
}

static rt_array *list_drives(void)
{
    const rt_array *mounts = read_mounts();
    rt_array *points = vm_new_szarray_of(rt_core_type(vm_world, RT_CORE_STRING), mounts->length / 2);
    for (size_t i = 0; i < (size_t)points->length; i++)
        set_element(points, i, references_in(mounts)[2 * i]);
    return points;
}

/* A later mount hides an earlier one at the same point. */
static rt_string *get_format(const uint16_t *point, int32_t length)
{
    const rt_array *mounts = read_mounts();
    rt_string *const *texts = (rt_string *const *)mounts->data;
    for (int32_t i = mounts->length - 2; i >= 0; i -= 2)
        if (texts[i]->length == length && memcmp(texts[i]->chars, point, (size_t)length * sizeof *point) == 0)
            return texts[i + 1];
    return vm_string_from_text("unknown");
}

static int32_t get_drive_type(const uint16_t *point, int32_t length)
{
    enum { DRIVE_FIXED = 3, DRIVE_NETWORK, DRIVE_OPTICAL, DRIVE_MEMORY };
    static const struct {
        const char *format;
        int32_t type;
    } types[] = {
        {"nfs", DRIVE_NETWORK},     {"nfs4", DRIVE_NETWORK}, {"cifs", DRIVE_NETWORK},
        {"iso9660", DRIVE_OPTICAL}, {"udf", DRIVE_OPTICAL},  {"tmpfs", DRIVE_MEMORY},
    };
    const char *format = vm_string_to_text(get_format(point, length));
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (strcmp(types[i].format, format) == 0)
            return types[i].type;
    return DRIVE_FIXED;
}

static bool get_space(const uint16_t *point, int32_t length, uint64_t *available_bytes, uint64_t *total_bytes,
                      uint64_t *free_bytes, int32_t *error)
{
    enum { PATH_NOT_FOUND = 3 };
    struct statvfs space = {0};
    *error = statvfs(text_of_counted_utf16(point, length), &space) == 0 ? 0 : PATH_NOT_FOUND;
    *available_bytes = space.f_bavail * space.f_frsize;
    *total_bytes = space.f_blocks * space.f_frsize;
    *free_bytes = space.f_bfree * space.f_frsize;
    return !*error;
}

const native drive_natives[] = {
    CLASS("System.Environment"),
    NATIVE("GetLogicalDrivesInternal", list_drives),

    CLASS("System.IO.DriveInfo"),
    NATIVE("GetDriveFormatInternal(Char*,Int32)", get_format),
    NATIVE("GetDriveTypeInternal(Char*,Int32)", get_drive_type),
    NATIVE("GetDiskFreeSpaceInternal(Char*,Int32,UInt64&,UInt64&,UInt64&,MonoIOError&)", get_space),
    END_OF_NATIVES,
};
