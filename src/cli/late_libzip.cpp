// libzip brings OpenSSL with it, and to load that takes a quarter of a small run. These stand in for the functions that
// workbooks need, and load libzip when the first is called. Should one be missing here, the linker takes libzip itself.
#include <dlfcn.h>
#include <zip.h>

#include "graft/errors.h"

namespace {

void* findInLibzip(const char* name) {
  static void* const library = dlopen(GRAFT_LIBZIP, RTLD_LAZY);
  if (void* function = library != nullptr ? dlsym(library, name) : nullptr) return function;
  throw graft::Error(graft::Fault::File,
                     graft::Diagnostic{.message = "cannot load " GRAFT_LIBZIP ", which reads workbooks"});
}

}  // namespace

#define GRAFT_REAL(name) reinterpret_cast<decltype(&(name))>(findInLibzip(#name))

extern "C" {

zip_source_t* zip_source_function_create(zip_source_callback callback, void* state, zip_error_t* error) {
  return GRAFT_REAL(zip_source_function_create)(callback, state, error);
}
zip_int64_t zip_source_seek_compute_offset(zip_uint64_t offset, zip_uint64_t length, void* data, zip_uint64_t size,
                                           zip_error_t* error) {
  return GRAFT_REAL(zip_source_seek_compute_offset)(offset, length, data, size, error);
}
void zip_source_free(zip_source_t* source) { GRAFT_REAL(zip_source_free)(source); }

zip_t* zip_open_from_source(zip_source_t* source, int flags, zip_error_t* error) {
  return GRAFT_REAL(zip_open_from_source)(source, flags, error);
}
zip_int64_t zip_name_locate(zip_t* zip, const char* name, zip_flags_t flags) {
  return GRAFT_REAL(zip_name_locate)(zip, name, flags);
}
int zip_stat(zip_t* zip, const char* name, zip_flags_t flags, zip_stat_t* status) {
  return GRAFT_REAL(zip_stat)(zip, name, flags, status);
}
void zip_stat_init(zip_stat_t* status) { GRAFT_REAL(zip_stat_init)(status); }
const char* zip_strerror(zip_t* zip) { return GRAFT_REAL(zip_strerror)(zip); }
void zip_discard(zip_t* zip) { GRAFT_REAL(zip_discard)(zip); }

zip_file_t* zip_fopen_index(zip_t* zip, zip_uint64_t index, zip_flags_t flags) {
  return GRAFT_REAL(zip_fopen_index)(zip, index, flags);
}
zip_int64_t zip_fread(zip_file_t* file, void* into, zip_uint64_t size) {
  return GRAFT_REAL(zip_fread)(file, into, size);
}
const char* zip_file_strerror(zip_file_t* file) { return GRAFT_REAL(zip_file_strerror)(file); }
int zip_fclose(zip_file_t* file) { return GRAFT_REAL(zip_fclose)(file); }

void zip_error_init(zip_error_t* error) { GRAFT_REAL(zip_error_init)(error); }
void zip_error_set(zip_error_t* error, int code, int system) { GRAFT_REAL(zip_error_set)(error, code, system); }
zip_int64_t zip_error_to_data(const zip_error_t* error, void* data, zip_uint64_t size) {
  return GRAFT_REAL(zip_error_to_data)(error, data, size);
}
const char* zip_error_strerror(zip_error_t* error) { return GRAFT_REAL(zip_error_strerror)(error); }
void zip_error_fini(zip_error_t* error) { GRAFT_REAL(zip_error_fini)(error); }
}
