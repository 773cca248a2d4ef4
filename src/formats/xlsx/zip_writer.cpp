#include "formats/xlsx/zip_writer.h"

#define ZLIB_CONST
#include <zlib.h>

#include <new>

#include "diagnostics/fail.h"

namespace graft::core {
namespace {

constexpr std::uint16_t kVersion = 20;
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

std::string checksumBytes(std::uint32_t checksum) {
  return littleEndian<2>(checksum & 0xFFFF) + littleEndian<2>(checksum >> 16);
}

// What a part's own header and its entry in the directory have in common.
std::string describePart(const std::string& checksumAndSizes, const std::string& name) {
  return littleEndian<2>(kVersion) + littleEndian<2>(kSizesFollow) + littleEndian<2>(Z_DEFLATED) + littleEndian<2>(0) +
         littleEndian<2>(kFirstOf1980) + checksumAndSizes + littleEndian<2>(name.size()) + littleEndian<2>(0);
}

}  // namespace

ZipWriter::ZipWriter(Sink& file) : file_(file), stream_(std::make_unique<z_stream>()), block_(64 << 10, '\0') {
  if (deflateInit2(stream_.get(), Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
}

ZipWriter::~ZipWriter() { deflateEnd(stream_.get()); }

void ZipWriter::beginPart(std::string name) {
  name_ = std::move(name);
  partOffset_ = written_;
  checksum_ = 0;
  deflateReset(stream_.get());
  emit("PK\3\4" + describePart(std::string(12, '\0'), name_) + name_);
}

void ZipWriter::write(std::string_view bytes) {
  if (bytes.empty()) return;
  checksum_ = crc32_z(checksum_, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
  compress(bytes, Z_NO_FLUSH);
}

void ZipWriter::endPart() {
  compress({}, Z_FINISH);
  const std::string sizes =
      checksumBytes(checksum_) + littleEndian<4>(stream_->total_out) + littleEndian<4>(stream_->total_in);
  emit("PK\7\10" + sizes);
  // No comment, the first disk, and no attributes.
  directory_ += "PK\1\2" + littleEndian<2>(kVersion) + describePart(sizes, name_) + std::string(10, '\0') +
                littleEndian<4>(partOffset_) + name_;
  ++parts_;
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

void ZipWriter::compress(std::string_view bytes, int flush) {
  stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream_->avail_in = bytes.size();
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(block_.data());
    stream_->avail_out = block_.size();
    deflate(stream_.get(), flush);
    emit(std::string_view(block_).substr(0, block_.size() - stream_->avail_out));
  } while (stream_->avail_out == 0);
}

void ZipWriter::emit(std::string_view bytes) {
  if (!bytes.empty()) file_.write(bytes);
  written_ += bytes.size();
}

}  // namespace graft::core
