#include <random>

#include "base/text.h"
#include "tests/support/repository.h"
#include "tests/support/test.h"

namespace clustermark::test {
namespace {

namespace fs = std::filesystem;

const Arguments kFix = {"fix", "--infrastructure-name", kId, "--yes", "."};

std::string MachineWith(const std::string& labels, const std::string& more = "") {
  return "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata:\n  labels:\n    " +
         kLabel + ": " + labels + "\n" + more;
}

// Twelve clusters, of which kId's files have that id.
Files Fleet(const std::string& id) {
  Files files;
  for (int i = 0; i < 12; ++i) {
    const std::string own = i == 7 ? kId : fmt::format("site{}-m5n6q", i);
    const std::string folder = fmt::format("clusters/{}/", i);
    files[folder + "infrastructure.yaml"] = Yaml(Infrastructure(own));
    for (const auto& [name, text] : EveryForm(i == 7 ? id : own)) files[folder + name] = text;
  }
  return files;
}

TEST(Fix, CheckFindsEachFileThatGrepFindsAndAfterwardsNeitherFindsAny) {
  const Repo repo(Fleet(kOldId));
  const auto grep = [&] {
    const std::string out = repo.Run({"grep", "-rl", "prod[-_]b2c8d", "clusters"}).out;
    return Split(Trim(out), '\n') | std::ranges::to<std::set<std::string>>();
  };
  std::set<std::string> found;
  for (const std::string& finding : repo.Findings())
    found.insert(finding.substr(0, finding.find(':')));
  EXPECT_EQ(found, grep());
  EXPECT_EQ(found.size(), EveryForm(kId).size() - 1);

  EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(0, "in 17 files"));
  EXPECT_THAT(grep(), IsEmpty());
  EXPECT_THAT(repo.Findings({"--old-id", kOldId, "."}), IsEmpty());
  EXPECT_EQ(repo.ReadAll(), Fleet(kId));
  const Outcome again = repo.Clustermark({"fix", "--yes", "."});
  EXPECT_THAT(again, Exits(0, "Nothing is to be changed"));
  EXPECT_EQ(again.out, "");
}

TEST(Fix, WithoutYesItOnlyPrintsADiffThatGitApplies) {
  const auto files = [](const std::string& id) {
    Files all = EveryForm(id);
    all["q\"\xC3\xA9.yaml"] = Utf16(Yaml(Machine(id)), false);
    return all;
  };
  for (const bool is_absolute : {false, true}) {
    const Repo repo(files(kOldId));
    const Arguments fix = {"fix", "--infrastructure-name", kId};
    const Outcome plan = is_absolute ? Clustermark(fix + Arguments{repo.Path("sets"), repo.Path()})
                                     : repo.Clustermark(fix + Arguments{"."});
    EXPECT_THAT(plan, Exits(0, "Nothing was changed"));
    EXPECT_EQ(repo.ReadAll(), files(kOldId));
    EXPECT_THAT(repo.Run({"git", "apply"}, plan.out), Exits(0));
    EXPECT_EQ(repo.ReadAll(), files(kId));
  }
}

// A file in a random style, with `<id>` where the id goes.
std::string RandomManifest(std::mt19937& random) {
  const auto pick = [&](std::initializer_list<const char*> choices) {
    return std::string(choices.begin()[random() % choices.size()]);
  };
  const auto value = [&](const std::string& text) {
    const std::string quote = pick({"", "'", "\""});
    return pick({" ", "   ", " !!str ", "\n      "}) + quote + text + quote +
           pick({"", " ", "  # prod, <other>", " # <id>", "\n", "\n# caf<e> <bad>"}) + "\n";
  };
  std::string text = pick({"", "---\n", "# <e><e> <id>\n\n", "%YAML 1.1\n---\n"});
  for (auto count = random() % 3 + 1; count > 0; --count) {
    text += "apiVersion: machine.openshift.io/v1beta1\nkind: Machine\nmetadata:\n  labels:" +
            pick({"", " &labels"}) + "\n    " + kLabel + ":" + value("<label>") +
            "    tier:" + value("prod") + "  name:" + value("<id>-a") +
            "spec:\n  image:" + value("gallery_<i_d>") +
            pick({"", "  notes: |\n    <id>\n\n     pre<old> <old>x\n",
                  "  list: [<id>, {<id>: 1},]\n"}) +
            (count > 1 ? "---\n" : pick({"", "...\n", "# end"}));
  }
  return ReplaceAll(text, "\n", pick({"\n", "\r\n"}));
}

TEST(Fix, ChangesNoOtherByte) {
  const auto seed = std::random_device()();
  SCOPED_TRACE(fmt::format("seed {}", seed));
  std::mt19937 random(seed);
  // Its ids are shorter and longer than the present one, and every file's result is known.
  for (const std::string old_id : {"p-b2c8d", "prod-b2c8d", "production-east-b2c8d"}) {
    Files before = {{"shown.yaml", MachineWith(old_id)}};
    Files after = {{"shown.yaml", MachineWith(kId)}};
    for (int i = 0; i < 100; ++i) {
      const std::string pattern = RandomManifest(random);
      const std::string label =
          std::array{old_id, kId, kWrongId, std::string("prod")}[random() % 4];
      const auto encoding = random() % 4;
      const auto render = [&](const std::string& id, const std::string& label_value) {
        std::string text = pattern;
        const bool is_wide = encoding >= 2;
        for (const auto& [mark, part] : Files{{"<id>", id},
                                              {"<i_d>", ReplaceAll(id, "-", "_")},
                                              {"<label>", label_value},
                                              {"<old>", old_id},
                                              {"<other>", "stage-b2c8d"},
                                              {"<e>", is_wide ? "\xE9" : "\xC3\xA9"},
                                              {"<bad>", is_wide ? "" : "\xE2\x82"}}) {
          text = ReplaceAll(text, mark, part);
        }
        if (is_wide) return Utf16(text, encoding == 2);
        return encoding == 1 ? "\xEF\xBB\xBF" + text : text;
      };
      before[fmt::format("{}.yaml", i)] = render(old_id, label);
      after[fmt::format("{}.yaml", i)] = render(kId, kId);
    }
    const Repo repo(before);
    EXPECT_EQ(repo.Clustermark(kFix).status, 0);
    for (const auto& [name, text] : after) ASSERT_EQ(repo.Read(name), text) << before[name];
  }
}

TEST(Fix, AnotherWrongValueIsCorrectedOnlyInTheFieldsThatAreNamed) {
  const auto set = [](const std::string& label) {
    return Yaml(Set(MachineSet(label), "/spec/template/spec/providerSpec/value/network", "prod"));
  };
  const std::string alias = "---\n" + MachineWith("&id <id>", "spec:\n  " + kLabel + ": *id\n");
  const Repo repo(
      {{"a.yaml", set("prod") + ReplaceAll(alias, "<id>", "prod")}, {"b.yaml", set(kWrongId)}});
  EXPECT_THAT(repo.Clustermark(kFix), Exits(0, "7 ids in 2 files"));
  EXPECT_EQ(repo.ReadAll(),
            (Files{{"a.yaml", set(kId) + ReplaceAll(alias, "<id>", kId)}, {"b.yaml", set(kId)}}));
}

TEST(Fix, WhatCannotSafelyChangeIsLeftAndListed) {
  const std::vector<std::tuple<std::string, std::string, std::string>> cases = {
      {"a.yaml", MachineWith("CLUSTERID"), "looks like a placeholder"},
      {"a.yaml", MachineWith("${INFRA_ID}"), "looks like a placeholder"},
      {"a.yaml", MachineWith("prod-xxxxx"), "looks like a placeholder"},
      {"a.yaml", MachineWith("&id prod", "  name: *id\n"), "Set it to"},
      {"a.yaml", MachineWith("''"), "Set it to"},
      {"metadata.json", json({{"infraID", kOldId}}).dump(), "never edit it"},
      {"a.yaml", Yaml(Infrastructure(kOldId)), "never edit it"},
      {"a.yaml",
       Yaml(Set(Named("hive.openshift.io/v1", "ClusterDeprovision", "a", "a"), "/spec/infraID",
                kOldId)),
       "may delete by that id"},
      {"a.yaml",
       Yaml(Set(Named("batch/v1", "Job", "a", "a"), "/spec/args", {"delete-disks", kOldId})),
       "may delete by that id"},
      {"a.yaml", Yaml(Set(Named("v1", "Secret", "a", "a"), "/stringData/metadata.json", kOldId)),
       "may delete by that id"},
      {"a.yaml", "kind: Job\n{{- include a }}\nargs: [delete-disks, " + kOldId + "]",
       "may delete by that id"},
      {"a.sh.j2", "{{ aws }} ec2 terminate-instances " + kOldId, "may delete by that id"},
      {"a.yaml",
       Yaml(Set(Named("v1", "ConfigMap", "a", "a"), "/data/a", "govc vm.destroy " + kOldId)),
       "may delete by that id"},
      {"a.yml", "tidy:\n  script: [az group delete -n " + kOldId + "-rg]", "may delete by that id"},
      {"a.yml", "- tasks:\n  - ec2_vol: {state: absent, name: " + kOldId + "}",
       "may delete by that id"},
      {"a.env", "ID=" + kOldId + "\nsops_mac=ENC", "break the encryption"},
      {"a.yaml", Yaml(Named("bitnami.com/v1alpha1", "SealedSecret", "a", kOldId)),
       "break the encryption"},
      {"a.yaml.j2", "{% if a %}\nkind: ClusterDeprovision\ninfraID: " + kOldId,
       "may delete by that id"},
      {"a.yaml",
       PolicyWithText("- complianceType: mustnothave\n  {{ a }}\n  - b: " + kOldId + "\n"),
       "objects to delete"},
      {"destroy.sh", "cleanup " + kOldId, "no manifest"},
      {"a.yaml", "# " + kOldId + "\nid: " + kOldId + "\nsops: {mac: ENC}", "break the encryption"},
      {"a.yaml", "prod-b2c8d-a: 1\nprod-x7k2p-a: 2", "is there already"},
      {"kustomization.yaml", "resources: [prod-b2c8d-a.yaml]", "rename the two together"},
      {"a.yaml", "include: 'prod-b2c8d-*.yaml'", "rename the two together"},
      {"a.yaml.j2", "{% if a %}\ncomplianceType: mustnothave\nname: " + kOldId,
       "objects to delete"},
      {"a.yaml",
       Yaml(Set(MachineSet(), "/spec/selector/matchExpressions/0",
                {{"key", kLabel}, {"operator", "NotIn"}, {"values", {kOldId}}})),
       "left as it is, since in the result"}};
  for (const auto& [name, text, reason] : cases) {
    const Repo repo({{name, text}, {"prod-b2c8d-a.yaml", MachineWith(kOldId)}});
    EXPECT_THAT(repo.Clustermark(kFix), AllOf(Exits(1, reason), Exits(1, "--old-id prod-b2c8d")));
    EXPECT_EQ(repo.ReadAll(), (Files{{name, text}, {"prod-b2c8d-a.yaml", MachineWith(kId)}}));
  }
}

TEST(Fix, ASettingThatSpeaksOfDeletionIsNoCommand) {
  const auto files = [](const std::string& id) {
    const std::string settings =
        "reclaimPolicy: Delete\ndeleteOnTermination: true\n"
        "verbs: [get, delete]\n# do not delete\nsubnet: " +
        id + "-a\n";
    return Files{{"a.yaml", MachineWith(id)}, {"b.yaml", settings}, {"c.yaml.j2", settings}};
  };
  const Repo repo(files(kOldId));
  EXPECT_THAT(repo.Clustermark(kFix), Exits(0));
  EXPECT_EQ(repo.ReadAll(), files(kId));
}

TEST(Fix, AFileThatIsNamedIsAManifestOnlyIfItHoldsAnObject) {
  const auto files = [](const std::string& id) {
    return Files{{"README.md", "We replaced " + kOldId},
                 {"tidy", "#!/bin/sh\ntidy " + kOldId},
                 {"secret.env", "ID=" + kOldId + "\nsops_mac=ENC"},
                 {"machine.txt", "# for " + id + "\n" + MachineWith(id)}};
  };
  const Repo repo(files(kOldId));
  EXPECT_THAT(repo.Clustermark({"fix", "--infrastructure-name", kId, "--yes", "README.md", "tidy",
                                "secret.env", "machine.txt"}),
              Exits(1, "no manifest"));
  EXPECT_EQ(repo.ReadAll(), files(kId));
}

TEST(Fix, WhatIsExcludedIsLeftEvenIfItIsNamed) {
  for (const std::string named : {".", "old", "./old/", "old/a.yaml"}) {
    const Repo repo({{"old/a.yaml", MachineWith(kOldId)}, {"b.yaml", MachineWith(kOldId)}});
    EXPECT_THAT(repo.Clustermark({"fix", "--infrastructure-name", kId, "--yes", "--exclude", "old",
                                  "--exclude", ".*", named, "b.yaml"}),
                Exits(0));
    EXPECT_EQ(repo.ReadAll(),
              (Files{{"old/a.yaml", MachineWith(kOldId)}, {"b.yaml", MachineWith(kId)}}))
        << named;
  }
}

TEST(Fix, AFoldersNameIsLeftOnlyWhereItIsAPath) {
  const std::string paths = "a: sets/prod-b2c8d\nb: prod-b2c8d/a.yaml\npath: prod-b2c8d\n";
  const Repo repo({{"sets/prod-b2c8d/a.yaml", MachineWith(kOldId)},
                   {"values.yaml", paths + "tag: kubernetes.io/cluster/prod-b2c8d"}});
  EXPECT_THAT(repo.Clustermark(kFix), Exits(1, "a.yaml: note: its path has an old id"));
  EXPECT_EQ(repo.Read("values.yaml"), paths + "tag: kubernetes.io/cluster/prod-x7k2p");
}

TEST(Fix, APolicyThatDeletesTheOldSetIsNotTurnedOnTheNewOne) {
  const std::string policy = Yaml(PolicyWithObject(SetOf(kOldId), "mustnothave"));
  const Repo repo({{"policy.yaml", policy}, {"a.yaml", MachineWith(kOldId)}});
  EXPECT_THAT(repo.Clustermark(kFix), Exits(0, "1 id in 1 file"));
  EXPECT_EQ(repo.Read("policy.yaml"), policy);
}

TEST(Fix, WhatAHubDeliversToAnotherClusterIsLeft) {
  const json application = Set(Named("argoproj.io/v1alpha1", "Application", "a", kId),
                               "/spec/source/kustomize/commonLabels", {{kLabel, kId}});
  for (const std::string& id : {kId, kOldId}) {
    const Files files = {{"hub/infrastructure.yaml", Yaml(Infrastructure("hub-m5n6q"))},
                         {"hub/policy.yaml", Yaml(PolicyWithObject(SetOf(id)))},
                         {"hub/application.yaml", Yaml(application)},
                         {"prod/infrastructure.yaml", Yaml(Infrastructure())}};
    const Repo repo(files);
    EXPECT_THAT(repo.Findings(), Not(Contains(HasSubstr("stale-id"))));
    EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(1, "That is another cluster's"));
    EXPECT_EQ(repo.ReadAll(), files);
  }
}

