#include "api/format_choice.h"

#include <algorithm>
#include <array>

#include "values/ascii.h"

namespace graft::core {
namespace {

std::string_view formatOfContent(Input& input) {
  // White space, and what a byte order mark or UTF-16 puts before the first character.
  constexpr std::string_view kLeading("\0 \t\r\n\xEF\xBB\xBF\xFE\xFF", 10);
  const std::unique_ptr<Source> source = input.open();
  std::array<char, 512> bytes{};
  const std::size_t size = readFully(*source, bytes.data(), bytes.size());
  std::string_view start(bytes.data(), size);
  if (start.starts_with("PK\3\4")) return "xlsx";
  start.remove_prefix(std::min(start.find_first_not_of(kLeading), size));
  if (start.starts_with('<')) return "xml";
  if (start.starts_with('{') || start.starts_with('[')) return "json";
  if (size == 0) throw Error(Fault::Data, Diagnostic{.place = {input.name()}, .message = "the input is empty"});
  throw Error(Fault::Definition, Diagnostic{.place = {input.name()},
                                            .message = "neither its name nor its first character tells its format",
                                            .hint = "name the format, such as `--from csv`"});
}

bool isDelimited(const Configured& format) { return format.name.text == "csv" || format.name.text == "tsv"; }

void inheritOptions(Configured& format, const Configured& usual) {
  const bool same = format.name.text == usual.name.text;
  if (!same && !(isDelimited(format) && isDelimited(usual))) return;
  for (const Option& option : usual.options) {
    if (!same && option.key.text == "delimiter") continue;
    const auto overrides = [&option](const Option& own) { return own.key.text == option.key.text; };
    if (std::ranges::none_of(format.options, overrides)) format.options.push_back(option);
  }
}

}  // namespace

bool endsIgnoringCase(std::string_view path, std::string_view ending) {
  return path.size() >= ending.size() && ascii::equalIgnoringCase(path.substr(path.size() - ending.size()), ending);
}

bool hasExtension(std::string_view path, std::string_view extension) {
  constexpr std::string_view kPacked = ".gz";
  if (endsIgnoringCase(path, kPacked)) path.remove_suffix(kPacked.size());
  return endsIgnoringCase(path, extension);
}

std::string_view formatOfExtension(std::string_view path) {
  // An .xls goes to the workbook reader, which can say what it is.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> kExtensions = {{
      {".xml", "xml"},
      {".csv", "csv"},
      {".tsv", "tsv"},
      {".json", "json"},
      {".jsonl", "jsonl"},
      {".ndjson", "jsonl"},
      {".xlsx", "xlsx"},
      {".xlsm", "xlsx"},
      {".xls", "xlsx"},
  }};
  for (const auto& [extension, format] : kExtensions) {
    if (hasExtension(path, extension)) return format;
  }
  return {};
}

std::shared_ptr<const Format> FormatChoice::choose(std::string_view given, std::string_view path) const {
  std::string_view text = given.empty() ? formatOfExtension(path) : given;
  if (text.empty() && usual_) text = usual_->name.text;
  if (text.empty()) return nullptr;
  const std::lock_guard lock(mutex_);
  auto found = made_.find(text);
  if (found == made_.end()) found = made_.emplace(text, make(text)).first;
  return found->second;
}

std::shared_ptr<const Format> FormatChoice::chooseFor(std::string_view given, Input& input) const {
  std::shared_ptr<const Format> format = choose(given, input.name());
  return format ? format : choose(formatOfContent(input), {});
}

std::shared_ptr<const Format> FormatChoice::make(std::string_view text) const {
  const SourceText source{"<format>", std::string(text)};
  Mistakes mistakes;
  Configured configured = parseConfigured(source, mistakes);
  mistakes.raise();
  if (usual_ && usual_->name.text == configured.name.text) configured.name.span = usual_->name.span;
  if (usual_) inheritOptions(configured, *usual_);
  std::shared_ptr<const Format> format = makeFormat(configured, mistakes);
  mistakes.raise();
  return format;
}

}  // namespace graft::core
