import java.io.File;
import java.io.IOException;
import java.io.StringReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.FieldType;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexOptions;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.LogDocMergePolicy;
import org.apache.lucene.queries.mlt.MoreLikeThis;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.ByteBuffersDirectory;

/**
 * MoreLike FILE QUERIES ANSWERS: Lucene's top 10 among all the texts, for each of the last QUERIES. It ranks by BM25
 * over 25 of the text's terms, so its check is how many of the exact neighbours in ANSWERS it found.
 */
public final class MoreLike {
  static final int PASSES = 3;

  public static void main(String[] args) throws Exception {
    List<String> texts = Timing.readTexts(args[0]);
    int[][] answers = Timing.JSON.readValue(new File(args[2]), int[][].class);
    Analyzer analyzer = new StandardAnalyzer();
    IndexSearcher searcher = new IndexSearcher(index(analyzer, texts));
    MoreLikeThis like = new MoreLikeThis(searcher.getIndexReader());
    like.setAnalyzer(analyzer);
    // With the defaults of 2 and 5, a headline has no terms to search for.
    like.setMinTermFreq(1);
    like.setMinDocFreq(1);
    List<String> queries = texts.subList(texts.size() - Integer.parseInt(args[1]), texts.size());
    Timing.warmUp(() -> search(searcher, like, queries, answers), 5);
    Timing.report(PASSES * queries.size(), () -> {
      for (int done = 1; done < PASSES; done++) search(searcher, like, queries, answers);
      return search(searcher, like, queries, answers);
    });
  }

  /** One segment in memory, whose documents are numbered in the order of the texts. */
  static DirectoryReader index(Analyzer analyzer, List<String> texts) throws IOException {
    FieldType type = new FieldType();
    type.setIndexOptions(IndexOptions.DOCS_AND_FREQS);
    IndexWriterConfig config = new IndexWriterConfig(analyzer).setMergePolicy(new LogDocMergePolicy());
    try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config.setRAMBufferSizeMB(256))) {
      for (String text : texts) writer.addDocument(List.of(new Field("text", text, type)));
      writer.forceMerge(1);
      return DirectoryReader.open(writer);
    }
  }

  static Map<String, ?> search(IndexSearcher searcher, MoreLikeThis like, List<String> queries, int[][] answers)
      throws IOException {
    int found = 0;
    for (int i = 0; i < queries.size(); i++) {
      for (ScoreDoc hit : searcher.search(like.like("text", new StringReader(queries.get(i))), 10).scoreDocs) {
        if (Arrays.stream(answers[i]).anyMatch(place -> place == hit.doc)) found++;
      }
    }
    return Map.of("neighbors", found);
  }
}
