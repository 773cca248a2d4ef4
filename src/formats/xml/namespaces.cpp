#include "formats/xml/namespaces.h"

#include "formats/xml/names.h"

namespace graft::core::xml {

void Namespaces::reset() {
  latest_ = {};
  bindings_.clear();
  bindings_.reserve(8);
  declare("", "", kNoSpace);
  declare("xml", kXmlUri, kXmlSpace);
}

void Namespaces::declare(std::string_view prefix, std::string_view uri, Space space) {
  std::uint32_t& latest = latest_[bucketOf(prefix)];
  bindings_.push_back({prefix, uri, space, latest});
  latest = bindings_.size() - 1;
}

}  // namespace graft::core::xml
