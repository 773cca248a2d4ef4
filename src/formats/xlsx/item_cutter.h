// Reads a long list in a workbook's XML, such as a sheet's rows, as runs of whole items. Prefixes are ignored.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "formats/xlsx/zip_archive.h"
#include "values/buffer.h"

namespace graft::core {

class ItemCutter {
 public:
  struct Run {
    std::string_view text;  // until the next call
    bool last = true;
  };

  ItemCutter(const ZipArchive& archive, std::string part);

  // Moves into the next element called `list`, and says whether there is one.
  bool enter(std::string_view list, std::string_view item);
  // The end of what that passed over, until the next call.
  std::string_view passed() const { return text_.view().substr(0, at_); }
  // At least `target` bytes of items, or all that are left.
  Run peek(std::size_t target);
  void consume(std::size_t size) { at_ += size; }
  // Reads to the part's end, where its checksum is tested.
  void finish();
  [[noreturn]] void failDamaged(const std::string& why) const { archive_.failDamaged(part_, why); }

 private:
  // The next `size` bytes, or fewer at the end.
  std::string_view window(std::size_t size);

  const ZipArchive& archive_;
  std::string part_;
  std::unique_ptr<Source> source_;
  Buffer text_;
  std::size_t at_ = 0;
  bool sourceEnded_ = false;
  std::string_view list_;
  std::string_view item_;
  bool emptyList_ = true;
};

// The offset of the first start tag, or end tag, of `name` from `from` on, outside comments and CDATA; or npos.
std::size_t findTag(std::string_view text, std::string_view name, bool endTag, std::size_t from = 0);
// The value of an attribute in the start tag that `text` begins with; empty if it has none.
std::string_view attributeInTag(std::string_view text, std::string_view name);

}  // namespace graft::core
