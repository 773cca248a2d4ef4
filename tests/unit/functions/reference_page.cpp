// docs/functions.md is made from the declarations. To write it anew, run this test with GRAFT_WRITE_DOCS=1.
#include <algorithm>
#include <catch2/catch.hpp>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "functions/function.h"
#include "values/ascii.h"

using namespace graft::core;

namespace {

constexpr std::string_view kIntroduction = R"(# Functions

`graft functions NAME` shows an entry of this page, and `graft eval EXPRESSION` tries one out. Arguments in brackets may
be left out. Unless an entry says otherwise, a function of no value gives no value, a test of no value is false, and an
aggregate skips it. [Values](values.md) has the rules of conversion, comparison and date patterns.
)";

struct FamilyMembers {
  std::string title;
  std::vector<const Function*> functions;
};

std::vector<FamilyMembers> familiesOf(const Registry& registry) {
  std::vector<FamilyMembers> families;
  for (const auto& function : registry.all()) {
    std::string title = function->family;
    if (!title.empty()) title[0] = ascii::toUpper(title[0]);
    if (families.empty() || families.back().title != title) families.push_back({title});
    families.back().functions.push_back(function.get());
  }
  return families;
}

std::string wrapped(std::string_view text) {
  constexpr std::size_t kWidth = 120;
  std::string lines;
  while (!text.empty()) {
    const std::size_t end = text.size() <= kWidth ? text.size() : std::min(text.rfind(' ', kWidth), text.size());
    lines.append(text.substr(0, end)) += '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

std::string exampleLines(const Function& function) {
  std::string lines;
  for (const Example& example : function.examples) {
    lines.append(example.expression).append("  # ");
    if (example.result.empty()) lines += "no value";
    for (const char letter : example.result) letter == '\n' ? lines += ", then " : lines += letter;
    lines += '\n';
  }
  return lines;
}

std::string referencePage(const Registry& registry) {
  std::string index = "\n| family | functions |\n|---|---|\n";
  std::string entries;
  for (const FamilyMembers& family : familiesOf(registry)) {
    index += "| " + family.title + " |";
    entries += "\n## " + family.title + '\n';
    for (const Function* function : family.functions) {
      std::string anchor = function->name;
      std::ranges::transform(anchor, anchor.begin(), ascii::toLower);
      index += " [" + function->name + "](#" + anchor + ')';
      entries += "\n### " + function->name + "\n\n`" + function->signature() + "`\n\n" + wrapped(function->summary);
      if (!function->examples.empty()) entries += "\n```\n" + exampleLines(*function) + "```\n";
    }
    index += " |\n";
  }
  return std::string(kIntroduction) + index + entries;
}

}  // namespace

TEST_CASE("the reference page is current") {
  const std::string path = GRAFT_SOURCE_DIR "/docs/functions.md";
  const std::string page = referencePage(Registry::builtIn());
  if (std::getenv("GRAFT_WRITE_DOCS") != nullptr) std::ofstream(path) << page;
  std::ostringstream saved;
  saved << std::ifstream(path).rdbuf();
  INFO("run test_functions with GRAFT_WRITE_DOCS=1");
  CHECK((saved.str() == page));
}
