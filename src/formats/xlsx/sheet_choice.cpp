#include "formats/xlsx/sheet_choice.h"

#include <fnmatch.h>

#include <algorithm>

#include "diagnostics/fail.h"
#include "formats/table/columns.h"
#include "formats/xlsx/sheet_reader.h"

namespace graft::core {
namespace {

std::size_t childrenWithLoops(const Element& root) {
  const std::vector<const Element*>& children = root.content->children;
  return std::count_if(children.begin(), children.end(), [](const Element* child) { return isOrHoldsLoop(*child); });
}

bool holdsTable(const Element& element) { return element.content->type == Type::Any || childrenWithLoops(element) > 0; }

[[noreturn]] void failNoSheet(const Workbook& workbook, const std::string& name) {
  std::string names;
  for (const SheetEntry& sheet : workbook.sheets()) names += (names.empty() ? "" : ", ") + quotedText(sheet.name);
  failDataAt({workbook.archive().file()}, "there is no sheet " + quotedText(name), "the workbook has " + names);
}

const TableStep& sheetStep(const TableShape& shape) {
  return shape.containers.size() > 1 ? shape.containers[1] : shape.row;
}

// The very name wins over one that differs in case or spaces.
std::optional<std::size_t> findSheet(const Workbook& workbook, const std::string& name) {
  const std::string folded = foldName(name);
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < workbook.sheets().size(); ++i) {
    if (workbook.sheets()[i].name == name) return i;
    if (!found && foldName(workbook.sheets()[i].name) == folded) found = i;
  }
  return found;
}

// Nothing if no sheet has a child's name, and the root can be read as one table instead.
std::optional<SheetChoice> chooseByName(Workbook& workbook, const WorkbookShapes& shapes, const XlsxOptions& options) {
  std::vector<const TableShape*> shapeOfSheet(workbook.sheets().size());
  const TableShape* wildcard = nullptr;
  const Element* missing = nullptr;
  bool anyFound = false;
  for (const TableShape& shape : shapes.sheets) {
    const TableStep& step = sheetStep(shape);
    if (step.element->wildcard) {
      wildcard = &shape;
    } else if (const std::optional<std::size_t> sheet = findSheet(workbook, step.element->name)) {
      shapeOfSheet[*sheet] = &shape;
      anyFound = true;
    } else if (missing == nullptr && step.projection != nullptr && step.element->min > 0) {
      missing = step.element;
    }
  }
  if (!anyFound && wildcard == nullptr) {
    if (shapes.table) return std::nullopt;
    if (missing == nullptr) missing = sheetStep(shapes.sheets.front()).element;
  }
  if (missing != nullptr) failNoSheet(workbook, missing->name);

  SheetChoice choice;
  for (std::size_t sheet = 0; sheet < shapeOfSheet.size(); ++sheet) {
    const TableShape* shape = shapeOfSheet[sheet];
    if (shape == nullptr) {
      if (SheetReader(workbook, sheet, options).empty()) continue;
      shape = wildcard;
    }
    if (shape == nullptr) {
      choice.strangers.push_back(workbook.sheets()[sheet].name);
    } else if (sheetStep(*shape).projection != nullptr) {
      choice.sheets.push_back({sheet, shape});
    }
  }
  return choice;
}

// The first sheet with the most known names, a visible one before a hidden one.
SheetChoice chooseBestSheet(Workbook& workbook, const TableShape& shape, const XlsxOptions& options) {
  SheetChoice choice{.sheets = {{0, &shape}}};
  if (workbook.sheets().size() == 1) return choice;
  std::pair<std::size_t, bool> best;
  std::vector<std::size_t> rivals;
  for (const std::size_t sheet : filledSheets(workbook, options)) {
    const std::pair fit(SheetReader(workbook, sheet, options).knownNames(shape), !workbook.sheets()[sheet].hidden);
    if (fit > best) rivals.clear();
    if (fit >= best) rivals.push_back(sheet);
    best = std::max(best, fit);
  }
  choice.sheets.front().sheet = rivals.front();
  if (rivals.size() > 1) {
    choice.warnings.push_back({.place = {workbook.archive().file()},
                               .message = "only the sheet " + quotedText(workbook.sheets()[rivals[0]].name) +
                                          " is read, though " + quotedText(workbook.sheets()[rivals[1]].name) +
                                          " fits the structure as well",
                               .hint = R"(name one with xlsx(sheet = "..."), or read all with sheet = "*")",
                               .warning = true});
  }
  return choice;
}

}  // namespace

bool childrenAreSheets(const Element& root, const XlsxOptions& options) {
  const std::vector<const Element*>& children = root.content->children;
  if (options.sheet || children.empty() || root.content->type != Type::None) return false;
  const std::size_t loops = childrenWithLoops(root);
  if (loops != 1) return loops > 1;
  const Element& first = *children.front();
  if (children.size() == 1) return !first.repeats() || (first.wildcard && holdsTable(first));
  // Plain values beside one loop are columns of its table.
  return std::ranges::none_of(
      children, [](const Element* child) { return !child->repeats() && child->content->children.empty(); });
}

WorkbookShapes::WorkbookShapes(const Projection& root, const XlsxOptions& options) : root(root) {
  const TableStep top{root.element, &root};
  const bool several = childrenAreSheets(*root.element, options);
  if (!several || childrenWithLoops(*root.element) == 1) table = shapeOf({top});
  if (root.element->content->type == Type::Any) sheets.push_back(shapeOf({top, {&anyElement(), &root}}));
  if (!several) return;
  for (const Element* child : root.element->content->children) sheets.push_back(shapeOf({top, top.child(*child)}));
}

std::vector<std::size_t> filledSheets(Workbook& workbook, const XlsxOptions& options) {
  std::vector<std::size_t> matching;
  const std::string pattern = foldName(options.sheet.value_or("*"));
  for (std::size_t sheet = 0; sheet < workbook.sheets().size(); ++sheet) {
    if (fnmatch(pattern.c_str(), foldName(workbook.sheets()[sheet].name).c_str(), 0) == 0) matching.push_back(sheet);
  }
  if (matching.empty()) failNoSheet(workbook, options.sheet.value_or("*"));
  if (matching.size() == 1) return matching;
  const std::size_t first = matching.front();
  std::erase_if(matching, [&](std::size_t sheet) { return SheetReader(workbook, sheet, options).empty(); });
  if (matching.empty()) matching.push_back(first);
  return matching;
}

SheetChoice chooseSheets(Workbook& workbook, const WorkbookShapes& shapes, const XlsxOptions& options) {
  const bool any = shapes.root.element->content->type == Type::Any;
  if (!any && !shapes.sheets.empty()) {
    if (std::optional<SheetChoice> choice = chooseByName(workbook, shapes, options)) return std::move(*choice);
  }
  if (!shapes.table) failNoSheet(workbook, shapes.root.element->name);
  if (!any && !options.sheet) return chooseBestSheet(workbook, *shapes.table, options);
  const std::vector<std::size_t> sheets = filledSheets(workbook, options);
  const TableShape* shape = options.sheet || sheets.size() == 1 ? &*shapes.table : &shapes.sheets.front();
  SheetChoice choice;
  for (const std::size_t sheet : sheets) choice.sheets.push_back({sheet, shape});
  return choice;
}

}  // namespace graft::core
