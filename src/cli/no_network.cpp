// Debian's Xerces is built to fetch documents through libcurl, which Graft never lets it do. To load libcurl and the
// thirty libraries behind it would take several times as long as the rest of a small run. So the command line links
// Xerces from its archive, with these refusals in libcurl's place.

namespace {

constexpr int kFailed = 2;

}  // namespace

extern "C" {

int curl_global_init(long /*flags*/) { return 0; }
void curl_global_cleanup() {}

void* curl_easy_init() { return nullptr; }
int curl_easy_setopt() { return kFailed; }
int curl_easy_getinfo() { return kFailed; }
void curl_easy_cleanup() {}

void* curl_multi_init() { return nullptr; }
int curl_multi_add_handle() { return kFailed; }
int curl_multi_remove_handle() { return kFailed; }
int curl_multi_perform() { return kFailed; }
int curl_multi_fdset() { return kFailed; }
int curl_multi_timeout() { return kFailed; }
void* curl_multi_info_read() { return nullptr; }
int curl_multi_cleanup() { return kFailed; }

void* curl_slist_append() { return nullptr; }
void curl_slist_free_all() {}
}