TEST(Fix, ALiveClustersIdGoesOnlyFromTheSetThatWasCopiedFromIt) {
  const Repo repo({{"prod/infrastructure.yaml", Yaml(Infrastructure())},
                   {"prod/set.yaml", Yaml(SetOf("stage-m5n6q"))},
                   {"prod/values.yaml", "peer: stage-m5n6q-vpc"},
                   {"stage/infrastructure.yaml", Yaml(Infrastructure("stage-m5n6q"))}});
  EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(1, "meant for another cluster"));
  EXPECT_EQ(repo.Read("prod/set.yaml"), Yaml(SetOf(kId)));
  EXPECT_EQ(repo.Read("prod/values.yaml"), "peer: stage-m5n6q-vpc");
}

TEST(Fix, AFileThatCannotBeReadWholeIsNotTouched) {
  const std::string broken = MachineWith(kOldId) + "---\na: [\n";
  const Repo repo({{"a.yaml", broken}, {"b.yaml", MachineWith(kOldId)}});
  EXPECT_THAT(repo.Clustermark(kFix), Exits(2, "could not be read whole"));
  EXPECT_EQ(repo.ReadAll(), (Files{{"a.yaml", broken}, {"b.yaml", MachineWith(kId)}}));
}

TEST(Fix, AFileThatChangesAfterThePlanIsNotOverwritten) {
  // A diff that no pipe can hold keeps `fix` waiting between its plan and its writes.
  const std::string file = MachineWith(kOldId, "# " + std::string(2 << 20, '.') + "\n");
  const Repo repo({{"edited.yaml", file}, {"gone.yaml", file}, {"same.yaml", file}});
  const std::string script =
      R"(set -o pipefail; "$@" | { read -r; echo mine >edited.yaml; rm gone.yaml; wc -c; })";
  EXPECT_THAT(
      repo.Run(Arguments{"bash", "-c", script, "bash", kBinary} + kFix),
      AllOf(Exits(2, "edited.yaml: error: it has changed meanwhile"),
            Exits(2, "gone.yaml: error: it is no regular file"), Exits(2, "1 id in 1 file")));
  EXPECT_TRUE(repo.ReadAll() ==
              (Files{{"edited.yaml", "mine\n"}, {"same.yaml", ReplaceAll(file, kOldId, kId)}}));
}

