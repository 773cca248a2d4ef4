// Where bytes come from and go to. Failures throw Error: Fault::File from the system, Fault::Data for bad content.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace graft::core {

class Source {
 public:
  virtual ~Source() = default;
  // Reads up to `size` bytes, and gives 0 only at the end.
  virtual std::size_t read(char* into, std::size_t size) = 0;
};

class Sink {
 public:
  virtual ~Sink() = default;
  virtual void write(std::string_view bytes) = 0;
  // Writes what is pending. A sink that wraps another does not finish that one.
  virtual void finish() {}
};

// Bytes that can be read at any offset, from any thread.
class Seekable {
 public:
  virtual ~Seekable() = default;
  virtual std::uint64_t size() const = 0;
  virtual std::size_t readAt(std::uint64_t offset, char* into, std::size_t size) const = 0;
};

// One document, which can be read more than once. gzip is undone on the way. Nothing is opened before it is needed.
class Input {
 public:
  virtual ~Input() = default;
  // For messages and SourceFile().
  virtual const std::string& name() const = 0;
  // Reads from the start. A pipe is spooled as it is read until release is called.
  virtual std::unique_ptr<Source> open() = 0;
  // Promises that the next open is the last.
  virtual void release() {}
  // For formats that need to jump about. A pipe or gzip is spooled whole.
  virtual std::shared_ptr<const Seekable> seekable() = 0;
  // The stored size if it is known, and how much of it the latest Source has read: for a progress bar.
  virtual std::optional<std::uint64_t> storedSize() const = 0;
  virtual std::uint64_t storedPosition() const = 0;
};

// A FIFO or a device is read as a pipe. A file is read up to the size that it had when it was first opened.
std::shared_ptr<Input> fileInput(std::string path);
// The bytes must outlive the input.
std::shared_ptr<Input> memoryInput(std::string name, std::string_view bytes);
std::shared_ptr<Input> pipeInput(std::string name, std::unique_ptr<Source> source);

// Reads until there are `size` bytes or the source ends.
std::size_t readFully(Source& source, char* into, std::size_t size);
std::string readAll(Source& source);
// Gives `start` and then the rest: a way to put back bytes that were read to see what kind of input it is.
std::unique_ptr<Source> prefixedSource(std::string start, std::unique_ptr<Source> rest);

class NullSink : public Sink {
 public:
  void write(std::string_view /*bytes*/) override {}
};

// Appends to a string that outlives it.
class StringSink : public Sink {
 public:
  explicit StringSink(std::string& text) : text_(text) {}
  void write(std::string_view bytes) override { text_ += bytes; }

 private:
  std::string& text_;
};

}  // namespace graft::core
