#include "tests/support/test.h"
#include "tests/support/webhook.h"

namespace clustermark::test {
namespace {

const std::string kFixtures = InSource("tests/fixtures");

std::vector<json> Fixtures() {
  std::vector<json> fixtures;
  for (const auto& entry : std::filesystem::directory_iterator(kFixtures)) {
    fixtures.push_back(json::parse(Slurp(entry.path())));
  }
  return fixtures;
}

TEST(Replay, TheRecordedFixturesHold) {
  ASSERT_GT(Fixtures().size(), 40);
  EXPECT_THAT(Clustermark({"replay", kFixtures}),
              Exits(0, fmt::format("{} replayed, 0 changed", Fixtures().size())));
}

TEST(Replay, CheckAndMutateAgreeWithTheWebhookOnEveryCreate) {
  const Scratch folder;
  for (const json& fixture : Fixtures()) {
    const json& request = fixture["review"]["request"];
    // A file has no requester, dry run or old object.
    if (request["operation"] != "CREATE" || request["userInfo"]["username"] != "admin" ||
        request["object"]["metadata"].value("generateName", "") == "tmp-machine-dry-run") {
      continue;
    }
    SCOPED_TRACE(request["object"].dump());
    const json& cluster = fixture["cluster"];
    const Arguments flags = {
        "--infrastructure",
        folder.Write("infrastructure.json",
                     Infrastructure(cluster["id"], cluster["platform"]).dump()),
        "-o", "json", "-"};
    const bool is_mutation = fixture["phase"] == "mutate";
    const Outcome outcome =
        Clustermark(Arguments{is_mutation ? "mutate" : "check"} + flags, request["object"].dump());
    if (is_mutation) {
      json expected = request["object"].patch(fixture["response"]["patch"]);
      expected["metadata"].erase("finalizers");
      EXPECT_EQ(json::parse(outcome.out), expected);
      continue;
    }
    json findings = json::array();
    for (const json report = json::parse(outcome.out); const json& found : report["findings"]) {
      findings.push_back(
          {{"rule", found["rule"]}, {"severity", found["severity"]}, {"field", found["field"]}});
    }
    EXPECT_EQ(findings, fixture["response"]["findings"]);
    EXPECT_EQ(outcome.status == 0, fixture["response"]["allowed"]);
  }
}

TEST(Replay, AnEmptyFileIsUnreadableAndAnotherKindIsCounted) {
  const Scratch folder;
  folder.Write("good.json", Fixtures().front().dump());
  folder.Write("other.json", "{}");
  EXPECT_THAT(Clustermark({"replay", folder.Path()}), Exits(0, "0 unreadable, 1 skipped"));
  folder.Write("cut.json", "");
  EXPECT_THAT(Clustermark({"replay", folder.Path()}), Exits(2, "cut.json: error: this is empty"));
}

TEST(Replay, ShowsAndAcceptsAChange) {
  const Scratch folder;
  std::filesystem::copy(kFixtures, folder.Path("copy"));
  const Arguments replay = {"replay", folder.Path("copy")};
  const Arguments changed =
      replay +
      Arguments{"--config", folder.Write("c.yaml", "{mode: warn, edits: {provider-mark: off}}")};
  EXPECT_THAT(Clustermark(changed),
              AllOf(Exits(1, "  - denied\n"), Exits(1, "  + allowed\n"),
                    Exits(1, "  - patch add /spec/providerSpec/value/labels")));
  EXPECT_THAT(Clustermark(changed + Arguments{"-o", "junit"}),
              Exits(1, "<failure message=\"- denied\""));
  EXPECT_THAT(Clustermark(changed + Arguments{"--update"}), Exits(0, "updated"));
  EXPECT_THAT(Clustermark(changed), Exits(0, " 0 changed"));
}

TEST(Replay, AFixtureOfTheFirstReleaseDiffersOnlyByTheMachineFinalizer) {
  const Scratch folder;
  const Arguments replay = {
      "replay", folder.Write("a.json", Slurp(InSource("tests/released/fixture-0.1.0.json")))};
  EXPECT_EQ(Clustermark(replay).out,
            replay[1] +
                ":\n  - patch add /metadata/finalizers []\n"
                "  - patch add /metadata/finalizers/- \"machine.machine.openshift.io\"\n");
  EXPECT_THAT(Clustermark(replay + Arguments{"--config", "-"}, "edits: {machine-finalizer: on}"),
              Exits(0, "1 replayed, 0 changed"));
  EXPECT_THAT(Clustermark(replay + Arguments{"--update"}), Exits(0, "1 updated"));
  EXPECT_THAT(Clustermark(replay), Exits(0, "1 replayed, 0 changed"));
}

TEST(Replay, AFixtureIsJudgedAtTheTimeOfItsRecording) {
  const Scratch folder;
  const std::string config = folder.Write(
      "c.yaml", "exemptions: [{rules: [cluster-id], names: ['*'], expires: 2020-06-30}]");
  EXPECT_FALSE(Webhook({{"--infrastructure-name", kId, "--config", config, "--record",
                         folder.Path("recorded")}})
                   .Allows(Machine(kWrongId)));
  const json fixture =
      json::parse(Slurp(std::filesystem::directory_iterator(folder.Path("recorded"))->path()));
  EXPECT_THAT(Clustermark({"replay", "-"}, fixture.dump()), Exits(0, "0 changed"));

  const json untimed = With(fixture, R"({"time": null})");
  const std::string then = "2020-06-30T12:00:00Z";
  for (const json& earlier :
       {Set(fixture, "/time", then),
        Set(untimed, "/review/request/object/metadata/creationTimestamp", then)}) {
    EXPECT_THAT(Clustermark({"replay", "-"}, earlier.dump()),
                AllOf(Exits(1, "+ allowed"), Exits(1, "1 exempted")));
  }
}

TEST(Replay, CheckRecordsManifestsAsTheirRequesterWouldSendThem) {
  const Scratch folder;
  folder.Write("sets.json", ListOf({Machine(""), Machine(kWrongId), MachineSet()}).dump());
  const std::string config = folder.Write(
      "c.yaml", "exemptions: [{rules: [cluster-id], groups: ['system:serviceaccounts:ci', ops]}]");
  const Arguments check = {"check",      "--infrastructure-name", kId, "--config", config,
                           folder.Path()};
  EXPECT_THAT(Clustermark(check + Arguments{"--as", "someone"}), Exits(1, "1 denial"));
  EXPECT_THAT(Clustermark(check + Arguments{"--as-group", "ops"}), Exits(2, "needs --as"));
  EXPECT_THAT(Clustermark(check + Arguments{"--as", "someone", "--as-group", "ops"}),
              Exits(0, "1 exempted"));
  // The second run finds the first one's fixtures in its PATH, and replaces them.
  for (int run = 0; run < 2; ++run) {
    EXPECT_THAT(Clustermark(check + Arguments{"--strict", "--as", "system:serviceaccount:ci:argo",
                                              "--record", folder.Path("fixtures")}),
                Exits(0, "Recorded 6 fixtures"));
  }
  const Arguments replay = {"replay", folder.Path("fixtures")};
  EXPECT_THAT(Clustermark(replay), Exits(0, "6 replayed, 0 changed"));
  EXPECT_THAT(Clustermark(replay + Arguments{"--config", folder.Write("none.yaml", "{}")}),
              AllOf(Exits(1, "+ denied"), Exits(1, "1 changed")));
}

TEST(Replay, AnswersABareReview) {
  const Arguments replay = {"replay", "--infrastructure-name", kId, "-"};
  EXPECT_THAT(Clustermark(replay, ReviewOf(Machine(kWrongId)).dump()),
              Exits(1, R"("allowed":false)"));
  EXPECT_THAT(Clustermark(replay, ReviewOf(Machine("")).dump()),
              Exits(0, R"("patchType":"JSONPatch")"));
  EXPECT_THAT(Clustermark(replay, Machine().dump()), Exits(2, "use clustermark check"));
}

TEST(Replay, RefusesAFormatFromTheFuture) {
  EXPECT_THAT(Clustermark({"replay", "-"}, Set(Fixtures().front(), "/format", 2).dump()),
              Exits(2, "reads format 1"));
}

TEST(Record, IsPrivateBoundedAndWithoutCredentials) {
  namespace fs = std::filesystem;
  const Scratch scratch;
  const std::string folder = scratch.Path("recorded");
  const json review =
      Set(ReviewOf(Machine(kWrongId)), "/request/userInfo/extra/credential-id", {"secret"});
  const auto serve = [&](int reviews) {
    const Webhook webhook({{"--infrastructure-name", kId, "--record", folder}});
    const auto wire = webhook.Connect();
    for (int i = 0; i < reviews; ++i)
      ASSERT_EQ(wire->Ask(PostText("/validate", review.dump())).status, 200);
  };
  serve(1);
  const fs::directory_entry first = *fs::directory_iterator(folder);
  EXPECT_EQ(fs::status(folder).permissions(), fs::perms::owner_all);
  EXPECT_EQ(first.status().permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_THAT(Slurp(first.path()), Not(HasSubstr("credential-id")));
  serve(1100);
  EXPECT_THAT(Clustermark({"replay", folder}), Exits(0, "1000 replayed"));
}

TEST(Replay, AnAnswerSendsTheTerminalNoControlCharacter) {
  const json review = Set(ReviewOf(Machine()), "/request/uid", "a\xC2\x9B");
  EXPECT_THAT(Clustermark({"replay", "--infrastructure-name", kId, "-"}, review.dump()),
              Exits(0, R"("a\u009b")"));
}

}  // namespace
}  // namespace clustermark::test