TEST(Fix, SaysWhatALiveClusterWouldReplace) {
  const Repo repo({{"a.yaml", Yaml(SetOf(kOldId))},
                   {"b.yaml", Yaml(MachineSet("prod", "GCP", "infra"))},
                   {"c.yaml", Yaml(ControlPlaneMachineSet("prod"))},
                   {"d.yaml", Yaml(SetOf(kId))},
                   {"e.yaml", MachineWith("stage-m5n6q")}});
  EXPECT_THAT(
      repo.Clustermark(kFix).err,
      AllOf(HasSubstr("renames MachineSet prod-b2c8d-workers to prod-x7k2p-workers and changes its "
                      "selector"),
            HasSubstr("d.yaml has one of that name already"),
            HasSubstr("changes the selector of MachineSet infra, so a live one cannot be updated"),
            HasSubstr("replaces every master"), HasSubstr("\"stage-m5n6q\" has another name")));
}

TEST(Fix, SaysWhatItReplacesOnAGuessAndWhereThatRemains) {
  const Repo repo({{"a.yaml", Yaml(WithSpec(Machine(), R"({"network": "prod-b2c8d-network"})"))},
                   {"values.yaml", "network: prod-b2c8d-network"}});
  EXPECT_THAT(repo.Clustermark(kFix),
              AllOf(Exits(0, "by its shape alone"),
                    Exits(0, "--old-id prod-b2c8d replaces it in values.yaml too")));
  EXPECT_THAT(repo.Clustermark(kFix + Arguments{"--old-id", kOldId}), Exits(0, "1 id in 1 file"));
}

