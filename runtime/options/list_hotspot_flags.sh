#!/usr/bin/env bash
# Prints hotspot_flags.inc. The arguments are the `java` commands of the supported JDKs, oldest first.
set -euo pipefail
export LC_ALL=C

# Prints "NAME TYPE FEATURE KIND [DEFAULT]" for each flag of one JDK.
flags_of() {
  local feature
  feature=$("$1" --version | sed -nE '1s/^[^ ]+ ([0-9]+).*/\1/p')
  "$1" -XX:+PrintFlagsInitial | awk -v feature="$feature" '$3 == "=" {
    print $2, $1, feature, (/manageable/ ? "manageable" : "product"), ($4 ~ /^\{/ ? "" : $4) }'
  "$1" -XX:+UnlockDiagnosticVMOptions -XX:+UnlockExperimentalVMOptions -XX:+PrintFlagsFinal --version |
    awk -v feature="$feature" '$3 == "=" && /(diagnostic|experimental)\}/ {
      print $2, $1, feature, (/diagnostic\}/ ? "diagnostic" : "experimental") }'
}

# What no JDK lists on x86-64: the flags for AArch64, old names, and those that are only tolerated.
unlisted_flags() {
  printf '%s bool 0 unlisted\n' AlwaysMergeDMB AvoidUnalignedAccesses NearCpool TraceTraps \
    UseBlockZeroing UseCRC32 UseCryptoPmullForCRC32 UseLSE UseNeon UseSIMDForArrayEquals \
    UseSIMDForMemoryOps UseSimpleArrayEquals AssertOnSuspendWaitFailure CreateMinidumpOnCrash \
    EnableWaitForParallelLoad TraceSuspendWaitFailures
  printf '%s intx 0 unlisted\n' BlockZeroingLowLimit OnSpinWaitInstCount \
    SoftwarePrefetchHintDistance UseSVE SuspendRetryCount SuspendRetryDelay
  printf '%s ccstr 0 unlisted\n' OnSpinWaitInst UseBranchProtection
}

echo '// Made by list_hotspot_flags.sh. Each line is NAME TYPE JDKS KIND [DEFAULT], sorted by name.'
echo 'R"('
{
  for java in "$@"; do flags_of "$java"; done
  unlisted_flags
} | sort -k1,1 -k3,3n | awk '
  function finish() { if (name != "") print name, type, jdks, rest }
  { facts = $4 ($5 == "" ? "" : " " $5) }
  $1 == name && $2 == type && facts == rest { jdks = jdks "," $3; next }
  { finish(); name = $1; type = $2; jdks = $3; rest = facts }
  END { finish() }'
echo ')"'
