#include "server.h"

#include <httplib.h>
#include <unistd.h>

#include <array>

#include "calls.h"
#include "page.h"

namespace graft::editor {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* kLoopback = "127.0.0.1";
constexpr const char* kPlainText = "text/plain; charset=utf-8";
// httplib compresses the types that it knows, which on loopback only costs time. A charset makes this one unknown.
constexpr const char* kJson = "application/json; charset=utf-8";
constexpr std::size_t kLargestCall = std::size_t{256} << 20;
// A browser keeps six connections, and each holds a thread.
constexpr std::size_t kThreads = 32;

[[noreturn]] void fail(std::string message, std::string hint = {}) {
  throw Error(Fault::File, Diagnostic{.message = std::move(message), .hint = std::move(hint)});
}

std::string newToken() {
  std::array<unsigned char, 16> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) fail("the system gives no random bytes");
  std::string token;
  for (const unsigned char byte : bytes) token += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
  return token;
}

// Takes as long wherever the first difference is.
bool startsWithSecret(const std::string& text, const std::string& secret) {
  if (text.size() < secret.size()) return false;
  unsigned difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
  return difference == 0;
}

// Host keeps out a site whose name has been pointed at this machine, and Origin one that posts to it.
bool isAllowed(const Request& request, const std::string& prefix, int port) {
  const std::string host = request.get_header_value("Host");
  const std::string suffix = port == 80 ? "" : ':' + std::to_string(port);
  if (host != kLoopback + suffix && host != "localhost" + suffix) return false;
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host) return false;
  return startsWithSecret(request.path, prefix);
}

// The page asks again after a 409, if it still wants the answer: requests may overtake one another.
void sendFailure(const std::exception_ptr& thrown, const authoring::Folder& folder, Response& response) {
  response.status = 422;
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    if (error.fault == Fault::Cancelled) response.status = 409;
    Diagnostic first = error.diagnostics.front();
    first.place.file = folder.shorten(first.place.file);
    const std::string place = first.place.file.empty() ? "" : toString(first.place) + ": ";
    response.set_content(place + first.message + (first.hint.empty() ? "" : '\n' + first.hint), kPlainText);
  } catch (const std::exception& error) {
    response.set_content(error.what(), kPlainText);
  }
}

void sendPage(const std::string& name, Response& response) {
  response.status = 404;
  for (const PageFile& file : kPage) {
    if (file.name != (name.empty() ? "index.html" : name)) continue;
    response.status = 200;
    // Unlike plain content, a provider of known length is not compressed.
    response.set_content_provider(file.bytes.size(), std::string(file.type),
                                  [&file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                                    const std::string_view bytes =
                                        file.bytes.substr(std::min(offset, file.bytes.size()), length);
                                    return !bytes.empty() && sink.write(bytes.data(), bytes.size());
                                  });
  }
}

void sendDownload(const std::optional<authoring::Download>& download, Response& response) {
  response.status = download ? 200 : 404;
  response.set_header("Content-Disposition", "attachment");
  if (!download || download->size == 0) return;
  response.set_content_provider(
      download->size, "application/octet-stream",
      [read = download->read](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        std::string block(std::min<std::size_t>(length, 1 << 20), '\0');
        const std::size_t size = read(offset, block.data(), block.size());
        return size > 0 && sink.write(block.data(), size);
      });
}

bool receiveUpload(const authoring::Folder& folder, const Request& request, const httplib::ContentReader& content) {
  return folder.store(request.get_param_value("path"), request.has_param("replace"), [&](const auto& write) {
    const bool whole = content([&](const char* bytes, std::size_t size) {
      write({bytes, size});
      return true;
    });
    if (!whole) fail("the file did not arrive whole");
  });
}

std::string readCall(const httplib::ContentReader& content) {
  std::string body;
  if (!content([&](const char* bytes, std::size_t size) { return body.append(bytes, size).size() <= kLargestCall; })) {
    fail("the request is too large, or did not arrive whole");
  }
  return body;
}

void configure(httplib::Server& server) {
  server.new_task_queue = [] { return new httplib::ThreadPool(kThreads); };
  server.set_tcp_nodelay(true);
  // The library's own choice, SO_REUSEPORT, would let a second program share the port.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
  });
  server.set_default_headers({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src data:; "
       "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
      {"X-Content-Type-Options", "nosniff"},
      {"Referrer-Policy", "same-origin"},
      {"Cache-Control", "no-store"},
  });
}

}  // namespace

void serve(const authoring::Folder& folder, int port, const std::function<void(const std::string&)>& onListening) {
  const std::string prefix = '/' + newToken() + '/';
  Calls calls(folder);
  httplib::Server server;
  configure(server);
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    if (isAllowed(request, prefix, port)) return httplib::Server::HandlerResponse::Unhandled;
    response.status = 403;
    response.set_content("Open the address that `graft edit` printed.\n", kPlainText);
    return httplib::Server::HandlerResponse::Handled;
  });
  server.set_exception_handler([&](const Request&, Response& response, const std::exception_ptr& thrown) {
    sendFailure(thrown, folder, response);
  });
  server.Get(prefix + "([a-z.]{0,20})",
             [](const Request& request, Response& response) { sendPage(request.matches[1], response); });
  server.Get(prefix + "(download/[0-9]{1,20})", [&](const Request& request, Response& response) {
    sendDownload(calls.download(request.matches[1]), response);
  });
  server.Post(prefix + "upload",
              [&](const Request& request, Response& response, const httplib::ContentReader& content) {
                response.set_content(receiveUpload(folder, request, content) ? "true" : "false", kJson);
              });
  server.Post(prefix + "api/([a-zA-Z]{1,20})",
              [&](const Request& request, Response& response, const httplib::ContentReader& content) {
                response.set_content(calls.answer(request.matches[1], readCall(content)), kJson);
              });

  const int wanted = port;
  port = wanted == 0 ? server.bind_to_any_port(kLoopback) : server.bind_to_port(kLoopback, wanted) ? wanted : -1;
  if (port < 0)
    fail("cannot listen on port " + std::to_string(wanted), "choose another with --port, or leave that out");
  onListening(std::string("http://") + kLoopback + ':' + std::to_string(port) + prefix);
  server.listen_after_bind();
}

}  // namespace graft::editor
