// Touching a mapped file beyond its end throws InternalError, each time and in every tier.
// skip: hotspot (it delivers the error at no fixed point)
import static java.nio.file.StandardOpenOption.*;

import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.zip.CRC32C;

public class TruncatedFile {
  static final int FAR = 1 << 17;

  static long swap(ByteBuffer buffer, int index) {
    long old = buffer.getLong(index);
    buffer.putLong(index, old + 1);
    return old;
  }

  // The buffer is big-endian, so its view swaps bytes as it copies.
  static void blocks(ByteBuffer buffer, int copied, int swapped) {
    buffer.put(copied, new byte[32]);
    buffer.slice(swapped, 32).asIntBuffer().get(new int[8]);
  }

  static void fails(Check.Action access) {
    Check.fails(InternalError.class, () -> {
      access.run();
      for (long i = 0; i < Long.MAX_VALUE; i++) Thread.yield();
    });
  }

  public static void main(String[] args) throws Exception {
    try (FileChannel channel = FileChannel.open(Path.of("mapped"), CREATE, READ, WRITE, DELETE_ON_CLOSE)) {
      ByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 2 * FAR);
      channel.truncate(8);
      for (int round = 0; round < 2; round++) {
        fails(() -> swap(mapped, FAR));
        fails(() -> mapped.put(FAR, (byte) 1));
        fails(() -> mapped.get(FAR, new byte[4096]));
        fails(() -> blocks(mapped, FAR, 64));
        fails(() -> blocks(mapped, 64, FAR));
        fails(() -> mapped.slice(FAR, 64).mismatch(ByteBuffer.allocate(64)));
        for (int i = 0; i < 20_000; i++) {
          Check.equal(-1, mapped.slice(64, 64).mismatch(mapped.slice(64, 64)));
          swap(mapped, 0);
          blocks(mapped, 64, 64);
        }
      }
      Check.equal(40_000, mapped.getLong(0));
      for (int i = 0; i < 20_000; i++) new CRC32C().update(mapped.slice(0, 64));
      fails(() -> new CRC32C().update(mapped.slice(FAR, 64)));
    }
  }
}
