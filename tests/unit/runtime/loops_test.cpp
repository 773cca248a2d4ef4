// Joins, groups and sorts against nested loops over plain vectors.
#include <algorithm>
#include <catch2/catch.hpp>

#include "runtime/key_table.h"
#include "runtime/running.h"

namespace {

struct Row {
  std::string key;
  int number;
};

const std::string kTable = "format csv\nrows list { row 0..* { key string; n int32 } }";

std::vector<Row> makeRows(Dice& dice, int count, int keys) {
  std::vector<Row> rows;
  for (int i = 0; i < count; ++i) {
    const std::string start = dice.oneIn(2) ? "k" : "a long start that many keys share ";
    rows.push_back({dice.oneIn(8) ? "" : start + std::to_string(dice.below(keys)), dice.below(40) - 10});
  }
  return rows;
}

std::string asCsv(const std::vector<Row>& rows) {
  std::string text = "key,n\n";
  for (const Row& row : rows) text += row.key + ',' + std::to_string(row.number) + '\n';
  return text;
}

void requireRows(const std::string& statement, const std::vector<Row>& input, const std::vector<Row>& lookup,
                 const std::string& wanted) {
  const graft::Map map = compile(kTable, "output rows as csv(header = false)\nlookup $other in\n" + statement);
  const std::string other = asCsv(lookup);
  for (const graft::Settings& settings : waysToRun()) {
    CAPTURE(statement, settings.batchBytes);
    graft::RunOptions options{.settings = settings};
    options.lookups["other"] = map.loadLookup("other", {graft::Input::memory(other)}, settings);
    const Outcome outcome = runMap(map, {asCsv(input)}, options);
    REQUIRE(outcome.error.empty());
    REQUIRE(outcome.output == wanted);
  }
}

std::string naiveJoin(const std::vector<Row>& left, const std::vector<Row>& right, const std::string& kind,
                      const std::string& matches) {
  std::string text;
  std::vector<bool> matched(right.size());
  for (const Row& row : left) {
    std::vector<int> found;
    for (std::size_t i = 0; i < right.size(); ++i) {
      if (row.key.empty() || row.key != right[i].key || right[i].number < row.number) continue;
      found.push_back(right[i].number);
      matched[i] = true;
    }
    if (!found.empty() && matches != "all") found = {matches == "first" ? found.front() : found.back()};
    for (const int number : found) text += std::to_string(row.number) + ',' + std::to_string(number) + '\n';
    if (found.empty() && !kind.empty()) text += std::to_string(row.number) + ",\n";
  }
  for (std::size_t i = 0; kind == "full" && i < right.size(); ++i) {
    if (!matched[i]) text += ',' + std::to_string(right[i].number) + '\n';
  }
  return text;
}

std::vector<std::vector<Row>> naiveGroups(const std::vector<Row>& rows, bool adjacent) {
  std::vector<std::vector<Row>> groups;
  for (const Row& row : rows) {
    const auto from = adjacent && !groups.empty() ? groups.end() - 1 : groups.begin();
    const auto group =
        std::find_if(from, groups.end(), [&](const std::vector<Row>& each) { return each[0].key == row.key; });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(row);
  }
  return groups;
}

}  // namespace

TEST_CASE("joins of every kind agree with nested loops") {
  Dice dice(1);
  for (const std::string kind : {"", "left", "full"}) {
    for (const std::string matches : {"first", "last", "all"}) {
      const std::vector<Row> left = makeRows(dice, 60, 12);
      const std::vector<Row> right = makeRows(dice, 40, 15);
      std::string statement = "row for row ";
      statement.append(kind).append(" join ").append(matches);
      requireRows(statement + " $other/row as $o on $o/key == key and $o/n >= n { a = n; b = $o/n }", left, right,
                  naiveJoin(left, right, kind, matches));
    }
  }
}

TEST_CASE("a join on a lookup that outgrows memory finds every key") {
  std::vector<Row> right;
  right.reserve(20'000);
  for (int i = 0; i < 20'000; ++i) right.push_back({"key " + std::to_string(i), i});
  const std::vector<Row> left = {{"key 19999", 1}, {"key 20000", 2}, {"key 0", 0}, {"key 7777", 4}};
  const graft::Map map =
      compile(kTable, "output rows as csv\nlookup $o in\nrow for row join $o/row as $r on $r/key == key { n = $r/n }");
  const std::string other = asCsv(right);
  graft::RunOptions options{.settings = {.memory = 100'000}};
  options.lookups["o"] = map.loadLookup("o", {graft::Input::memory(other)}, options.settings);
  REQUIRE(runMap(map, {asCsv(left)}, options).output == "n\n19999\n0\n7777\n");
}

TEST_CASE("groups keep the order of first appearance, and of their members") {
  Dice dice(2);
  for (const bool adjacent : {false, true}) {
    const std::vector<Row> rows = makeRows(dice, 300, adjacent ? 1 : 20);
    std::string wanted;
    for (const std::vector<Row>& group : naiveGroups(rows, adjacent)) {
      wanted += group[0].key;
      for (const Row& member : group) wanted += (&member == group.data() ? ',' : '|') + std::to_string(member.number);
      wanted += '\n';
    }
    requireRows(std::string("row for row group ") + (adjacent ? "adjacent" : "") +
                    " by key { k = key; n = Join($group/n, \"|\") }",
                rows, {}, wanted);
  }
}

TEST_CASE("sorts are stable, and come after distinct and before limit") {
  Dice dice(3);
  const std::vector<Row> rows = makeRows(dice, 400, 30);
  std::vector<Row> sorted = rows;
  std::ranges::stable_sort(sorted, [](const Row& a, const Row& b) { return a.key > b.key; });
  requireRows("row for row sort by key desc { * }", rows, {}, asCsv(sorted).substr(6));

  sorted.clear();
  for (const std::vector<Row>& group : naiveGroups(rows, false)) sorted.push_back(group[0]);
  std::ranges::stable_sort(sorted, [](const Row& a, const Row& b) { return a.number < b.number; });
  sorted.resize(25);
  requireRows("row for row distinct by key sort by n limit 25 { * }", rows, {}, asCsv(sorted).substr(6));
  requireRows("row for row group by key sort by n limit 25 { * }", rows, {}, asCsv(sorted).substr(6));
}

TEST_CASE("a key table can forget its latest keys") {
  Dice dice(4);
  graft::core::KeyTable table;
  std::vector<std::string> model;
  for (int step = 0; step < 3000; ++step) {
    const std::string key = std::string(dice.below(20), 'x') + std::to_string(dice.below(30));
    const auto number = static_cast<std::uint32_t>(std::ranges::find(model, key) - model.begin());
    REQUIRE(table.add(key) == number);
    if (number == model.size()) model.push_back(key);
    if (!dice.oneIn(40)) continue;
    model.resize(model.size() - dice.below(std::min<int>(20, static_cast<int>(model.size()))));
    table.truncate(static_cast<std::uint32_t>(model.size()));
  }
}
