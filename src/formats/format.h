// A format with its options. Each is one folder, and one line in registry.cpp.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/reading.h"
#include "formats/writing.h"
#include "syntax/options.h"

namespace graft::core {

// Immutable, and shared by threads. Plans do not refer to the Format that made them.
class Format {
 public:
  virtual ~Format() = default;
  // "xml", "csv", "json", "jsonl" or "xlsx".
  virtual std::string_view name() const = 0;
  // Both throw a definition Error if the format cannot hold that shape, such as two sibling loops in a table.
  virtual std::unique_ptr<ReadPlan> readPlan(const Projections& projections) const = 0;
  virtual std::unique_ptr<WritePlan> writePlan(const Element& root) const = 0;
  // For tables: the text of a structure that carries every cell of these inputs unchanged, from their headers alone.
  virtual std::optional<std::string> outline(const std::vector<Input*>& /*inputs*/) const { return std::nullopt; }
};

// Each reads its options from `options`; the registry calls finish().
std::shared_ptr<const Format> makeXmlFormat(OptionReader& options);
std::shared_ptr<const Format> makeCsvFormat(OptionReader& options);
std::shared_ptr<const Format> makeTsvFormat(OptionReader& options);
std::shared_ptr<const Format> makeJsonFormat(OptionReader& options);
std::shared_ptr<const Format> makeJsonLinesFormat(OptionReader& options);
std::shared_ptr<const Format> makeXlsxFormat(OptionReader& options);

// Null, with mistakes, for an unknown format or wrong options.
std::shared_ptr<const Format> makeFormat(const Configured& configured, Mistakes& mistakes);

}  // namespace graft::core
