// Preloaded, it makes every file system as poor as a network's: no nameless files, no exchange of names and no copying
// by the kernel. With NO_LINKS defined it has no hard links either, like FAT.
#include <linux/fcntl.h>
#include <sys/syscall.h>

#include <cerrno>

extern "C" {

long syscall(long number, ...);

static int refuse(int error) {
  errno = error;
  return -1;
}

int open(const char* path, int flags, unsigned mode) {
  if ((flags & O_TMPFILE) == O_TMPFILE) return refuse(EOPNOTSUPP);
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

long copy_file_range() { return refuse(EOPNOTSUPP); }

#ifdef NO_LINKS
int link() { return refuse(EPERM); }
int linkat() { return refuse(EPERM); }
int renameat2(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) {
  constexpr unsigned kNoReplace = 1;
  if (flags != kNoReplace) return refuse(EINVAL);
  return static_cast<int>(syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags));
}
#else
int renameat2() { return refuse(EINVAL); }
#endif
}
