#include "runtime/packed_rows.h"

#include <algorithm>
#include <utility>

#include "runtime/varint.h"

namespace graft::core {
namespace {

constexpr std::size_t kLargestPacked = 4096;

// A packed node never starts with this byte. The address of the node follows it.
constexpr char kLargeRow = '\x1F';

Node* parentOnWay(Node& root, const Way& way) {
  Node* node = &root;
  for (std::size_t i = 0; node != nullptr && i + 1 < way.size(); ++i) node = node->child(way[i]->index);
  return node;
}

// A fetched row has no source text, so the fields for that hold its offset among the packed rows.
Node* unpackRow(Unpacker& unpacker, const Element& element, Node* parent, std::uint64_t offset) {
  unpacker.held = unpacker.fetched = true;
  Node* row = unpacker.tree(element, parent);
  row->offset = static_cast<std::uint32_t>(offset);
  row->length = static_cast<std::uint32_t>(offset >> 32);
  return row;
}

std::uint64_t offsetOf(const Node& row) { return std::uint64_t{row.length} << 32 | row.offset; }

const Node& fetchedRowOf(const Node& node) {
  const Node* row = &node;
  while (row->parent->fetched) row = row->parent;
  return *row;
}

}  // namespace

void PackedRows::takeOut(Node& root, const Projection& projection, Piece& piece, HeldTree& tree,
                         std::size_t lane) const {
  Node* const parent = parentOnWay(root, way);
  if (parent == nullptr) return;
  const Projection* read = &projection;
  for (const Element* step : way) read = read->children[step->index];
  for (const Node* row = std::exchange(parent->slots()[way.back()->index], nullptr); row != nullptr; row = row->next) {
    piece.scratch.clear();
    packTree(piece.scratch, *row, read, nullptr);
    if (piece.scratch.size() > kLargestPacked) {
      piece.scratch.clear();
      piece.scratch.append(kLargeRow);
      piece.scratch.append(bytesOf(piece.large.emplace_back(tree.copy(*row, read, parent, lane))));
    }
    appendBytes(piece.bytes, piece.scratch.view());
  }
}

void PackedRows::add(Piece& piece, HeldTree& tree) {
  if (piece.bytes.empty()) return;
  Node* const parent = parentOnWay(*tree.root, way);
  for (Node* row : piece.large) row->parent = parent;
  if (parents_.empty() || parents_.back().node != parent) parents_.push_back({records_.size(), parent});
  records_.addPiece(piece.bytes.view());
  piece.bytes.clear();
  piece.large.clear();
}

const Node* PackedRows::fetch(const RecordSpool::Record& row, Arena& arena) const {
  return unpack({row.offset, arena.copy(row.bytes)}, arena);
}

const Node* PackedRows::fetch(std::uint64_t offset, std::size_t size, Arena& arena) const {
  char* const copy = arena.allocate(size);
  records_.read(offset, copy, size);
  return unpack({offset, {copy, size}}, arena);
}

const Node* PackedRows::unpack(const RecordSpool::Record& row, Arena& arena) const {
  const char* at = row.bytes.data();
  if (*at == kLargeRow) return takeRaw<const Node*>(++at);
  const auto after = std::ranges::upper_bound(parents_, row.offset, {}, &Parent::begin);
  Unpacker unpacker{.at = at, .arena = &arena};
  return unpackRow(unpacker, *way.back(), after[-1].node, row.offset);
}

void packFetched(Buffer& out, const Node& node) {
  const Node& row = fetchedRowOf(node);
  out.append(bytesOf(row.element));
  out.append(bytesOf(row.parent));
  appendVarint(out, offsetOf(row));
  std::vector<const Node*> nodes;
  packTree(out, row, nullptr, &node == &row ? nullptr : &nodes);
  appendVarint(out, std::ranges::find(nodes, &node) - nodes.begin());
}

const Node* unpackFetched(const char*& at, Arena& arena) {
  const auto* element = takeRaw<const Element*>(at);
  auto* parent = takeRaw<Node*>(at);
  const std::uint64_t offset = takeVarint(at);
  std::vector<const Node*> nodes;
  Unpacker unpacker{.at = at, .arena = &arena, .made = &nodes};
  unpackRow(unpacker, *element, parent, offset);
  at = unpacker.at;
  return nodes.at(takeVarint(at));
}

void appendIdentity(Buffer& out, const Node& node) {
  out.append(node.fetched ? 'f' : 'n');
  if (!node.fetched) return appendVarint(out, reinterpret_cast<std::uintptr_t>(&node));
  const Node& row = fetchedRowOf(node);
  appendVarint(out, offsetOf(row));
  appendVarint(out, node.line);
  appendVarint(out, node.column);
  for (const Node* step = &node; step != &row; step = step->parent) appendVarint(out, step->element->index);
}

}  // namespace graft::core
