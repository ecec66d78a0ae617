/* WindowsIdentity and WindowsPrincipal, whose token is a user's id, and the rest of System.Security that is in scope.
 */
#include "mono/system/identities.h"

#include "mono/natives.h"

#include <errno.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

bool find_account(uid_t id, account *user)
{
    struct passwd *found;
    return getpwuid_r(id, &user->entry, user->text, sizeof user->text, &found) == 0 && found;
}

static uintptr_t current_token(void)
{
    return geteuid();
}

static intptr_t token_named(const rt_string *name)
{
    enum { NO_SUCH_USER = -2 };
    account user;
    struct passwd *found;
    int error = getpwnam_r(vm_string_to_text(name), &user.entry, user.text, sizeof user.text, &found);
    return !error && found ? (intptr_t)found->pw_uid : NO_SUCH_USER;
}

static rt_string *name_of_token(uintptr_t token)
{
    account user;
    return vm_string_from_text(find_account((uid_t)token, &user) ? user.entry.pw_name : "");
}

static bool is_in_group(uintptr_t token, uintptr_t group)
{
    account user;
    if (!find_account((uid_t)token, &user))
        return false;
    int count = 0;
    getgrouplist(user.entry.pw_name, user.entry.pw_gid, &(gid_t){0}, &count);
    gid_t *groups = new_scratch((size_t)count * sizeof *groups);
    count = getgrouplist(user.entry.pw_name, user.entry.pw_gid, groups, &count);
    for (int i = 0; i < count; i++)
        if (groups[i] == group)
            return true;
    return false;
}

/* A group's entry lists its members, so it can be of any size. */
static bool is_in_named_group(uintptr_t token, const char *name)
{
    struct group entry, *found;
    int error = ERANGE;
    for (size_t size_bytes = 1024; error == ERANGE; size_bytes *= 2)
        error = getgrnam_r(name, &entry, new_scratch(size_bytes), size_bytes, &found);
    return !error && found && is_in_group(token, entry.gr_gid);
}

/* Impersonation changes the whole process, as on Mono. */

static uintptr_t same_token(uintptr_t token)
{
    return token;
}

static bool impersonate(uintptr_t token)
{
    return seteuid((uid_t)token) == 0;
}

static bool revert_to_self(void)
{
    uid_t real, effective, saved;
    return getresuid(&real, &effective, &saved) == 0 && seteuid(saved) == 0;
}

/* Key containers. Only its owner may use a user's, and anyone may read the machine's. */

static bool grant_only(const uint16_t *name, mode_t to_file, mode_t to_folder)
{
    const char *path = text_of_utf16(name);
    struct stat status;
    return stat(path, &status) == 0 && chmod(path, S_ISDIR(status.st_mode) ? to_folder : to_file) == 0;
}

static bool denies(const uint16_t *name, mode_t rights)
{
    struct stat status;
    return stat(text_of_utf16(name), &status) == 0 && !(status.st_mode & rights);
}

static bool protect_for_user(const uint16_t *path)
{
    return grant_only(path, 0600, 0700);
}

static bool protect_for_machine(const uint16_t *path)
{
    return grant_only(path, 0644, 0755);
}

static bool is_protected_for_user(const uint16_t *path)
{
    return denies(path, S_IRWXG | S_IRWXO);
}

static bool is_protected_for_machine(const uint16_t *path)
{
    return denies(path, S_IWGRP | S_IWOTH);
}

/* Certificates would be read by Mono's native TLS library. With no provider, the class library reads them itself. */
static void choose_managed_certificates(rt_method *method)
{
    gc_object **reader = vm_initialized_static(require_field(method->owner, "x509pal"));
    if (!*reader)
        vm_invoke(require_method(method->owner, "GetX509Pal"), NULL, NULL, reader);
}

const native identity_natives[] = {
    CLASS("System.Security.Principal.WindowsIdentity"),
    NATIVE("GetCurrentToken", current_token),
    NATIVE("GetUserToken", token_named),
    NATIVE("GetTokenName", name_of_token),

    CLASS("System.Security.Principal.WindowsPrincipal"),
    NATIVE("IsMemberOfGroupId", is_in_group),
    NATIVE("IsMemberOfGroupName", is_in_named_group),

    CLASS("System.Security.Principal.WindowsImpersonationContext"),
    NATIVE("DuplicateToken", same_token),
    NATIVE("CloseToken", always_true),
    NATIVE("SetCurrentToken", impersonate),
    NATIVE("RevertToSelf", revert_to_self),

    CLASS("Mono.Security.Cryptography.KeyPairPersistence"),
    NATIVE("_ProtectUser", protect_for_user),
    NATIVE("_ProtectMachine", protect_for_machine),
    NATIVE("_IsUserProtected", is_protected_for_user),
    NATIVE("_IsMachineProtected", is_protected_for_machine),

    /* Without Silverlight's security model, everything is transparent. */
    CLASS("System.RuntimeType"),
    NATIVE("get_core_clr_security_level", always_zero),
    CLASS("System.Reflection.RuntimeFieldInfo"),
    NATIVE("get_core_clr_security_level", always_zero),
    CLASS("System.Reflection.RuntimeMethodInfo"),
    NATIVE("get_core_clr_security_level", always_zero),
    CLASS("System.Reflection.RuntimeConstructorInfo"),
    NATIVE("get_core_clr_security_level", always_zero),

    CLASS("Mono.SystemCertificateProvider"),
    FAST_PATH("EnsureInitialized", choose_managed_certificates),
    END_OF_NATIVES,
};
