// The page's files. web/build.js writes their definition.
#pragma once

#include <string_view>
#include <vector>

namespace graft::editor {

struct PageFile {
  std::string_view name;
  std::string_view type;
  std::string_view bytes;
};

extern const std::vector<PageFile> kPage;

}  // namespace graft::editor
