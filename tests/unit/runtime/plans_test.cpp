// The result of a map never depends on how the input is cut, on the threads, on memory or on the plan.
#include <catch2/catch.hpp>

#include "runtime/running.h"

namespace {

const std::string kStructure = R"(
bank {
  @id 0..1 string
  head { from string }
  account 0..* {
    @id string
    owner 0..1 { name string }
    entries 0..1 { entry 0..* { @n string; kind string; amount string; tag 0..* string } }
    closing 0..1 string
  }
  rate 0..* { kind string; factor string }
  tail 0..1 { batch string }
})";

// Statements that read the amount, so that an entry with a bad one is rejected.
const std::vector<std::string> kEntryMaps = {
    "row for account/entries/entry { a = amount + 0; id = ../../@id; o = ../../owner/name; c = ../../closing }",
    "from = head/from; row for account/entries/entry { a = amount * 1; b = /tail/batch; f = /@id }; end = tail/batch",
    R"map(n = Count(account/entries/entry); sum = Sum(account/entries/entry/amount)
       row for account/entries/entry { a = amount + 0 })map",
    "row for account/entries/entry { rest = Sum(/account/entries/entry/amount) - amount }",
    "row for account/entries/entry { rest = Sum(../entry/amount) - amount }",
    R"map(row for account/entries/entry carry $sum = 0 then $sum + amount carry $t = "" then Left(kind & $t, 5) {
         i = LoopIndex(); sum = $sum; t = $t })map",
    R"map(x/row for account/entries/entry where kind == "a" { n = @n }
       y/row for account/entries/entry distinct by kind { n = @n }
       z/row for account/entries/entry otherwise { n = @n }
       all/row for account/entries/entry { a = amount + 0 })map",
    R"map(g for account/entries/entry group by kind { k = kind; s = Sum($group/amount)
         e for $group sort by amount desc { n = @n; id = ../../@id; c = ../../closing } })map",
    "g for account/entries/entry group adjacent by kind { i = LoopIndex(); s = Sum($group/amount) }",
    "g for account/entries/entry group by kind sort by Sum($group/amount) desc limit 2 { k = kind; n = Count($group) }",
    "row for account/entries/entry sort by amount + 0, ../../@id desc { i = LoopIndex(); n = @n; t = tag }",
    "row for account/entries/entry left join all tag as $t sort by $t { a = amount + 0; t = $t; n = $t/../@n }",
    "row for account/entries/entry full join first /rate as $r on $r/kind == kind { a = amount * 2; f = $r/factor }",
    "row for account/entries/entry as $e { same = Sum(amount for /account/entries/entry where kind == $e/kind) }",
    "row for Range(1, 2) as $i { e for /account/entries/entry { a = amount * $i } }",
};

const std::vector<std::string> kOtherMaps = {
    "*",
    "a for account { id = @id; n = Count(entries/entry); e for entries/entry { * } }; r for rate { * }",
    "a for account { id = @id }; e for account/entries/entry { n = @n }; k = Join(Distinct(rate/kind), \"+\")",
    "first = account[1]/@id; second = account[2]/@id; t = .//tag; last = Last(account/entries/entry/@n)",
    "x when Count(rate) > 1 { r for rate limit 2 { k = kind } }; y for head { f = from; r = /rate/factor }",
    "t for Split(Join(account/entries/entry/tag, \",\"), \",\") group by . { t = .; n = Count($group) }",
};

struct Bank {
  std::string all;
  std::string clean;  // without the bad entries
  std::vector<std::string> bad;

  void add(const std::string& text) {
    all += text;
    clean += text;
  }
};

Bank makeBank(Dice& dice, bool spoiled) {
  const auto kind = [&] { return "<kind>" + std::string(1, static_cast<char>('a' + dice.below(4))) + "</kind>"; };
  Bank bank;
  int number = 0;
  const bool headFirst = !dice.oneIn(3);
  bank.add(headFirst ? "<bank id='b'><head><from>north</from></head>\n" : "<bank>\n");
  for (int account = dice.below(5); account > 0; --account) {
    const std::string owner = "<owner><name>o" + std::to_string(account) + "</name></owner>";
    const int ownerAt = dice.below(3);
    bank.add("<account id='" + std::to_string(account) + "'>" + (ownerAt == 0 ? owner : "") + "<entries>\n");
    for (int entry = dice.below(dice.oneIn(2) ? 4 : 30); entry > 0; --entry) {
      const bool bad = spoiled && dice.oneIn(6);
      std::string text = "<entry n='" + std::to_string(++number) + "'>" + kind() + "<amount>" +
                         (bad ? "oops" : std::to_string(dice.below(200) - 50)) + "</amount>";
      for (int tag = dice.below(3); tag > 0; --tag) text += "<tag>t" + std::to_string(dice.below(5)) + "</tag>";
      text += "</entry>";
      bank.all += text;
      (bad ? bank.bad.emplace_back() : bank.clean) += text;
      bank.add("\n");
    }
    bank.add("</entries>" + (ownerAt == 1 ? owner : "") + (dice.oneIn(2) ? "<closing>9</closing>" : "") +
             "</account>\n");
    if (dice.oneIn(2)) bank.add("<rate>" + kind() + "<factor>" + std::to_string(account) + "</factor></rate>\n");
  }
  bank.add(std::string(headFirst ? "" : "<head><from>south</from></head>") +
           (dice.oneIn(2) ? "<tail><batch>7</batch></tail>" : ""));
  bank.add("</bank>\n");
  return bank;
}

