// What the page can ask for: JSON in, JSON out. web/protocol.ts lists the calls.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "graft/authoring.h"
#include "lane.h"

namespace graft::editor {

// For any number of threads.
class Calls {
 public:
  explicit Calls(const authoring::Folder& folder) : folder_(folder) {}

  // Throws what the page should show.
  std::string answer(const std::string& name, const std::string& body);
  // Of the latest run.
  std::optional<authoring::Download> download(const std::string& address);

 private:
  std::string run(const authoring::Subject& map, const authoring::Trial& trial, const authoring::Delivery& delivery);

  const authoring::Folder& folder_;
  Lane previews_;
  Lane traces_;
  Lane runs_;
  std::mutex mutex_;
  std::map<std::string, authoring::Download> downloads_;
  std::size_t downloadCount_ = 0;
};

}  // namespace graft::editor
