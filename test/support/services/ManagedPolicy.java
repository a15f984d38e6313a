import java.util.Map;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.apache.kafka.server.policy.CreateTopicPolicy;

/** Limits like a managed service's, for the topics whose names start with "managed". */
public class ManagedPolicy implements CreateTopicPolicy {
  public void validate(RequestMetadata request) {
    if (!request.topic().startsWith("managed")) return;
    Map<String, String> config = request.configs();
    if (request.numPartitions() > 8) throw new PolicyViolationException("This plan allows 8 partitions a topic");
    if (config.containsKey("segment.ms")) throw new PolicyViolationException("segment.ms cannot be set");
    cap(config, "max.message.bytes", 8L << 20);
    cap(config, "retention.ms", 30 * 86_400_000L);
  }

  private static void cap(Map<String, String> config, String name, long most) {
    long value = Long.parseLong(config.getOrDefault(name, "0"));
    if (value < 0 || value > most) throw new PolicyViolationException(name + " must be at most " + most);
  }

  public void configure(Map<String, ?> settings) {}

  public void close() {}
}