graft::Map bankMap(const std::string& statements, const std::string& format = "xml") {
  return compile(kStructure, "output out as " + format + "\n" + statements);
}

void requireSameEveryWay(const graft::Map& map, const std::vector<std::string>& documents) {
  const Outcome whole = runMap(map, documents, {.settings = waysToRun()[0]});
  REQUIRE(whole.error.empty());
  bool piped = false;
  for (const graft::Settings& settings : waysToRun()) {
    CAPTURE(documents, settings.batchBytes, settings.threads);
    const Outcome outcome = runMap(map, documents, {.settings = settings}, false, piped = !piped);
    REQUIRE(outcome.error == whole.error);
    REQUIRE(outcome.output == whole.output);
  }
}

std::string asJson(const std::string& xml) {
  std::string json;
  graft::Map::fromTexts({"m.map", {{"in.structure", kStructure}, {"m.map", "input in\noutput in\n*"}}})
      .run({graft::Input::memory(xml)}, {graft::Output::memory(json).as("json")});
  return json;
}

}  // namespace

TEST_CASE("the output is the same for any batch size, number of threads and memory") {
  Dice dice(1);
  for (const std::vector<std::string>* maps : {&kEntryMaps, &kOtherMaps}) {
    for (const std::string& statements : *maps) {
      CAPTURE(statements);
      const graft::Map toXml = bankMap(statements);
      const graft::Map toJson = bankMap(statements, "json");
      for (int round = 0; round < 4; ++round) {
        requireSameEveryWay(toXml, {makeBank(dice, false).all});
        requireSameEveryWay(toJson, {asJson(makeBank(dice, false).all)});
      }
    }
  }
}

TEST_CASE("a faithful copy is the same for any batch size") {
  Dice dice(2);
  const graft::Map map = compile(kStructure, "output in\n*");
  for (int round = 0; round < 10; ++round) {
    requireSameEveryWay(map, {makeBank(dice, false).all});
    requireSameEveryWay(map, {asJson(makeBank(dice, false).all)});
  }
}

TEST_CASE("a record sees its own file") {
  Dice dice(3);
  for (const std::size_t number : {0, 3, 4, 13}) {
    CAPTURE(kEntryMaps[number]);
    const graft::Map map = bankMap(kEntryMaps[number], "jsonl");
    const std::vector<std::string> documents = {makeBank(dice, false).all, makeBank(dice, false).all,
                                                makeBank(dice, false).all};
    std::string oneByOne;
    for (const std::string& document : documents) oneByOne += runMap(map, {document}, {}).output;
    REQUIRE(runMap(map, documents, {}).output == oneByOne);
    requireSameEveryWay(map, documents);
  }
}

TEST_CASE("with rejects, the result is that of the input without them") {
  Dice dice(4);
  for (const std::string& statements : kEntryMaps) {
    const graft::Map map = bankMap(statements);
    for (int round = 0; round < 3; ++round) {
      const Bank bank = makeBank(dice, true);
      const std::string wanted = runMap(map, {bank.clean}, {}).output;
      bool piped = false;
      for (const graft::Settings& settings : waysToRun()) {
        CAPTURE(statements, bank.all, settings.batchBytes);
        const Outcome outcome = runMap(map, {bank.all}, {.settings = settings}, true, piped = !piped);
        REQUIRE(outcome.error.empty());
        std::vector<std::string> rejected;
        for (const graft::Reject& reject : outcome.rejects) rejected.push_back(reject.record);
        REQUIRE(rejected == bank.bad);
        REQUIRE(outcome.output == wanted);
      }
    }
  }
}

TEST_CASE("the error reported is the same for any batch size and number of threads") {
  Dice dice(5);
  for (const std::string& statements : kEntryMaps) {
    const graft::Map map = bankMap(statements);
    Bank bank;
    while (bank.bad.size() < 2) bank = makeBank(dice, true);
    const Outcome first = runMap(map, {bank.all}, {.settings = waysToRun()[0]});
    CAPTURE(statements, bank.all);
    REQUIRE_THAT(first.error, Catch::Contains("oops") && Catch::Contains("bank/account/entries/entry/amount"));
    for (const graft::Settings& settings : waysToRun())
      REQUIRE(runMap(map, {bank.all}, {.settings = settings}).error == first.error);
  }
}
