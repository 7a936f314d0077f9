#include "vm/heap/sizing.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace breve {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// A larger eden makes a longer pause, but saves time only where it lets objects die. So the work
// that would be done anyway is kept to the short aim, and the whole pause to the long one.
constexpr nanoseconds kShortAim = 1ms;
constexpr nanoseconds kLongAim = 20ms;
// Each pause also searches the card table. In a large heap it does at least this much more.
constexpr int kWorkPerSearch = 3;
constexpr nanoseconds kSlice = 2ms;
// Pauses vary, so the aims stay well below -XX:MaxGCPauseMillis.
constexpr int kLongestPausePerAim = 2;
// A dirty card costs as much as copying this many bytes, and so do this many cards that are clean.
constexpr size_t kBytesPerDirtyCard = 128;
constexpr size_t kTenuredPerByte = 16 * kKiB;

// Eden grows while young collections take more than the high share of the time, and shrinks below
// the low share. The two are far enough apart that the size does not oscillate.
constexpr double kHighYoungShare = 0.03;
constexpr double kLowYoungShare = 0.005;
// Beyond this size eden changes slowly, by the share over a longer time. It grows only as the
// pauses add up, so a short run does not pay in memory for what it could never save in time.
constexpr size_t kModestEden = 32 * kMiB;
constexpr size_t kLargestEdenPerWorker = 128 * kMiB;
constexpr double kHighLongShare = 0.03;
constexpr double kLowLongShare = 0.008;
constexpr nanoseconds kPausesBeforeLargeEden = 150ms;
constexpr nanoseconds kPausesPerMiB = 250us;

// An object that has survived this many collections is always promoted by the next.
constexpr uint32_t kOldestAge = 2;
// If this share of the survivors survive again, copying them twice is a waste.
constexpr double kLastingShare = 0.7;
constexpr size_t kSurvivalPerSample = 32;
constexpr size_t kLeastSample = 64 * kKiB;

constexpr size_t kLeastExtension = 4 * kKiB;
constexpr size_t kExtensionPerDecline = 16;

constexpr size_t kLittleLive = 96 * kMiB;
// The tenured data may grow by a fraction of what was live. The fraction lies between the first
// two, and rises with the share of the time in which a cycle marks.
constexpr double kLeastGrowth = 0.3;
constexpr double kMostGrowth = 1.0;
constexpr double kHighMarkingShare = 0.5;
// A cycle that frees less than 1/kGrowthPerGarbage of the growth since the last one was in vain:
// the program is building its data up, and the next is put off for longer.
constexpr size_t kGrowthPerGarbage = 4;
constexpr double kBuildUpGrowth = 0.6;
// Live data that swings will soon be at its peak again, so the goal follows a fall only slowly. To
// shrink each time would cost cycles and page faults, and would not lower the peak.
constexpr std::chrono::duration<double> kHalfLifeOfPeak = 15s;
// Less growth than this is not worth a cycle.
constexpr size_t kLeastTenuredStep = 24 * kMiB;
constexpr size_t kLeastBuildUpStep = 48 * kMiB;
constexpr size_t kLeastMetadataStep = 64 * kMiB;
// Near the metadata's limit the step shrinks, though not to a collection for every class.
constexpr size_t kLastMetadataStep = 128 * kKiB;

// The weight that the past keeps in a moving average, at each collection.
constexpr double kHistoryWeight = 0.5;
constexpr double kLongHistoryWeight = 0.9;

size_t scaled(size_t size, double factor) {
  return static_cast<size_t>(static_cast<double>(size) * factor);
}

double ratio(size_t part, size_t whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<size_t>(whole, 1));
}

}  // namespace

double TimeShare::add(Period work, double weight) {
  working_ = working_ * weight + static_cast<double>(work.length().count());
  elapsed_ = elapsed_ * weight + static_cast<double>((work.end - lastEnd_).count());
  lastEnd_ = work.end;
  return working_ / std::max(elapsed_, 1.0);
}

YoungSizing::YoungSizing(const HeapLimits& limits) : limits_(limits), edenSize_(limits.firstEden) {}

Tenuring YoungSizing::tenuring() const {
  const size_t capacity = edenSize_ / kEdenPerSurvivor;
  const size_t sample = std::max(expectedSurvival_ / kSurvivalPerSample, kLeastSample);
  return {tenuringAge_, onlySamples_ ? std::min(sample, capacity) : capacity};
}

nanoseconds YoungSizing::slice() const {
  return std::min(kSlice, limits_.longestPause.value_or(kLongAim) / kLongestPausePerAim);
}

void YoungSizing::after(const YoungCensus& census) {
  const double share = share_.add(census.pause, kHistoryWeight);
  const double longShare = longShare_.add(census.pause, kLongHistoryWeight);
  paused_ += census.pause.length();
  chooseAge(census, share);
  // A collection that came early says little about the next.
  if (census.filled < edenSize_ / 2) return;

  const size_t earned = std::max(paused_ - kPausesBeforeLargeEden, 0ns) / kPausesPerMiB * kMiB;
  const size_t most = edenSize_ < kModestEden
                          ? kModestEden
                          : std::min(kModestEden + earned,
                                     kLargestEdenPerWorker * std::max<size_t>(census.workers(), 2));
  const double growth = std::min(growthForShare(share, longShare), growthForPause(census));
  const size_t former = edenSize_;
  edenSize_ = std::clamp(alignUp(std::min(scaled(edenSize_, growth), most), 64 * kKiB),
                         limits_.minEden, limits_.maxEden);
  // Otherwise the share would lag behind, and eden would grow further than it need.
  if (former >= kModestEden) longShare_.scale(ratio(former, edenSize_));
  expectedSurvival_ =
      scaled(census.survival.kept + census.survival.promoted, ratio(edenSize_, census.filled));
}

