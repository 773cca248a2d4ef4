// Drives a table format without the runtime: text in, a picture of the nodes out, and events in, bytes out.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "importers/loading.h"
#include "reading.h"

namespace graft::core::testing {

// `rows list { row 0..* { COLUMNS } }`
std::string rowsOf(const std::string& columns);

struct TableRead {
  std::string format = "csv";
  std::string structure = "root any";
  std::size_t batchBytes = 1 << 16;
  bool places = false;  // add "@line:column" to each value
};

// A line for each row, such as `a=1 b=#2.5 c=_ d{e=x}`; then one for each stranger (`?name`), warning and error.
// `#` is a number, `~` a date or time, `%` a boolean, `_` null and `!` a broken node.
std::string readTable(const TableRead& how, const std::string& bytes);
std::string outlineOf(const std::string& format, const std::vector<std::string>& files);

// Sends events by name, as the runtime would.
class Events {
 public:
  Events(Writer& writer, std::vector<const Element*> path) : writer_(writer), path_(std::move(path)) {}
  Events& open(const std::string& name);
  Events& leaf(const std::string& name, const Value& value);
  Events& leaf(const std::string& name, std::string_view text) { return leaf(name, Value::ofText(text)); }
  Events& text(std::string_view text);
  Events& close();
  Writer& writer() { return writer_; }
  std::vector<const Element*> pathTo(const std::string& name) const;

 private:
  Writer& writer_;
  std::vector<const Element*> path_;
};

// The file that `send` makes between the root's open and close, or the error. With `existing`, what is appended to it.
std::string writeTable(const std::string& format, const std::string& structure,
                       const std::function<void(Events&)>& send, const std::string& existing = {});

}  // namespace graft::core::testing
