// The same YAML goes to kubectl and to our reader and writer, and they must agree.
#include "tests/support/test.h"
#include "yaml/document.h"
#include "yaml/writer.h"

namespace clustermark::test {
namespace {

const std::string kHead = "apiVersion: example.com/v1\nkind: Sample\nmetadata: {name: a}\n";

const Strings kScalars = {"yes",
                          "No",
                          "n",
                          "Y",
                          "on",
                          "OFF",
                          "oN",
                          "true",
                          "tRue",
                          "~",
                          "null",
                          "Null",
                          "nUll",
                          "",
                          "0",
                          "-0",
                          "+1",
                          "0644",
                          "0o644",
                          "0O17",
                          "089",
                          "0x1F",
                          "-0x1f",
                          "0X1F",
                          "0xG",
                          "0b11",
                          "-0b11",
                          "0b2",
                          "1_000",
                          "1__0",
                          "_1",
                          "1e3",
                          "1E+3",
                          "1e-3",
                          "1.",
                          ".5",
                          "-.5",
                          "+.5",
                          "1.5e3",
                          "1_0.5",
                          "1e",
                          "e3",
                          ".",
                          "-.",
                          "1.2.3",
                          "1:30",
                          "2026-01-02",
                          "2026-01-02T03:04:05Z",
                          "12345e7",
                          "1e400",
                          "9223372036854775807",
                          "-9223372036854775808",
                          "1e20",
                          "1e21",
                          "0.1",
                          "inf",
                          "nan",
                          "0x",
                          "0o",
                          "00",
                          "08.5",
                          "=",
                          "a b",
                          "'yes'",
                          "\"0644\"",
                          "!!str 5",
                          "!!int '5'",
                          "!!float 1",
                          "!!binary aGk=",
                          "caf\xC3\xA9",
                          R"("\u00e9\t\x41")",
                          "'it''s'",
                          "a#b",
                          "a #b",
                          "|\n    x\n    y",
                          ">-\n    x\n    y"};

json Kubectl(const std::string& text) {
  const Outcome outcome =
      Execute({"kubectl", "label", "--local", "-f", "-", "-o", "json", "x-"}, text);
  return outcome.status == 0 ? json::parse(outcome.out).value("spec", json()) : json("refused");
}

json Ours(const std::string& text) {
  json spec;
  const auto keep = [&](const Document& document) {
    spec = json::parse(document.root()["spec"].Dump());
  };
  return ForEachDocument(text, keep) ? spec : json("refused");
}

TEST(LikeKubectl, Scalars) {
  std::string text = kHead + "spec:\n";
  for (const std::string& scalar : kScalars) text += "  - " + scalar + "\n";
  const json theirs = Kubectl(text);
  const json ours = Ours(text);
  ASSERT_EQ(theirs.size(), kScalars.size());
  for (std::size_t i = 0; i < kScalars.size(); ++i) EXPECT_EQ(ours.at(i), theirs[i]) << kScalars[i];
}

TEST(LikeKubectl, Structures) {
  for (const std::string body : {
           "spec: {a: 1, a: 2}",
           "spec: {on: 1, 5: 2, 1.5: 3, '~': 4}",
           "spec: {a: &x {k: 1}, b: *x, c: &y s, *y : 2}",
           "x: &x {a: 1, b: 1}\nspec: {a: 0, <<: *x, b: 2}",
           "x: &x {a: 1}\nz: &z {a: 2, b: 2}\nspec: {<<: [*x, *z]}",
           "spec: {<<: {}, '<<': 1, b: <<}",
           "x: &x {a: 1}\nz: &z {<<: *x, b: 2}\nspec:\n  <<: *z\n  c: 3",
           "spec: {<<: 5}",
           "spec: &a [*a]",
           "spec: *missing",
           "spec: {[a]: 1}",
           "spec: \"open\n",
           "spec: .inf",
           "spec: 1\ngarbage\n",
           "spec:\n  a: 1\n  =======",
           "spec:\n  a:\n  ? b\n  c: ~\n  d:\n",
           "spec: {a, b: }",
           "spec:\r  a: 1\r  b: |\r    x\r    y\r",
           "spec: caf\xE9",
           "spec: \"a\x01\"",
           "spec: !!int many",
           "spec: ! 12",
           "x: &x [&x 1, *x]\nspec: *x",
           "spec: {!!merge <<: {a: 1}}",
           "spec: !own {a: !own 1}",
           "spec: [a, b\n  c, 'd\n\n  e']",
           "spec: [a, , b]",
           "spec: {a: 1} b",
           "spec: a: b",
           R"(spec: "\q")",
           "spec: |0\n  a",
           "spec: >+\n  a\n\n   b\n\n",
           "spec: &a &b c",
           "spec:\n  - a\n - b",
           "spec:\n  &k a: &k b\n  c: *k",
           "spec:\r\n  a: |\r\n    x\r\n    y\r\n",
       }) {
    EXPECT_EQ(Ours(kHead + body), Kubectl(kHead + body)) << body;
  }
}

TEST(LikeKubectl, WhatWeWriteReadsBackTheSame) {
  json spec = {{"numbers", {1, -2.5, 1e21, true, nullptr}},
               {"empty", {json::object(), json::array()}}};
  for (const std::string& text :
       kScalars + Strings{"<<", "a: b", "- a", "x ", "a\nb\n", "\xE2\x80\xA8", "\x7F",
                          "\xF0\x9F\x99\x82", "\xC2\x85", "a:", "@a", "a  b", "a:b", "a - b", "/a",
                          std::string(2000, 'a'), std::string(2000, ' '), std::string("a\0b", 3)}) {
    spec["strings"][text] = text;
  }
  const std::string written = kHead + ToYaml({{"spec", spec}});
  EXPECT_EQ(json::diff(spec, Kubectl(written)), json::array());
  EXPECT_EQ(json::diff(spec, Ours(written)), json::array());
}

}  // namespace
}  // namespace clustermark::test