double YoungSizing::growthForShare(double share, double longShare) const {
  if (edenSize_ >= kModestEden && longShare > kHighLongShare) return 1.25;
  if (edenSize_ > kModestEden) return longShare < kLowLongShare ? 0.9 : 1;
  if (share < kLowYoungShare) return 0.75;
  return share > kHighYoungShare && edenSize_ < kModestEden ? 2 : 1;
}

double YoungSizing::growthForPause(const YoungCensus& census) const {
  const size_t copied = census.survival.kept + census.survival.promoted;
  const size_t cards = census.survival.cards * kBytesPerDirtyCard;
  const size_t search = census.tenured / kTenuredPerByte;
  const auto timeFor = [&](size_t part) {
    return scaled(census.pause.length().count(), ratio(part, copied + cards + search));
  };
  const nanoseconds longAim =
      limits_.longestPause ? *limits_.longestPause / kLongestPausePerAim : kLongAim;
  const size_t shortAim = std::max<size_t>(kShortAim.count(), kWorkPerSearch * timeFor(search));
  double growth = ratio(longAim.count(), timeFor(copied + cards));
  if (!census.isLittleLive)
    growth = std::min(growth, ratio(shortAim, timeFor(cards + scaled(copied, lastingShare_))));
  return std::max(growth, 0.5);
}

// Ageing keeps some garbage out of the old generation, but copies long-lived objects repeatedly.
void YoungSizing::chooseAge(const YoungCensus& census, double share) {
  const Survival& survival = census.survival;
  if (formerlyKept_ != 0) lastingShare_ = std::min(ratio(survival.again, formerlyKept_), 1.0);
  formerlyKept_ = survival.kept;
  const bool areLasting = lastingShare_ > kLastingShare;
  // Survivors also seem to last when what is promoted dies, since it still refers to them.
  const bool mayDieYoung = census.isLittleLive && edenSize_ > kModestEden;
  onlySamples_ =
      areLasting && !mayDieYoung && share > (onlySamples_ ? kLowYoungShare : kHighYoungShare);
  tenuringAge_ = areLasting || survival.overflowed ? 1 : kOldestAge;
}

void EdenExtension::extendFrom(size_t filled) {
  limit_ = filled + step_;
  step_ = std::max(step_ - step_ / kExtensionPerDecline, kLeastExtension);
}

OldSizing::OldSizing(const HeapLimits& limits, size_t maxMetadata)
    : limits_(limits), maxMetadata_(maxMetadata) {
  setGoals({}, 0);
}

// Nothing is due in the first half of the way to the ceiling: most cycles end in that. From there
// on, the debt rises evenly to all that could be live.
size_t OldSizing::scanningDue(size_t before, size_t now) const {
  if (now >= ceiling_) return SIZE_MAX;
  if (now <= before) return 0;
  return scaled(before, std::max(2 * ratio(now - before, ceiling_ - before) - 1, 0.0));
}

bool OldSizing::isLittleLive() const { return !isBuildingUp_ && live_ <= kLittleLive; }

void OldSizing::after(const Census& census) {
  live_ = census.live;
  const nanoseconds elapsed = census.period.end - std::exchange(lastEnd_, census.period.end);
  peak_ = std::max(scaled(peak_, std::exp2(-elapsed / kHalfLifeOfPeak)), census.live);
  const size_t growth = census.before - std::min(census.before, formerlyLeft_);
  const size_t garbage = census.before - std::min(census.before, census.live);
  isBuildingUp_ = garbage < growth / kGrowthPerGarbage;
  formerlyLeft_ = census.live + census.growth;
  const double pressure =
      std::min(share_.add(census.period, kHistoryWeight) / kHighMarkingShare, 1.0);
  setGoals(census,
           isBuildingUp_ ? kBuildUpGrowth : kLeastGrowth + pressure * (kMostGrowth - kLeastGrowth));
}

void OldSizing::setGoals(const Census& census, double growth) {
  // What a build-up promotes during a cycle is live too.
  const size_t live = census.live + (isBuildingUp_ ? census.growth : 0);
  const size_t initial = limits_.initial - std::min(limits_.initial, limits_.firstEden);
  const size_t leastStep = isBuildingUp_ ? kLeastBuildUpStep : kLeastTenuredStep;
  const size_t wanted = std::max(
      {live + std::max(scaled(live, growth), leastStep), scaled(peak_, 1 + kLeastGrowth), initial});
  // Some of what is free stays for eden, and for a cycle that is late.
  const size_t free = limits_.max - std::min(live, limits_.max);
  goal_ = std::min(wanted, live + free - free / 3);
  ceiling_ = std::min(goal_ + std::max(goal_ - live, kLeastBuildUpStep), live + free - free / 6);
  trigger_ = goal_ - std::min(census.growth, (goal_ - live) / 2);

  size_t step = std::max(census.metadata / 2, kLeastMetadataStep);
  if (census.metadata < maxMetadata_)
    step = std::clamp((maxMetadata_ - census.metadata) / 2, kLastMetadataStep, step);
  metadataTrigger_ = census.metadata + step;
  metadataCeiling_ = metadataTrigger_ + step / 8;
}

}  // namespace breve
