#include "formats/xlsx/workbook.h"

#include <filesystem>
#include <map>

#include "diagnostics/fail.h"
#include "formats/xlsx/part_xml.h"
#include "io/decoding.h"

namespace graft::core {
namespace {

struct Relation {
  std::string type;  // the last word, which the transitional and the strict standard share
  std::string part;
};
using Relations = std::map<std::string, Relation, std::less<>>;

// By id. Those of the package itself are those of the part "".
Relations relationsOf(const ZipArchive& archive, const std::filesystem::path& owner) {
  const std::string part = (owner.parent_path() / "_rels" / owner.filename()).string() + ".rels";
  Relations relations;
  if (!archive.has(part)) return relations;
  pugi::xml_document document;
  loadPart(archive, part, document);
  for (const pugi::xml_node relation : document.document_element().children()) {
    const std::string_view type = attributeNamed(relation, "Type");
    const std::filesystem::path target = owner.parent_path() / attributeNamed(relation, "Target");
    relations[std::string(attributeNamed(relation, "Id"))] = {std::string(type.substr(type.rfind('/') + 1)),
                                                              target.lexically_normal().relative_path().string()};
  }
  return relations;
}

std::string partOfType(const ZipArchive& archive, const Relations& relations, std::string_view type,
                       const std::string& usual) {
  for (const auto& entry : relations) {
    if (entry.second.type == type && archive.has(entry.second.part)) return entry.second.part;
  }
  return archive.has(usual) ? usual : "";
}

}  // namespace

Workbook::Workbook(Input& input) : archive_(input) {
  const std::string part = partOfType(archive_, relationsOf(archive_, ""), "officeDocument", "xl/workbook.xml");
  if (part.ends_with(".bin")) failDataAt({archive_.file()}, "this is a binary .xlsb workbook", "save it as .xlsx");
  if (part.empty() && archive_.has("content.xml")) {
    failDataAt({archive_.file()}, "this is an OpenDocument file", "save it as .xlsx");
  }
  if (part.empty()) failDataAt({archive_.file()}, "this is a zip archive, but not an xlsx workbook");
  readIndex(part);
}

void Workbook::readIndex(const std::string& part) {
  pugi::xml_document document;
  loadPart(archive_, part, document);
  const pugi::xml_node workbook = childNamed(document, "workbook");
  if (!workbook) failDataAt({archive_.file()}, "this is an Office document, but not an xlsx workbook");
  const std::string_view epoch = attributeNamed(childNamed(workbook, "workbookPr"), "date1904");
  epoch1904_ = epoch == "1" || epoch == "true";

  const Relations relations = relationsOf(archive_, part);
  for (const pugi::xml_node sheet : childNamed(workbook, "sheets").children()) {
    if (localName(sheet.name()) != "sheet") continue;
    const std::string name(withoutEscapes(attributeNamed(sheet, "name"), scratch_));
    if (findInvalidUtf8(name) != std::string::npos) archive_.failDamaged(part, "a sheet's name is not valid text");
    const std::string_view id = attributeNamed(sheet, "id");
    if (id.empty()) continue;  // a module of macros
    const auto relation = relations.find(id);
    if (relation == relations.end()) archive_.failDamaged(part, "the sheet " + quotedText(name) + " has no part");
    const std::string_view state = attributeNamed(sheet, "state");
    if (relation->second.type != "worksheet") continue;
    sheets_.push_back({name, relation->second.part, !state.empty() && state != "visible"});
  }
  if (sheets_.empty()) failDataAt({archive_.file()}, "the workbook has no sheet with cells");
  if (sheets_.size() >= UINT16_MAX) failDataAt({archive_.file()}, "the workbook has more than 65,534 sheets");

  const std::string styles = partOfType(archive_, relations, "styles", "xl/styles.xml");
  if (!styles.empty()) readStyles(styles);
  const std::string strings = partOfType(archive_, relations, "sharedStrings", "xl/sharedStrings.xml");
  if (strings.empty()) return;
  stringItems_ = std::make_unique<ItemCutter>(archive_, strings);
  stringItems_->enter("sst", "si");
}

void Workbook::readStyles(const std::string& part) {
  pugi::xml_document document;
  loadPart(archive_, part, document);
  std::map<unsigned, NumberFormat> own;
  for (const pugi::xml_node format : childNamed(document.document_element(), "numFmts").children()) {
    own[format.attribute("numFmtId").as_uint()] = parseNumberFormat(attributeNamed(format, "formatCode"));
  }
  for (const pugi::xml_node style : childNamed(document.document_element(), "cellXfs").children()) {
    if (localName(style.name()) != "xf") continue;
    const unsigned id = style.attribute("numFmtId").as_uint();
    styles_.push_back(own.contains(id) ? own[id] : builtInFormat(id));
  }
}

void Workbook::readStrings() {
  const ItemCutter::Run run = stringItems_->peek(64 << 10);
  scratch_.reset();
  pugi::xml_document document;
  const pugi::xml_parse_result result = loadItems(run.text, scratch_, document);
  if (!result) stringItems_->failDamaged(result.description());
  for (const pugi::xml_node item : document.children()) {
    if (localName(item.name()) != "si") continue;
    const std::string_view text = richTextOf(item, scratch_);
    if (findInvalidUtf8(text) != std::string_view::npos) stringItems_->failDamaged("a string is not valid UTF-8");
    strings_.push_back(stringText_.copy(text));
  }
  stringItems_->consume(run.text.size());
  if (!run.last) return;
  stringItems_->finish();
  stringItems_.reset();
}

}  // namespace graft::core