TEST(Fix, CountsTheWarningsThatAreNotItsOwn) {
  const Repo repo(Files{{"a.yaml", Yaml(WithSpec(Machine(), R"({"deletionProtection": true})"))}});
  EXPECT_THAT(repo.Clustermark(kFix), Exits(0, "0 denials, 1 warning"));
}

TEST(Fix, KeepsModesAndLinksAndStaysInsideItsPaths) {
  const Repo repo({{"in/a.yaml", MachineWith(kOldId)}, {"out/b.yaml", MachineWith(kOldId)}});
  fs::permissions(repo.Path("in/a.yaml"), static_cast<fs::perms>(0750));
  fs::create_symlink("a.yaml", repo.Path("in/same.yaml"));
  fs::create_symlink("../out/b.yaml", repo.Path("in/b.yaml"));
  EXPECT_THAT(repo.Clustermark({"fix", "--infrastructure-name", kId, "--yes", "in"}),
              AllOf(Exits(1, "it is a link to"), Exits(1, "1 id in 1 file")));
  EXPECT_EQ(fs::status(repo.Path("in/a.yaml")).permissions(), static_cast<fs::perms>(0750));
  EXPECT_TRUE(fs::is_symlink(repo.Path("in/same.yaml")));
  EXPECT_EQ(repo.Read("in/same.yaml"), MachineWith(kId));
  EXPECT_EQ(repo.Read("out/b.yaml"), MachineWith(kOldId));
}

