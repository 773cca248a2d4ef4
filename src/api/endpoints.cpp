// The ways to make an Input or an Output.
#include <unistd.h>

#include <cerrno>
#include <istream>
#include <ostream>

#include "diagnostics/fail.h"
#include "graft/graft.h"
#include "io/descriptors.h"

namespace graft {

Input Input::file(std::string path) { return {.kind = Kind::File, .name = std::move(path)}; }

Input Input::files(std::string pattern) { return {.kind = Kind::Files, .name = std::move(pattern)}; }

Input Input::memory(std::string_view bytes, std::string name) {
  return {.kind = Kind::Memory, .name = std::move(name), .bytes = bytes};
}

Input Input::stream(std::istream& stream, std::string name) {
  Reader read = [&stream, name](char* into, std::size_t size) {
    if (stream.eof()) return std::size_t{0};
    stream.read(into, static_cast<std::streamsize>(size));
    if (stream.fail() && !stream.eof()) core::failFile(name, "read", EIO);
    return static_cast<std::size_t>(stream.gcount());
  };
  return reader(std::move(read), std::move(name));
}

Input Input::reader(Reader read, std::string name) {
  return {.kind = Kind::Reader, .name = std::move(name), .read = std::move(read)};
}

Input Input::standardInput() {
  static constexpr const char* kName = "<stdin>";
  return reader([](char* into, std::size_t size) { return core::readSome(STDIN_FILENO, into, size, kName); }, kName);
}

Input Input::as(std::string format) && {
  this->format = std::move(format);
  return std::move(*this);
}

Output Output::file(std::string path) { return {.kind = Kind::File, .name = std::move(path)}; }

Output Output::memory(std::string& into) { return {.kind = Kind::Memory, .into = &into}; }

Output Output::stream(std::ostream& stream) {
  return writer([&stream](std::string_view bytes) {
    stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    if (!stream.flush()) core::failFile("<stream>", "write", EIO);
  });
}

Output Output::writer(Writer write) { return {.kind = Kind::Writer, .write = std::move(write)}; }

Output Output::standardOutput() {
  return writer([](std::string_view bytes) { core::writeAll(STDOUT_FILENO, bytes, "<stdout>"); });
}

Output Output::as(std::string format) && {
  this->format = std::move(format);
  return std::move(*this);
}

Output Output::of(std::string branch) && {
  this->branch = std::move(branch);
  return std::move(*this);
}

Output Output::appending() && {
  append = true;
  return std::move(*this);
}

}  // namespace graft
