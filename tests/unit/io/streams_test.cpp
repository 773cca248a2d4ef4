#include <sys/stat.h>

#include <atomic>
#include <catch2/catch.hpp>
#include <random>
#include <thread>

#include "io/decoding.h"
#include "io/folder.h"
#include "io/gzip.h"
#include "io/paths.h"
#include "io/pipeline.h"
#include "io/spool.h"

namespace graft::core {
namespace {

using Catch::Contains;
using namespace std::string_literals;

// Gives a byte at a time, as a slow pipe may.
class Trickle : public Source {
 public:
  explicit Trickle(std::string bytes) : bytes_(std::move(bytes)) {}
  std::size_t read(char* into, std::size_t /*size*/) override {
    return next_ < bytes_.size() ? bytes_.copy(into, 1, next_++) : 0;
  }

 private:
  std::string bytes_;
  std::size_t next_ = 0;
};

std::string packed(std::string_view text) {
  std::string bytes;
  StringSink file(bytes);
  const std::unique_ptr<Sink> sink = gzipSink(file);
  sink->write(text);
  sink->finish();
  return bytes;
}

std::string decoded(std::string bytes, std::string_view encoding) {
  const std::unique_ptr<Source> source = decodeText(std::make_unique<Trickle>(std::move(bytes)), encoding);
  std::string text;
  for (char byte = 0; source->read(&byte, 1) == 1;) text += byte;
  return text;
}

std::string encoded(std::string_view text, std::string_view encoding, Unencodable unencodable) {
  std::string bytes;
  StringSink file(bytes);
  const std::unique_ptr<Sink> sink = encodeText(file, encoding, unencodable);
  for (const char& byte : text) sink->write({&byte, 1});
  sink->finish();
  return bytes;
}

TEST_CASE("gzip is undone, member by member, and damage is refused") {
  const std::string hello = "\x1F\x8B\x08\0\0\0\0\0\0\x03\xCB\x48\xCD\xC9\xC9\x07\0\x86\xA6\x10\x36\x05\0\0\0"s;
  const std::string members = hello + packed("") + packed(" world") + "\0\0"s;
  CHECK(readAll(*memoryInput("a", members)->open()) == "hello world");
  CHECK(readAll(*pipeInput("a", std::make_unique<Trickle>(members))->open()) == "hello world");
  CHECK(memoryInput("a", members)->seekable()->size() == 11);
  for (std::size_t size = 2; size < hello.size(); ++size) {
    CHECK_THROWS_WITH(readAll(*memoryInput("a", hello.substr(0, size))->open()),
                      Contains("a: error: the gzip data ends"));
  }
  std::string damaged = hello;
  damaged[18] = 'x';
  CHECK_THROWS_WITH(readAll(*memoryInput("a", damaged)->open()), Contains("damaged"));
}

TEST_CASE("What is compressed in pieces of any size comes back") {
  std::mt19937 random(5);
  std::string text;
  std::string bytes;
  StringSink file(bytes);
  const std::unique_ptr<Sink> sink = gzipSink(file);
  for (int round = 0; round < 40; ++round) {
    std::string piece(random() % (1U << round % 20), '\0');
    for (char& byte : piece) byte = static_cast<char>(random() % (round % 3 == 0 ? 4 : 256));
    sink->write(piece);
    text += piece;
  }
  sink->finish();
  CHECK((readAll(*memoryInput("a", bytes)->open()) == text));
}

TEST_CASE("A pipe can be read again until it is released") {
  const std::shared_ptr<Input> input = pipeInput("pipe", std::make_unique<Trickle>("abcdef"));
  std::unique_ptr<Source> first = input->open();
  char start[3];
  REQUIRE(readFully(*first, start, 3) == 3);
  SECTION("by a reader that overtakes another") {
    input->release();
    CHECK(readAll(*input->open()) == "abcdef");
    CHECK(readAll(*first) == "def");
  }
  SECTION("and is then no longer kept") {
    first.reset();
    input->release();
    CHECK(readAll(*input->open()) == "abcdef");
    CHECK_THROWS_AS(input->open(), std::logic_error);
  }
}

TEST_CASE("A file is read as it was when first opened, and a FIFO as a pipe") {
  const Folder folder;
  folder.write("a", "one");
  const std::shared_ptr<Input> input = fileInput(folder / "a");
  CHECK(readAll(*input->open()) == "one");
  folder.write("a", "one two");
  CHECK(readAll(*input->open()) == "one");
  folder.write("a", "o");
  CHECK_THROWS_WITH(readAll(*input->open()), Contains("changed"));
  CHECK_THROWS_WITH(fileInput(folder / "none")->open(), Contains("No such file"));

  REQUIRE(::mkfifo((folder / "fifo").c_str(), 0600) == 0);
  const std::jthread writer([&] { folder.write("fifo", packed("through")); });
  const std::shared_ptr<Input> fifo = fileInput(folder / "fifo");
  CHECK(readAll(*fifo->open()) == "through");
  CHECK(readAll(*fifo->open()) == "through");
}

TEST_CASE("A spool gives back what was written, from memory and from its file") {
  std::mt19937 random(3);
  Spool spool(50);
  std::string model;
  for (int round = 0; round < 300; ++round) {
    const std::string bytes(random() % 70, static_cast<char>('a' + round % 26));
    spool.write(bytes);
    model += bytes;
    const std::size_t offset = model.size() - random() % (std::min<std::size_t>(model.size(), 150) + 1);
    std::string part(random() % 100, '\0');
    const std::string expected = model.substr(offset, part.size());
    part.resize(spool.readAt(offset, part.data(), part.size()));
    REQUIRE(part == expected);
    std::string all;
    StringSink sink(all);
    spool.copyTo(sink);
    REQUIRE(all == model);
  }
}

TEST_CASE("Text is decoded by its mark or its name, and invalid bytes stay invalid") {
  CHECK(decoded("\xEF\xBB\xBFé", "ISO-8859-1") == "é");
  CHECK(decoded("\xFF\xFE\x3D\xD8\0\xDE"s, "") == "😀");
  CHECK(decoded("\xFE\xFF\0a"s, "") == "a");
  CHECK(decoded("\x80 caf\xE9", "windows-1252") == "€ café");
  CHECK(decoded("\xFF\xFE\x3D\xD8z\0y"s, "") == "\xFFz\xFF");
  CHECK(decoded("a\xE9z", "US-ASCII") == "a\xFFz");
  CHECK(findInvalidUtf8("é\xED\xA0\x80") == 2);
  CHECK(findInvalidUtf8("é😀") == std::string_view::npos);
  CHECK_FALSE(isKnownEncoding("no-such"));
}

TEST_CASE("A character that the encoding lacks is never dropped") {
  CHECK(encoded("é€😀\u200D", "ISO-8859-1", Unencodable::CharacterReference) == "\xE9&#x20AC;&#x1F600;&#x200D;");
  CHECK_THROWS_WITH(encoded("a\u200D", "ISO-8859-1", Unencodable::Refuse), Contains("U+200D"));
}

TEST_CASE("Folders and globs give their files in name order") {
  const Folder folder;
  for (const char* name : {"b.csv", "a.csv", "[a].xml", ".hidden.csv"}) folder.write(name, "");
  std::filesystem::create_directory(folder / "inner.csv");
  using Paths = std::vector<std::string>;
  CHECK(inputFiles(folder / "*.csv") == Paths{folder / "a.csv", folder / "b.csv"});
  CHECK(inputFiles(folder / "") == Paths{folder / "[a].xml", folder / "a.csv", folder / "b.csv"});
  CHECK(inputFiles(folder / "[a].xml") == Paths{folder / "[a].xml"});
  CHECK(matchingFiles(folder / "none/*").empty());
  CHECK_THROWS_WITH(inputFiles(folder / "*.json"), Contains("no file matches"));
  CHECK_THROWS_WITH(inputFiles(folder / "inner.csv"), Contains("holds no files"));
}

// Delivers 0, 1, 2... up to `count`, and then names the exception if there is one.
std::string runCounting(unsigned threads, int count, const std::function<void(char stage, int piece)>& step) {
  std::vector<int> lanes(pipelineLanes(threads));
  int next = 0;
  std::string result;
  const auto take = [&](std::size_t lane) {
    step('t', next);
    return (lanes[lane] = next++) < count;
  };
  const auto work = [&](std::size_t lane) { step('w', lanes[lane]); };
  const auto deliver = [&](std::size_t lane) {
    step('d', lanes[lane]);
    result += std::to_string(lanes[lane]);
    return lanes[lane] != 8;
  };
  try {
    runPipeline(threads, {take, work, deliver});
  } catch (const std::runtime_error& error) {
    result += error.what();
  }
  return result;
}

TEST_CASE("The pipeline delivers in order, and raises the error that one thread would meet") {
  const unsigned threads = GENERATE(1, 2, 5);
  const auto failing = [](char failedStage, int failedPiece) {
    return [=](char stage, int piece) {
      if (stage == failedStage && piece == failedPiece) throw std::runtime_error("!");
      if (piece > failedPiece) throw std::runtime_error("later");
    };
  };
  CHECK(runCounting(threads, 0, failing('t', 99)).empty());
  CHECK(runCounting(threads, 1, failing('t', 99)) == "0");
  CHECK(runCounting(threads, 50, failing('t', 9)) == "012345678");
  for (const char stage : {'t', 'w', 'd'}) {
    CHECK(runCounting(threads, 50, failing(stage, 0)) == "!");
    CHECK(runCounting(threads, 50, failing(stage, 1)) == "0!");
    CHECK(runCounting(threads, 50, failing(stage, 6)) == "012345!");
  }
}

TEST_CASE("The pipeline uses as many threads as are asked for, and may be nested") {
  constexpr int kThreads = 7;
  std::atomic<int> arrived = 0;
  std::atomic<int> right = 0;
  runCounting(kThreads, kThreads, [&](char stage, int /*piece*/) {
    if (stage != 'w') return;
    ++arrived;
    for (int waits = 0; arrived < kThreads && waits < 20'000; ++waits) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    if (arrived == kThreads && runCounting(2, 4, [](char, int) {}) == "0123") ++right;
  });
  CHECK(right == kThreads);
}

}  // namespace
}  // namespace graft::core
