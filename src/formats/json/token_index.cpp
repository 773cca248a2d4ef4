#include "formats/json/token_index.h"

#include <simdjson.h>

#include <algorithm>
#include <new>

#include "io/decoding.h"

namespace graft::core::json {
namespace {

struct FirstFault {
  Malformed fault;
  std::size_t soundBytes;  // before the token that has it
};

// simdjson says only that there is one. Like it, this lets a backslash escape a quote outside strings too.
FirstFault findFault(std::string_view text) {
  constexpr std::size_t kOutside = std::string_view::npos;
  const std::size_t invalid = std::min(findInvalidUtf8(text), text.size());
  std::size_t opened = kOutside;
  bool escaped = false;
  std::size_t at = 0;
  for (; at < invalid && (opened == kOutside || static_cast<unsigned char>(text[at]) >= ' '); ++at) {
    if (text[at] == '"' && !escaped) opened = opened == kOutside ? at : kOutside;
    escaped = text[at] == '\\' && !escaped;
  }
  const std::size_t sound = std::min(opened, at);
  if (at == text.size() || text[at] == '\n' || text[at] == '\r') {
    return {{text.data() + sound, "the string that starts here is not closed on its line",
             R"(inside a string, write a line end as \n and a quote as \")", at == text.size()},
            sound};
  }
  if (at == invalid) {
    return {{text.data() + at, "the text is not valid in its encoding",
             R"(if it is not UTF-8, name the encoding, as in json(encoding = "windows-1252"))"},
            sound};
  }
  return {{text.data() + at, "a string holds a control character", R"(write a tab as \t, and others as \u0001 is)"},
          sound};
}

}  // namespace

struct TokenIndex::Engine {
  std::unique_ptr<simdjson::internal::dom_parser_implementation> parser;
};

TokenIndex::TokenIndex() : engine_(std::make_unique<Engine>()) {}
TokenIndex::~TokenIndex() = default;

bool TokenIndex::tryBuild(std::string_view text) {
  auto& parser = engine_->parser;
  if (!parser || parser->capacity() <= text.size()) {
    const std::size_t capacity = text.size() + text.size() / 4 + 1;
    if (simdjson::get_active_implementation()->create_dom_parser_implementation(capacity, 1, parser)) {
      throw std::bad_alloc();
    }
  }
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const simdjson::error_code status =
      text.empty() ? simdjson::EMPTY : parser->stage1(bytes, text.size(), simdjson::stage1_mode::regular);
  parser->structural_indexes[status == simdjson::SUCCESS ? parser->n_structural_indexes : 0] = text.size();
  offsets_ = parser->structural_indexes.get();
  return status == simdjson::SUCCESS || status == simdjson::EMPTY;
}

std::string_view TokenIndex::build(std::string_view text) {
  fault.reset();
  if (tryBuild(text)) return text;
  FirstFault first = findFault(text);
  fault = std::move(first.fault);
  text = text.substr(0, first.soundBytes);
  tryBuild(text);
  return text;
}

}  // namespace graft::core::json
