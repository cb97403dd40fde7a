#include "frontend/normalize/PtxSyntax.h"

#include <gtest/gtest.h>
#include <llvm/ADT/StringExtras.h>

namespace cudalint {
namespace {

/// `guard?opcode(operand operand)` for each statement.
std::string parsed(llvm::StringRef text) {
  std::vector<std::string> statements;
  for (const PtxStatement& each : parsePtx(text))
    statements.push_back((each.guard.empty() ? "" : each.guard + "?") + each.opcode + "(" +
                         llvm::join(each.operands, " ") + ")");
  return llvm::join(statements, " ");
}

TEST(ParsePtx, SplitsOperands) {
  EXPECT_EQ(parsed("mov.u32 $0, %laneid;"), "mov.u32($0 %laneid)");
  EXPECT_EQ(parsed("ld.global.v2.f32 {$0, $1}, [ $2 + 8 ];"), "ld.global.v2.f32({$0,$1} [$2+8])");
  EXPECT_EQ(parsed("st.shared.b32[$0],$1;"), "st.shared.b32([$0] $1)");
  EXPECT_EQ(parsed("mov.b64{lo,hi},${0:x};"), "mov.b64({lo,hi} $0)");
  EXPECT_EQ(parsed("membar.gl;\r\n\tbar.sync\t0;"), "membar.gl() bar.sync(0)");
}

TEST(ParsePtx, ReadsGuards) {
  EXPECT_EQ(parsed("@p bra DONE; @!q add.s32 a, a, 1;"), "p?bra(DONE) !q?add.s32(a a 1)");
}

TEST(ParsePtx, DropsScopesDeclarationsAndComments) {
  EXPECT_EQ(parsed("{ .reg .pred p; { setp.ne.b32 p, $0, 0; } }"), "setp.ne.b32(p $0 0)");
  EXPECT_EQ(parsed("// one; two\nneg.s32 /* a; b */ $0, $1; // three"), "neg.s32($0 $1)");
  EXPECT_EQ(parsed("ld.shared::cta.u32 $0, [$1];"), "ld.shared::cta.u32($0 [$1])");
  EXPECT_EQ(parsed(" ;\n; /* unfinished"), "");
}

TEST(ParsePtx, KeepsLabelsWithTheStatementAfterThem) {
  const std::string text = "WAIT:\n$L_1 : .reg .pred p; @p bra WAIT;\nDONE${:uid}:";
  ASSERT_EQ(parsed(text), "p?bra(WAIT) ()");
  EXPECT_EQ(llvm::join(parsePtx(text)[0].labels, " "), "WAIT $L_1");
  EXPECT_EQ(llvm::join(parsePtx(text)[1].labels, " "), "DONE");
}

TEST(PtxStatement, KnowsItsModifiers) {
  const PtxStatement load{.opcode = "ld.shared::cta.v2.f32"};
  EXPECT_EQ(load.mnemonic(), "ld");
  EXPECT_TRUE(load.has("shared"));
  EXPECT_FALSE(load.has("ld"));
  EXPECT_FALSE(load.has("v"));
  EXPECT_EQ(load.oneOf({"v4", "v2"}), "v2");
  EXPECT_EQ(load.oneOf({"global", "local"}), "");
  EXPECT_EQ(llvm::join(PtxStatement{.opcode = "cvt.rn.sat.bf16x2.f32"}.types(), " "), "bf16x2 f32");
}

TEST(PtxSyntax, Members) {
  EXPECT_EQ(llvm::join(ptxMembersOf("{a,b}"), " "), "a b");
  EXPECT_EQ(llvm::join(ptxMembersOf("$0|p"), " "), "$0 p");
  EXPECT_EQ(llvm::join(ptxMembersOf("$0"), " "), "$0");
}

TEST(PtxSyntax, TypeWidths) {
  const std::vector<std::pair<llvm::StringRef, unsigned>> widths{
      {"pred", 1},   {"s8", 8},   {"bf16", 16}, {"f16x2", 32}, {"tf32", 32}, {"u64", 64},
      {"b128", 128}, {"sync", 0}, {"bfly", 0},  {"v4", 0},     {"", 0}};
  for (const auto& [type, bits] : widths)
    EXPECT_EQ(ptxBitsOf(type), bits) << type.str();
}

} // namespace
} // namespace cudalint
