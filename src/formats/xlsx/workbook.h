// What all the sheets of a workbook share: their index, the number formats and the strings.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/xlsx/item_cutter.h"
#include "formats/xlsx/number_formats.h"
#include "formats/xlsx/zip_archive.h"

namespace graft::core {

struct SheetEntry {
  std::string name;
  std::string part;
  bool hidden = false;
};

class Workbook {
 public:
  explicit Workbook(Input& input);

  const ZipArchive& archive() const { return archive_; }
  // Those with cells, not charts, in the order of their tabs.
  const std::vector<SheetEntry>& sheets() const { return sheets_; }
  bool epoch1904() const { return epoch1904_; }
  NumberFormat formatOfStyle(std::size_t style) const {
    return style < styles_.size() ? styles_[style] : NumberFormat{};
  }

  // Strings are read as far as they are needed, since a header needs few. Only after readAllStrings may several
  // threads ask.
  std::optional<std::string_view> sharedString(std::size_t index) {
    while (index >= strings_.size() && stringItems_ != nullptr) readStrings();
    return index < strings_.size() ? std::optional(strings_[index]) : std::nullopt;
  }
  void readAllStrings() { sharedString(SIZE_MAX); }

 private:
  void readIndex(const std::string& part);
  void readStyles(const std::string& part);
  void readStrings();

  ZipArchive archive_;
  std::vector<SheetEntry> sheets_;
  bool epoch1904_ = false;
  std::vector<NumberFormat> styles_;
  std::unique_ptr<ItemCutter> stringItems_;  // null once all are read
  std::vector<std::string_view> strings_;
  Arena stringText_;
  Arena scratch_;
};

}  // namespace graft::core
