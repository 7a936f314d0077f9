import java.io.IOException;
import java.util.Random;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.store.ByteBuffersDirectory;

/** Indexes made-up texts with Lucene, and searches them for phrases. */
public class Search {
  static final Random RANDOM = new Random(1);

  static String word() { return "w" + Integer.toString(RANDOM.nextInt(1 + RANDOM.nextInt(3000)), 26); }

  public static void main(String[] args) throws IOException {
    ByteBuffersDirectory index = new ByteBuffersDirectory();
    try (IndexWriter writer = new IndexWriter(index, new IndexWriterConfig())) {
      for (int i = 0; i < 20_000; i++) {
        StringBuilder text = new StringBuilder();
        for (int words = 0; words < 60; words++) text.append(word()).append(' ');
        Document document = new Document();
        document.add(new TextField("text", text.toString(), Field.Store.NO));
        writer.addDocument(document);
      }
    }
    IndexSearcher searcher = new IndexSearcher(DirectoryReader.open(index));
    long hits = 0;
    for (int i = 0; i < 5000; i++) hits += searcher.count(new PhraseQuery("text", word(), word()));
    System.out.println(hits);
  }
}
