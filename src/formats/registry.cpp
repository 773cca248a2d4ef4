#include <map>

#include "formats/format.h"

namespace graft::core {

std::shared_ptr<const Format> makeFormat(const Configured& configured, Mistakes& mistakes) {
  using Maker = std::shared_ptr<const Format> (*)(OptionReader&);
  static const std::map<std::string, Maker> makers = {
      {"csv", makeCsvFormat},          //
      {"json", makeJsonFormat},        //
      {"jsonl", makeJsonLinesFormat},  //
      {"tsv", makeTsvFormat},          //
      {"xlsx", makeXlsxFormat},        //
      {"xml", makeXmlFormat},
  };
  const auto found = makers.find(configured.name.text);
  if (found == makers.end()) {
    std::string names;
    for (const auto& maker : makers) names += (names.empty() ? "" : ", ") + maker.first;
    mistakes.add(configured.name.span, "there is no format `" + configured.name.text + "`", "the formats are " + names);
    return nullptr;
  }
  Mistakes own;
  OptionReader options(configured, own);
  std::shared_ptr<const Format> format = found->second(options);
  options.finish();
  for (Diagnostic& mistake : own.sorted()) mistakes.add(std::move(mistake));
  return own.empty() ? format : nullptr;
}

}  // namespace graft::core
