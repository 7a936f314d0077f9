#include "runtime/cache/store.h"

#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

namespace breve::runtime {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Content = std::vector<uint8_t>;

constexpr Digest kKey{{1, 2}};

class StoreTest : public testing::Test {
 protected:
  StoreTest() { fs::create_directories(caches); }
  ~StoreTest() override { fs::remove_all(caches); }

  Store open(size_t capacity = 1 << 20) const { return Store::openIn(caches, capacity).value(); }

  std::optional<Content> read(std::string_view kind, Digest key = kKey) const {
    const auto found = open().read(kind, key);
    return found ? std::optional(Content(found->begin(), found->end())) : std::nullopt;
  }

  fs::path fileOf(std::string_view kind) const {
    for (const Store::File& file : open().files()) {
      if (file.name.starts_with(kind)) return fs::path(open().folder()) / file.name;
    }
    return {};
  }

  const fs::path caches = testing::TempDir() + "breve-store-" + std::to_string(getpid());
  const Content content = Content(1000, 7);
};

TEST_F(StoreTest, FindsAnEntryByItsKindAndKeyAlone) {
  ASSERT_TRUE(open().write("a", kKey, content));
  EXPECT_EQ(read("a"), content);
  EXPECT_EQ(read("b"), std::nullopt);
  EXPECT_EQ(read("a", {1, 3}), std::nullopt);
  ASSERT_TRUE(open().write("a", kKey, {}));
  EXPECT_EQ(read("a"), Content());
}

TEST_F(StoreTest, WhatWasReadOutlastsItsReplacement) {
  open().write("a", kKey, content);
  const auto found = open().read("a", kKey).value();
  open().write("a", kKey, Content(5, 1));
  EXPECT_THAT(found, testing::ElementsAreArray(content));
}

TEST_F(StoreTest, WhatWasReadOutlastsAnyChangeToItsFile) {
  const Content large(100'000, 7);
  open().write("a", kKey, large);
  const auto found = open().read("a", kKey).value();
  std::fstream(fileOf("a"), std::ios::in | std::ios::out) << std::string(large.size(), 'x');
  EXPECT_TRUE(std::ranges::equal(found, large));
  fs::resize_file(fileOf("a"), 0);
  EXPECT_TRUE(std::ranges::equal(found, large));
}

TEST_F(StoreTest, RefusesAnEntryThatHasGrown) {
  open().write("a", kKey, content);
  fs::resize_file(fileOf("a"), size_t{1} << 30);
  EXPECT_EQ(read("a"), std::nullopt);
}

TEST_F(StoreTest, AllUsersCanReadAnInstallationsEntries) {
  const Store store = Store::ofInstallation(caches / "images");
  ASSERT_TRUE(store.write("a", kKey, content));
  EXPECT_THAT(store.read("a", kKey).value(), testing::ElementsAreArray(content));
  EXPECT_EQ(fs::status(caches / "images").permissions(), fs::perms{0755});
  EXPECT_EQ(fs::status(caches / "images" / store.files().at(0).name).permissions(),
            fs::perms{0444});
  EXPECT_FALSE(Store::ofInstallation(caches / "absent/images").write("a", kKey, content));
}

TEST_F(StoreTest, DetectsAnyTruncationOrFlippedBit) {
  std::mt19937 random(1);
  for (int round = 0; round < 140; ++round) {
    open().write("a", kKey, content);
    const size_t place = round < 80 ? round / 2 : random() % fs::file_size(fileOf("a"));
    if (round % 2 == 0) {
      fs::resize_file(fileOf("a"), place);
    } else {
      std::fstream file(fileOf("a"), std::ios::in | std::ios::out | std::ios::binary);
      const int byte = file.seekg(static_cast<std::streamoff>(place)).get();
      file.seekp(static_cast<std::streamoff>(place))
          .put(static_cast<char>(byte ^ 1 << random() % 8));
    }
    ASSERT_EQ(read("a"), std::nullopt) << "round " << round;
  }
}

TEST_F(StoreTest, RefusesAnEntryUnderAnotherKeysName) {
  open().write("a", kKey, content);
  const fs::path first = fileOf("a");
  fs::remove(first);
  open().write("a", {3, 4}, content);
  fs::rename(fileOf("a"), first);
  EXPECT_EQ(read("a"), std::nullopt);
}

TEST_F(StoreTest, IsPrivateAndUsesNothingThatOthersCanWrite) {
  open().write("a", kKey, content);
  EXPECT_EQ(fs::status(caches / "breve").permissions(), fs::perms::owner_all);
  fs::permissions(fileOf("a"), fs::perms::group_write, fs::perm_options::add);
  EXPECT_EQ(read("a"), std::nullopt);
  for (const char* folder : {"breve", "breve/entries"}) {
    fs::permissions(caches / folder, fs::perms::others_write, fs::perm_options::add);
    EXPECT_FALSE(Store::openIn(caches, 1)) << folder;
    fs::permissions(caches / folder, fs::perms::owner_all);
  }
  fs::rename(caches / "breve", caches / "elsewhere");
  fs::create_directory_symlink("elsewhere", caches / "breve");
  EXPECT_FALSE(Store::openIn(caches, 1));
}

TEST_F(StoreTest, UsesNothingThatAnotherUserOwns) {
  constexpr uid_t kNobody = 65534;
  open().write("a", kKey, content);
  if (chown(fileOf("a").c_str(), kNobody, kNobody) != 0) GTEST_SKIP() << "only root can do this";
  EXPECT_EQ(read("a"), std::nullopt);
  ASSERT_EQ(chown((caches / "breve").c_str(), kNobody, kNobody), 0);
  EXPECT_FALSE(Store::openIn(caches, 1));
}

TEST_F(StoreTest, RemovesTheLeastRecentlyUsedToStayWithinItsCapacity) {
  const Store store = open(3500);
  auto age = 10h;
  for (const char* kind : {"a", "b", "c"}) {
    store.write(kind, kKey, content);
    fs::last_write_time(fileOf(kind), fs::file_time_type::clock::now() - --age);
  }
  EXPECT_TRUE(read("a"));
  store.write("d", kKey, content);
  EXPECT_FALSE(read("b"));
  EXPECT_TRUE(read("a") && read("c") && read("d"));
  EXPECT_FALSE(store.write("e", kKey, Content(4000)));
  EXPECT_EQ(store.files().size(), 3);
}

TEST_F(StoreTest, CountsAndClearsWhatAKilledWriterLeft) {
  open().write("a", kKey, content);
  std::ofstream(fileOf("a").native() + ".draft").flush();
  EXPECT_EQ(read("a"), content);
  EXPECT_EQ(open().files().size(), 2);
  EXPECT_TRUE(open().shrinkTo(0));
  EXPECT_THAT(open().files(), testing::IsEmpty());
}

TEST_F(StoreTest, WritesNothingWhereThereIsNoRoom) {
  const Store store = open();
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &small);
  const bool written = store.write("a", kKey, content);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_FALSE(written);
  EXPECT_THAT(store.files(), testing::IsEmpty());
  fs::remove(store.folder());
  EXPECT_FALSE(store.write("a", kKey, content));
}

TEST_F(StoreTest, ReadersSeeOnlyWholeEntriesWhileOthersWrite) {
  const Store store = open();
  std::vector<std::jthread> users;
  for (uint8_t fill = 1; fill <= 3; ++fill) {
    users.emplace_back([&store, fill] {
      for (int round = 0; round < 30; ++round) {
        EXPECT_TRUE(store.write("a", kKey, Content(fill * size_t{5000}, fill)));
        const auto found = store.read("a", kKey);
        if (found) EXPECT_EQ(std::ranges::count(*found, found->front()), found->front() * 5000);
      }
    });
  }
}

}  // namespace
}  // namespace breve::runtime
