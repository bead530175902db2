package dev.varve.importworker.stream.read;

import dev.varve.importworker.job.QueryHandler;
import dev.varve.model.Model;
import dev.varve.protocol.message.Query;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Tells {@code varve wait} where the imports' topics end now. A stream that has lost events is stopped before the answer
 * goes out, so the wait can't end well without them.
 */
@Singleton
record TopicEndsHandler(StreamSupervisor streams) implements QueryHandler<Query.TopicEnds, Query.Ends> {
    @Override
    public Class<Query.TopicEnds> type() {
        return Query.TopicEnds.class;
    }

    @Override
    public Query.Ends answer(Query.TopicEnds query, Model model) throws InterruptedException {
        List<Query.End> ends = new ArrayList<>();
        Map<Integer, String> outages = new LinkedHashMap<>();
        Map<Integer, String> problems = new LinkedHashMap<>();
        for (ClusterWatcher watcher : streams.watchers()) {
            for (LagCheck check : watcher.checkIfItReadsAny(query.imports())) {
                check.readable()
                        .forEach(partition -> ends.add(new Query.End(
                                check.streamImport().id(), partition.topic(), partition.partition(), partition.end())));
                if (check.problem() != null) {
                    (check.outage() ? outages : problems)
                            .put(
                                    check.streamImport().id(),
                                    check.streamImport().title() + " can't read: " + check.problem());
                }
            }
        }
        return new Query.Ends(ends, outages, problems);
    }
}
