// A temporary folder that a test works in.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace graft::core {

class Folder {
 public:
  Folder() : path_(std::filesystem::temp_directory_path() / "graft-test-XXXXXX") {
    if (::mkdtemp(path_.data()) == nullptr) throw std::runtime_error("cannot make " + path_);
  }
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  std::string operator/(const std::string& name) const { return path_ + '/' + name; }
  void write(const std::string& name, const std::string& bytes) const { std::ofstream(*this / name) << bytes; }
  std::string read(const std::string& name) const {
    std::ostringstream bytes;
    bytes << std::ifstream(*this / name).rdbuf();
    return bytes.str();
  }
  // Everything in it, at any depth, in name order and joined by spaces.
  std::string names() const {
    std::vector<std::string> found;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(path_)) {
      found.push_back(entry.path().string().substr(path_.size() + 1));
    }
    std::ranges::sort(found);
    std::string text;
    for (const std::string& name : found) text += (text.empty() ? "" : " ") + name;
    return text;
  }

 private:
  std::string path_;
};

}  // namespace graft::core
