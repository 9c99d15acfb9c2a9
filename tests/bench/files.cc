// The commands that read files, beside opa eval, kubectl and jq on the same input.
#include "tests/bench/bench.h"
#include "tests/support/judge.h"
#include "tests/support/listings.h"
#include "tests/support/repository.h"

namespace clustermark::test {
namespace {

Program Ours(const std::string& command, const Arguments& more) {
  return {Arguments{kBinary, command, "--infrastructure-name", kId} + more};
}

void CompareCheck(const std::string& job, const std::string& path, std::size_t count, int runs) {
  const bool is_folder = std::filesystem::is_directory(path);
  const Cost ours = Measure(Ours("check", {path}), fmt::format("{} checked", count), runs);
  const Arguments opa = {"opa", "eval", "-f", "raw", "-d", InSource("tests/bench/policy.rego")};
  const Arguments query =
      is_folder
          ? Arguments{"-d", "files:" + path,
                      "count([m | some m in data.files; count(data.clustermark.faults(m)) == 0])"}
          : Arguments{"-i", path, "data.clustermark.listed"};
  const Cost by_opa = Measure({opa + query}, std::to_string(count), runs);
  const Cost by_kubectl =
      Measure({{"kubectl", "label", "--local", "-R", "-f", path, "a=b", "-o", "name"}}, kId, runs);
  PrintComparison(job, ours, "opa eval", by_opa);
  PrintComparison(job, ours, "kubectl label --local", by_kubectl);
}

void BenchManifests(Random& random, std::size_t count) {
  const Scratch folder;
  const Arguments platforms = PlatformNames();
  json items;
  for (std::size_t i = 0; i < count; ++i) {
    json& machine = items.emplace_back(NewMachine(random, platforms[random() % platforms.size()]));
    // OPA merges the files of one folder, so each has its own.
    if (i < count / 2) {
      folder.Write(fmt::format("tree/m{}/machine.yaml", i),
                   Yaml(With(machine, R"({"metadata": {"managedFields": null}})")));
    }
  }
  const json list = ListOf(items);
  const std::string as_json = folder.Write("list.json", list.dump(2));
  const std::string as_yaml = folder.Write("list.yaml", Yaml(list));
  if (count <= 1000) CompareCheck("check, one file", folder.Path("tree/m0/machine.yaml"), 1, 21);
  CompareCheck(fmt::format("check, {} files", count / 2), folder.Path("tree"), count / 2, 3);
  CompareCheck(fmt::format("check, JSON List of {}", count), as_json, count, 3);
  CompareCheck(fmt::format("check, YAML List of {}", count), as_yaml, count, 3);
  PrintComparison(
      fmt::format("mutate, YAML List of {}", count), Measure(Ours("mutate", {as_yaml}), kMark, 1),
      "kubectl label --local",
      Measure({{"kubectl", "label", "--local", "-f", as_yaml, kMark + "=owned", "-o", "yaml"}},
              kMark, 1));
  PrintComparison(fmt::format("audit, JSON List of {}, one finding each", count),
                  Measure(Ours("audit", {as_json, "-o", "json"}), fmt::format("{} checked", count)),
                  "jq length",
                  Measure({{"jq", ".items | length", as_json}}, std::to_string(count)));
}

// A hundred files to a cluster, of which half are sets. `reinstalled` clusters have their old id.
void BenchFleet(Random& random, std::size_t clusters, std::size_t reinstalled) {
  const Repo repo;
  const auto suffix = [&] {
    std::string word(5, ' ');
    for (char& c : word) c = "bcdfghjklmnpqrstvwz2456789"[random() % 26];
    return "-" + word;
  };
  const Arguments platforms = {"AWS", "Azure", "GCP", "OpenStack", "VSphere"};
  for (std::size_t cluster = 0; cluster < clusters; ++cluster) {
    const std::string name = RandomWord(random, 8);
    const std::string id = name + suffix();
    const std::string written = cluster < reinstalled ? name + suffix() : id;
    const std::string& platform = platforms[random() % platforms.size()];
    Files files = {{"infrastructure.yaml", Yaml(Infrastructure(id, platform))}};
    for (std::size_t i = 1; i < 100; ++i) {
      const std::string word = RandomWord(random, 10);
      json object = i % 4 == 1 ? Service(word, word, {{"app", word}})
                               : Deployment(word, word, {{"app", word}});
      if (i % 2 == 0)
        object =
            Set(SetOf(written, platform), "/metadata/name", fmt::format("{}-{}", written, word));
      files[fmt::format("f{}/object.yaml", i)] = Yaml(object);
    }
    repo.Add(fmt::format("c{}/", cluster), files);
  }
  const Cost by_opa =
      Measure({{"opa", "eval", "-f", "raw", "-d", "files:" + repo.Path(), "count(data.files)"}},
              std::to_string(clusters));
  const std::string job =
      fmt::format("{} files of {} clusters, {} reinstalled", 100 * clusters, clusters, reinstalled);
  PrintComparison(
      "check, " + job,
      Measure({{kBinary, "check", repo.Path()}},
              "`clustermark fix` can correct the ids in " + std::to_string(49 * reinstalled)),
      "opa eval", by_opa);
  const Program fix = {{kBinary, "fix", repo.Path()}};
  PrintComparison("fix, " + job, Measure(fix, "add --yes"), "opa eval", by_opa);
  const Outcome written = Execute(fix.arguments + Arguments{"--yes"});
  if (!written.err.contains(fmt::format("in {} files", 49 * reinstalled)))
    throw std::runtime_error(written.err);
  PrintComparison("fix --yes, " + job, {written.seconds}, "opa eval", by_opa);
}

void BenchLeaks(Random& random, std::size_t count) {
  const Scratch folder;
  json objects;
  json instances;
  json volumes;
  json groups;
  std::size_t leaking = 0;
  const auto tags = [&] {
    const bool is_marked = random() % 10 != 0;
    leaking += is_marked ? 0 : 1;
    return Tags{{"Name", RandomWord(random, 30)}, {is_marked ? kAwsOwned : "team", "owned"}};
  };
  for (std::size_t i = 0; i < count / 5; ++i) {
    const std::string id = RandomWord(random, 17);
    objects.push_back(AwsMachine("i-" + id));
    // An instance that survives holds its group, which is a finding whether marked or not.
    const Tags instance_tags = tags();
    const Tags group_tags = tags();
    leaking += !instance_tags.contains(kAwsOwned) && group_tags.contains(kAwsOwned) ? 1 : 0;
    instances.push_back(AwsInstance("i-" + id, instance_tags, "sg-" + id));
    groups.push_back(AwsGroup("sg-" + id, RandomWord(random, 20), group_tags));
    volumes.push_back(AwsVolume("vol-root-i-" + id));
    for (const char* part : {"a", "b"}) {
      objects.push_back(CsiVolume(id + part, "ebs.csi.aws.com", "vol-" + id + part));
      volumes.push_back(AwsVolume("vol-" + id + part, tags()));
    }
  }
  const Arguments files = {
      folder.Write("instances.json", AwsReservations(instances).dump(4)),
      folder.Write("volumes.json", json({{"Volumes", volumes}}).dump(4)),
      folder.Write("groups.json",
                   json({{"SecurityGroups", groups}, {"Vpcs", One({{"VpcId", "vpc-1"}})}}).dump(4)),
      folder.Write("dump.json", ListOf(objects).dump(4))};
  PrintComparison(
      fmt::format("leaks, {} resources", count),
      Measure(Ours("leaks", Arguments{"--inventory"} + files), fmt::format("{} denials", leaking)),
      "jq length", Measure({Arguments{"jq", "length"} + files}, "1"));
}

// Half of the clusters still have a master.
void BenchOrphans(Random& random, std::size_t count, std::size_t clusters) {
  const Scratch folder;
  json instances;
  json volumes;
  json groups;
  for (std::size_t cluster = 0; cluster < clusters; ++cluster) {
    const std::string id = RandomWord(random, 8) + "-" + RandomWord(random, 5);
    for (std::size_t i = 0; i < count / clusters; ++i) {
      const std::string word = RandomWord(random, 17);
      const Tags tags = {{"Name", fmt::format("{}-{}-{}", id, i == 0 ? "master" : "worker", word)},
                         {"kubernetes.io/cluster/" + id, "owned"}};
      const std::string created = fmt::format("2026-01-01T00:{}:00+00:00", 10 + (random() % 50));
      if (i % 5 == 1) {
        groups.push_back(AwsGroup("sg-" + word, word, tags));
      } else if (i % 5 == 0 && cluster % 2 == 0) {
        instances.push_back(Set(AwsInstance("i-" + word, tags), "/LaunchTime", created));
      } else {
        volumes.push_back(Set(AwsVolume("vol-" + word, tags), "/CreateTime", created));
      }
    }
  }
  const Arguments files = {folder.Write("instances.json", AwsReservations(instances).dump(4)),
                           folder.Write("volumes.json", json({{"Volumes", volumes}}).dump(4)),
                           folder.Write("groups.json", json({{"SecurityGroups", groups}}).dump(4))};
  const Cost by_jq = Measure({Arguments{"jq", "length"} + files}, "1");
  for (const std::string format : {"text", "json"}) {
    PrintComparison(
        fmt::format("orphans, {} resources of {} clusters, as {}", count, clusters, format),
        Measure({Arguments{kBinary, "orphans", "-o", format, "--inventory"} + files},
                format == "text" ? fmt::format("{} orphaned", clusters / 2) : "\"orphaned\""),
        "jq length", by_jq);
  }
}

}  // namespace

void BenchRepository(Random& random) {
  PrintComparisonHead();
  BenchFleet(random, 12, 1);
  for (const std::size_t reinstalled : {1, 20, 200}) BenchFleet(random, 200, reinstalled);
}

void BenchFiles(Random& random) {
  PrintComparisonHead();
  for (const std::size_t count : {1000, 10'000}) BenchManifests(random, count);
  for (const std::size_t count : {10'000, 100'000}) BenchLeaks(random, count);
  for (const std::size_t count : {10'000, 100'000}) BenchOrphans(random, count, count / 200);
}

}  // namespace clustermark::test
