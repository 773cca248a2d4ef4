#include "formats/xlsx/zip_writer.h"

#include <algorithm>

#include "diagnostics/fail.h"
#include "io/gzip.h"

namespace graft::core {
namespace {

constexpr std::uint16_t kVersion = 20;
constexpr std::uint16_t kDeflated = 8;
constexpr std::uint16_t kSizesFollow = 1 << 3;
constexpr std::uint16_t kFirstOf1980 = 1 << 5 | 1;  // one date for all, so that the same data gives the same bytes

template <int Bytes>
std::string littleEndian(std::uint64_t number) {
  if (number >= UINT32_MAX)
    failData("the workbook would be larger than 4 GB unpacked", "write CSV, or several workbooks");
  std::string bytes;
  for (int i = 0; i < Bytes; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

// What a part's own header and its entry in the directory have in common.
std::string describePart(const std::string& checksumAndSizes, const std::string& name) {
  return littleEndian<2>(kVersion) + littleEndian<2>(kSizesFollow) + littleEndian<2>(kDeflated) + littleEndian<2>(0) +
         littleEndian<2>(kFirstOf1980) + checksumAndSizes + littleEndian<2>(name.size()) + littleEndian<2>(0);
}

}  // namespace

// A gzip member is the same deflated data as a zip's part, after a header and before the same checksum and a size.
class ZipWriter::Part final : private Sink {
 public:
  Part(ZipWriter& zip, std::string partName) : name(std::move(partName)), offset(zip.written_), zip_(zip) {}

  void add(std::string_view bytes) {
    gzip_->write(bytes);
    size_ += bytes.size();
  }
  // Gives the checksum and the two sizes, as a zip states them.
  std::string end() {
    gzip_->finish();
    return held_.substr(0, kChecksumBytes) + littleEndian<4>(storedSize_) + littleEndian<4>(size_);
  }

  const std::string name;
  const std::uint64_t offset;

 private:
  static constexpr std::size_t kHeaderBytes = 10;
  static constexpr std::size_t kTrailerBytes = 8;
  static constexpr std::size_t kChecksumBytes = 4;

  void write(std::string_view member) override {
    const std::size_t dropped = std::min(headerLeft_, member.size());
    headerLeft_ -= dropped;
    held_ += member.substr(dropped);
    const std::size_t ready = held_.size() - std::min(held_.size(), kTrailerBytes);
    zip_.emit(std::string_view(held_).substr(0, ready));
    held_.erase(0, ready);
    storedSize_ += ready;
  }

  ZipWriter& zip_;
  std::unique_ptr<Sink> gzip_ = gzipSink(*this);
  std::size_t headerLeft_ = kHeaderBytes;
  std::string held_;  // the latest bytes, which may be the trailer
  std::uint64_t size_ = 0;
  std::uint64_t storedSize_ = 0;
};

ZipWriter::ZipWriter(Sink& file) : file_(file) {}

ZipWriter::~ZipWriter() = default;

void ZipWriter::beginPart(std::string name) {
  part_ = std::make_unique<Part>(*this, std::move(name));
  emit("PK\3\4" + describePart(std::string(12, '\0'), part_->name) + part_->name);
}

void ZipWriter::write(std::string_view bytes) { part_->add(bytes); }

void ZipWriter::endPart() {
  const std::string sizes = part_->end();
  emit("PK\7\10" + sizes);
  // No comment, the first disk, and no attributes.
  directory_ += "PK\1\2" + littleEndian<2>(kVersion) + describePart(sizes, part_->name) + std::string(10, '\0') +
                littleEndian<4>(part_->offset) + part_->name;
  ++parts_;
  part_.reset();
}

void ZipWriter::addPart(std::string name, std::string_view bytes) {
  beginPart(std::move(name));
  write(bytes);
  endPart();
}

void ZipWriter::finish() {
  emit(directory_ + "PK\5\6" + littleEndian<4>(0) + littleEndian<2>(parts_) + littleEndian<2>(parts_) +
       littleEndian<4>(directory_.size()) + littleEndian<4>(written_) + littleEndian<2>(0));
}

void ZipWriter::emit(std::string_view bytes) {
  if (!bytes.empty()) file_.write(bytes);
  written_ += bytes.size();
}

}  // namespace graft::core
