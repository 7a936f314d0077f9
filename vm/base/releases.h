// The JDKs whose class libraries Breve runs. Nearly all that differs between them is in this table
// and in the *_names.h files.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace breve::library {

struct Release {
  int feature;  // as in "JDK 17"
  uint16_t newestClassFile;
  int32_t jniVersion;
  // Whether a virtual thread may leave its carrier while it holds or awaits a monitor (JEP 491).
  bool unmountsInMonitors;
};

// Oldest first.
inline constexpr std::array kReleases = {
    Release{
        .feature = 17, .newestClassFile = 61, .jniVersion = 0x0a0000, .unmountsInMonitors = false},
    Release{
        .feature = 21, .newestClassFile = 65, .jniVersion = 0x150000, .unmountsInMonitors = false},
    Release{
        .feature = 25, .newestClassFile = 69, .jniVersion = 0x180000, .unmountsInMonitors = true},
};

// Null if that JDK is not supported.
constexpr const Release* findRelease(int feature) {
  const auto* found = std::ranges::find(kReleases, feature, &Release::feature);
  return found == kReleases.end() ? nullptr : found;
}

// The oldest JDK that runs class files of this major version, or null.
constexpr const Release* oldestReleaseFor(uint16_t classFileVersion) {
  const auto* found =
      std::ranges::lower_bound(kReleases, classFileVersion, {}, &Release::newestClassFile);
  return found == kReleases.end() ? nullptr : found;
}

// The JDK in use. Set before the VM starts and constant afterwards.
inline constinit Release release = kReleases.front();

// Whether the JDK in use is `feature` or newer.
inline bool since(int feature) { return release.feature >= feature; }

}  // namespace breve::library
