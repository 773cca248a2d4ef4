#include "functions/parameters.h"

#include <functional>
#include <unordered_map>

#include "graft/errors.h"

namespace graft::core {

struct CompiledCache::State {
  using Entries = std::unordered_map<std::string, std::shared_ptr<const void>>;
  static constexpr std::size_t kEntries = 512;

  std::string key;
  Entries recent;
  Entries older;  // what `recent` held when it was last full
};

CompiledCache::CompiledCache() : state_(std::make_unique<State>()) {}
CompiledCache::~CompiledCache() = default;

const void* CompiledCache::find(std::span<const Value> texts, Compile compile) {
  State& state = *state_;
  state.key.clear();
  for (const Value& text : texts) {
    if (text.isText()) state.key += text.text();
    state.key += '\xFF';  // never part of UTF-8
  }
  if (const auto found = state.recent.find(state.key); found != state.recent.end()) return found->second.get();
  std::shared_ptr<const void> compiled;
  try {
    const auto found = state.older.find(state.key);
    compiled = found != state.older.end() ? found->second : compile(texts.data());
  } catch (Error& error) {
    error.fault = Fault::Data;
    throw;
  }
  if (state.recent.size() == State::kEntries) state.older = std::exchange(state.recent, {});
  return state.recent.emplace(state.key, std::move(compiled)).first->second.get();
}

}  // namespace graft::core