TEST(Fix, AFileThatTwoClustersShareIsLeft) {
  const Repo repo({{"prod/infrastructure.yaml", Yaml(Infrastructure())},
                   {"prod/a.yaml", MachineWith(kId)},
                   {"stage/infrastructure.yaml", Yaml(Infrastructure("stage-m5n6q"))}});
  fs::create_symlink("../prod/a.yaml", repo.Path("stage/a.yaml"));
  EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(1, "not this cluster's file alone"));
  EXPECT_EQ(repo.Read("prod/a.yaml"), MachineWith(kId));
}

TEST(Fix, APipedManifestComesOutRepaired) {
  const Arguments fix = {"fix", "--infrastructure-name", kId, "-"};
  for (const std::string& id : {kOldId, kId})
    EXPECT_EQ(Clustermark(fix, "# kept\n" + Yaml(SetOf(id))).out, "# kept\n" + Yaml(SetOf(kId)));
  for (const char* const junk : {"", "NAME  READY"})
    EXPECT_THAT(Clustermark(fix, junk), Exits(2, "holds no manifest"));
  EXPECT_EQ(Clustermark(fix, MachineWith(kOldId) + "---\n[").out, "");
}

TEST(Fix, ALiveSetGetsASuccessorThatAdmissionAccepts) {
  const auto fix = [](const json& object) {
    return Clustermark({"fix", "--infrastructure-name", kId, "-"},
                       Yaml(With(object, R"({"status": {"replicas": 1}, "metadata":
                           {"resourceVersion": "7", "uid": "u", "finalizers": ["a/b"]}})")));
  };
  for (const json& set :
       {SetOf(kOldId, "AWS"), SetOf(kOldId, "OpenStack"), MachineSet("CLUSTERID"),
        Set(MachineSet("prod", "OpenStack"),
            "/spec/template/spec/providerSpec/value/serverMetadata/openshiftClusterID", "prod")}) {
    const Outcome outcome = fix(set);
    EXPECT_THAT(outcome.out,
                AllOf(ContainsRegex("name: prod-x7k2p-workers-[0-9a-f]{4}\n"),
                      Not(ContainsRegex("b2c8d|status|resourceVersion|uid|finalizers"))));
    EXPECT_THAT(Clustermark({"check", "--infrastructure-name", kId, "--strict", "-"}, outcome.out),
                Exits(0));
  }
  EXPECT_THAT(fix(Set(MachineSet(), "/spec/template/spec/providerSpec/value/subnet", "prod-mgmt2")),
              Exits(0, "needs no replacement"));
  EXPECT_THAT(fix(Set(SetOf(kOldId), "/metadata/annotations",
                      {{"capacity.cluster-autoscaler.kubernetes.io/labels", "a=b"},
                       {"argocd.argoproj.io/tracking-id", "a"}}))
                  .out,
              AllOf(HasSubstr("capacity.cluster"), Not(HasSubstr("argocd"))));
  const Outcome masters = fix(ControlPlaneMachineSet(kOldId));
  EXPECT_THAT(masters, Exits(2, "only a MachineSet"));
  EXPECT_EQ(masters.out, "");
}

TEST(Fix, AGivenIdOfAnotherShapeMayBeAnyWordAndIsLeft) {
  const Repo repo(Files{{"values.yaml", "tier: legacy\n"}});
  EXPECT_THAT(repo.Clustermark(kFix + Arguments{"--old-id", "legacy"}),
              Exits(1, "not of the installer's shape"));
  EXPECT_EQ(repo.Read("values.yaml"), "tier: legacy\n");
}

TEST(Fix, WithStaleIdOffOnlyTheLabelChanges) {
  const Repo repo({{"a.yaml", MachineWith(kOldId)}, {"values.yaml", "network: " + kOldId}});
  const Scratch folder;
  const std::string config = folder.Write("config.yaml", "rules: {stale-id: off}");
  EXPECT_THAT(repo.Clustermark(kFix + Arguments{"--config", config}), Exits(0));
  EXPECT_EQ(repo.ReadAll(),
            (Files{{"a.yaml", MachineWith(kId)}, {"values.yaml", "network: " + kOldId}}));
}

TEST(Fix, AFileOfNoClusterIsLeft) {
  const Repo repo({{"prod/infrastructure.yaml", Yaml(Infrastructure())},
                   {"prod/a.yaml", MachineWith(kOldId)},
                   {"values.yaml", "network: " + kOldId}});
  EXPECT_THAT(repo.Clustermark({"fix", "--yes", "."}), Exits(1, "no cluster"));
  EXPECT_EQ(repo.Read("values.yaml"), "network: " + kOldId);
}

TEST(Fix, StandardInputIsNotMixedWithFiles) {
  const Repo repo(Files{{"a.yaml", MachineWith(kOldId)}});
  EXPECT_THAT(repo.Clustermark(kFix + Arguments{"-"}, MachineWith(kOldId)), Exits(2, "not both"));
  EXPECT_EQ(repo.Read("a.yaml"), MachineWith(kOldId));
}

TEST(Fix, WithNoManifestItFailsAsMutateDoes) {
  const Repo repo(Files{{"README.md", "Nothing yet."}});
  for (const std::string command : {"fix", "mutate"}) {
    for (const std::string path : {".", "-"}) {
      EXPECT_THAT(repo.Clustermark({command, "--infrastructure-name", kId, path}),
                  Exits(2, "no manifest"));
    }
  }
}

}  // namespace
}  // namespace clustermark::test
