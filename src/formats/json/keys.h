// An output's keys, escaped once.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "structures/structure.h"

namespace graft::core::json {

struct Key;
using Keys = std::vector<Key>;  // by Element::index

struct Key {
  std::string text;  // with quotes and colon
  const Keys* children = nullptr;
};

struct OutputKeys {
  OutputKeys(const Element& root, bool indented);
  OutputKeys(const OutputKeys&) = delete;
  OutputKeys& operator=(const OutputKeys&) = delete;

  Key root;
  std::string ownText;
  bool textWithAttributes = false;  // some element has both
  std::unordered_map<const Content*, Keys> byContent;
};

}  // namespace graft::core::json
