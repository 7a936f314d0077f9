import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.StringReader;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.text.Collator;
import java.text.DecimalFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Scanner;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** Cases about the class library, on one thread. */
final class Library {
  private Library() {}

  static final class SortedRanges implements Cliffs.Case {
    final int[] keys = Cliffs.numbers(2000, 100_000);

    public long round() {
      TreeMap<Integer, Integer> map = new TreeMap<>();
      for (int key : keys) map.merge(key, 1, Integer::sum);
      long sum = 0;
      for (int key : keys) sum += map.floorKey(key) + map.subMap(key, key + 200).size();
      return sum;
    }
  }

  static final class Heaps implements Cliffs.Case {
    final int[] keys = Cliffs.numbers(3000, 100_000);

    public long round() {
      PriorityQueue<int[]> heap = new PriorityQueue<>((a, b) -> Integer.compare(a[0], b[0]));
      ArrayDeque<int[]> recent = new ArrayDeque<>();
      for (int key : keys) {
        heap.add(new int[] {key});
        if (heap.size() > 100) recent.addFirst(heap.poll());
      }
      return recent.peekLast()[0] + recent.size();
    }
  }

  static final class RecentlyUsed implements Cliffs.Case {
    final String[] words = Cliffs.words(1024);

    public long round() {
      Map<String, Integer> cache = new LinkedHashMap<>(16, 0.75f, true) {
        private static final long serialVersionUID = 1;
        @Override protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) { return size() > 200; }
      };
      long sum = 0;
      for (int i = 0; i < 10_000; i++) sum += cache.computeIfAbsent(words[i * i & 1023], String::length);
      return sum;
    }
  }

  static final class Bits implements Cliffs.Case {
    final int[] places = Cliffs.numbers(10_000, 50_000);

    public long round() {
      BitSet set = new BitSet(), other = new BitSet();
      for (int place : places) (place % 3 == 0 ? other : set).set(place);
      set.xor(other);
      long sum = set.cardinality();
      for (int bit = set.nextSetBit(0); bit >= 0; bit = set.nextSetBit(bit + 1)) sum += bit;
      return sum;
    }
  }

  static final class EnumSets implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (int i = 0; i < 3000; i++) {
        EnumSet<TimeUnit> units = EnumSet.range(TimeUnit.values()[i % 4], TimeUnit.HOURS);
        for (TimeUnit unit : EnumSet.complementOf(units)) sum += TimeUnit.valueOf(unit.name()).ordinal();
      }
      return sum;
    }
  }

  static final class ListEdits implements Cliffs.Case {
    final List<String> words = List.of(Cliffs.words(24));

    public long round() {
      long sum = 0;
      for (int i = 0; i < 1000; i++) {
        List<String> list = new ArrayList<>(words);
        list.add(i % 20, list.remove(i % 7));
        list.subList(2, 5).clear();
        sum += list.toArray(new String[0])[3].length() + List.copyOf(list).size();
      }
      return sum;
    }
  }

  static final class Interning implements Cliffs.Case {
    final String[] words = Cliffs.words(3000);

    public long round() {
      long sum = 0;
      for (String word : words) sum += word.intern().length();
      return sum;
    }
  }

  static final class WideText implements Cliffs.Case {
    final String text = String.join(" \u03b1\u03b2 ", Cliffs.words(1000)) + "\ud83d\ude00";

    public long round() {
      long sum = text.codePoints().filter(Character::isLetter).count();
      for (int i = 0; i < text.length(); i++) sum += Character.toUpperCase(text.charAt(i));
      return sum + text.toUpperCase(Locale.ROOT).hashCode() + new StringBuilder(text).reverse().indexOf("\u03b2");
    }
  }

  static final class Prefixes implements Cliffs.Case {
    final String[] words = Cliffs.words(4000);

    public long round() {
      long sum = 0;
      for (int i = 1; i < words.length; i++) {
        String word = words[i], other = words[i - 1];
        sum += (word.startsWith("1") ? 1 : 0) + (word.equalsIgnoreCase(other) ? 2 : 0) + word.compareTo(other) + word.lastIndexOf('a')
            + word.substring(1).concat(other).strip().length();
      }
      return sum;
    }
  }

  static final class Lines implements Cliffs.Case {
    final String text = String.join(" of text\n", Cliffs.words(3000));

    public long round() throws IOException {
      long sum = 0;
      BufferedReader reader = new BufferedReader(new StringReader(text));
      for (String line; (line = reader.readLine()) != null; ) sum += line.length();
      return sum + text.lines().count();
    }
  }

  static final class Tokens implements Cliffs.Case {
    final String text = Arrays.toString(Cliffs.numbers(500, 100_000)).replaceAll("\\D", " ");

    public long round() {
      long sum = 0;
      for (Scanner scanner = new Scanner(text); scanner.hasNextInt(); ) sum += scanner.nextInt();
      return sum;
    }
  }

  static final class DataStreams implements Cliffs.Case {
    final String[] words = Cliffs.words(1500);

    public long round() throws IOException {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream out = new DataOutputStream(bytes);
      for (String word : words) {
        out.writeInt(word.hashCode());
        out.writeUTF(word);
      }
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes.toByteArray()));
      long sum = 0;
      while (in.available() > 0) sum += in.readInt() + in.readUTF().length();
      return sum;
    }
  }

  static final class Addresses implements Cliffs.Case {
    final String[] words = Cliffs.words(400);

    public long round() {
      long sum = 0;
      for (String word : words) {
        String query = URLEncoder.encode(word + " & more", StandardCharsets.UTF_8);
        sum += URI.create("https://example.org/a/b/").resolve("../" + word + "?q=" + query).toString().length();
      }
      return sum;
    }
  }

  static final class Identifiers implements Cliffs.Case {
    public long round() {
      long sum = 0;
      for (long i = 0; i < 1500; i++) {
        sum += UUID.fromString(new UUID(i * 0x9e3779b97f4a7c15L, ~i).toString()).hashCode();
        sum += HexFormat.fromHexDigitsToLong(HexFormat.of().toHexDigits(sum)) >> 3;
      }
      return sum;
    }
  }

  static final class LocalFormats implements Cliffs.Case {
    final DecimalFormat format = (DecimalFormat) DecimalFormat.getInstance(Locale.US);
    final Collator collator = Collator.getInstance(Locale.US);
    final String[] words = Cliffs.words(500);

    public long round() {
      long sum = 0;
      for (int i = 1; i < words.length; i++) sum += format.format(i * 1234.567).length() + collator.compare(words[i], words[i - 1]);
      return sum;
    }
  }

  static final class RandomNumbers implements Cliffs.Case {
    public long round() {
      Random shared = new Random(1);
      SplittableRandom local = new SplittableRandom(1);
      long sum = 0;
      for (int i = 0; i < 10_000; i++) sum += shared.nextInt(1000) + local.nextInt(1000) + (long) (local.nextGaussian() * 10);
      return sum;
    }
  }

  static final class References implements Cliffs.Case {
    final String[] words = Cliffs.words(3000);

    public long round() {
      long sum = 0;
      for (String word : words) {
        WeakReference<String> weak = new WeakReference<>(word);
        sum += weak.get().length() + new SoftReference<>(word).get().length();
        weak.clear();
      }
      return sum;
    }
  }
}
