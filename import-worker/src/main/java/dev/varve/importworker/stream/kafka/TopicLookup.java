package dev.varve.importworker.stream.kafka;

import dev.varve.importworker.stream.event.ReceivedRecord;
import dev.varve.importworker.stream.state.SourcePartition;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** What staging a batch may need to know of its topics, besides the batch's own records. */
public interface TopicLookup {
    /** The extent of each of the topics. If the cluster is out of reach, the extents say so, and nothing is thrown. */
    Map<String, TopicExtent> extents(Collection<String> topics) throws InterruptedException;

    /** Hands on the last thousand records that were read from the partition, in order and some at a time. */
    void forLatestRecords(SourcePartition partition, Consumer<List<ReceivedRecord>> use) throws InterruptedException;
}
