import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.util.List;
import java.util.Properties;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.processor.api.FixedKeyProcessor;
import org.apache.kafka.streams.processor.api.FixedKeyProcessorContext;
import org.apache.kafka.streams.processor.api.FixedKeyRecord;
import org.apache.kafka.streams.state.KeyValueStore;
import org.apache.kafka.streams.state.Stores;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/**
 * StreamsJob BROKERS REDIS|store NAMESPACE COMMIT_MS THREADS: documents to keywords events, exactly once.
 *
 * <p>With Redis, df is that of the whole stream. It makes one round trip for each document, since Streams would commit
 * past records that a processor held back for a batch, and a crash counts some documents twice. With `store`, the counts
 * are in Streams' own cached and logged store, in memory. They are then exact, but each partition has its own.
 */
public final class StreamsJob {
  static final Analyzer ANALYZER = new StandardAnalyzer();
  static final String STORE = "store";
  /** No term is empty. */
  static final String CORPUS_SIZE = "";

  /** Counts a document, fills in its df and returns N. */
  interface Counts {
    long add(TermVector vector);
  }

  public static void main(String[] args) {
    String namespace = args[2];
    Properties settings = new Properties();
    settings.put("bootstrap.servers", args[0]);
    settings.put("application.id", namespace + ".vectorize");
    settings.put("processing.guarantee", "exactly_once_v2");
    settings.put("commit.interval.ms", args[3]);
    settings.put("num.stream.threads", args[4]);
    settings.put("default.key.serde", Serdes.ByteArraySerde.class);
    settings.put("default.value.serde", Serdes.ByteArraySerde.class);
    settings.put("producer.batch.size", 256 * 1024);
    settings.put("statestore.cache.max.bytes", 256 << 20);
    settings.put("state.dir", "state");

    StreamsBuilder builder = new StreamsBuilder();
    KStream<byte[], byte[]> documents = builder.stream(namespace + ".documents");
    if (args[1].equals(STORE)) {
      builder.addStateStore(
          Stores.keyValueStoreBuilder(Stores.inMemoryKeyValueStore(STORE), Serdes.String(), Serdes.Long())
              .withCachingEnabled());
      documents.processValues(InStore::new, STORE).to(namespace + ".keywords");
    } else {
      ThreadLocal<Jedis> redis = ThreadLocal.withInitial(() -> new Jedis(URI.create(args[1])));
      Counts counts = vector -> addInRedis(vector, redis.get(), namespace);
      documents.mapValues(value -> vectorize(value, counts)).to(namespace + ".keywords");
    }
    new KafkaStreams(builder.build(), settings).start();
  }

  static long addInRedis(TermVector vector, Jedis redis, String namespace) {
    String counts = namespace + ":df";
    Pipeline pipeline = redis.pipelined();
    for (String term : vector.terms) pipeline.hincrBy(counts, term, 1);
    pipeline.incr(namespace + ":n");
    List<Object> replies = pipeline.syncAndReturnAll();
    for (int i = 0; i < vector.df.length; i++) vector.df[i] = (Long) replies.get(i);
    return (Long) replies.get(vector.df.length);
  }

  static final class InStore implements FixedKeyProcessor<byte[], byte[], byte[]>, Counts {
    private FixedKeyProcessorContext<byte[], byte[]> context;
    private KeyValueStore<String, Long> store;

    @Override
    public void init(FixedKeyProcessorContext<byte[], byte[]> context) {
      this.context = context;
      store = context.getStateStore(STORE);
    }

    @Override
    public void process(FixedKeyRecord<byte[], byte[]> record) {
      context.forward(record.withValue(vectorize(record.value(), this)));
    }

    @Override
    public long add(TermVector vector) {
      for (int i = 0; i < vector.df.length; i++) vector.df[i] = increment(vector.terms[i]);
      return increment(CORPUS_SIZE);
    }

    private long increment(String key) {
      Long before = store.get(key);
      long count = before == null ? 1 : before + 1;
      store.put(key, count);
      return count;
    }
  }

  static byte[] vectorize(byte[] value, Counts counts) {
    try {
      JsonNode document = Timing.JSON.readTree(value);
      TermVector vector = new TermVector(ANALYZER, Timing.textOf(document));
      return encode(document, counts.add(vector), vector);
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }

  static byte[] encode(JsonNode document, long corpusSize, TermVector vector) throws IOException {
    int[] top = vector.weigh(corpusSize);
    int size = vector.terms.length;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(1024 + 32 * size);
    try (JsonGenerator json = Timing.JSON.createGenerator(bytes)) {
      json.enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER.mappedFeature());
      json.writeStartObject();
      json.writeNumberField("v", 1);
      json.writeStringField("change", "new");
      for (String field : List.of("id", "timestamp", "title", "group")) {
        if (document.has(field)) json.writeStringField(field, document.get(field).asText());
      }
      json.writeNumberField("corpusSize", corpusSize);
      json.writeArrayFieldStart("keywords");
      for (int place : top) {
        json.writeStartObject();
        json.writeStringField("term", vector.terms[place]);
        json.writeNumberField("score", (float) vector.weights[place]);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeObjectFieldStart("vector");
      json.writeFieldName("terms");
      json.writeArray(vector.terms, 0, size);
      json.writeFieldName("counts");
      json.writeArray(vector.counts, 0, size);
      json.writeFieldName("df");
      json.writeArray(vector.df, 0, size);
      json.writeArrayFieldStart("weights");
      for (double weight : vector.weights) json.writeNumber((float) weight);
    }
    return bytes.toByteArray();
  }
}
